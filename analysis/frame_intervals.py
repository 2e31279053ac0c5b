"""The rig check's figure."""

import numpy as np
from matplotlib.figure import Figure

from analysis.plotting import BLUE, ORANGE


def frame_interval_figure(intervals_s: dict[str, np.ndarray], refresh_hz: float) -> Figure:
    figure = Figure(figsize=(9, 1 + 2 * len(intervals_s)), layout="constrained")
    axes = figure.subplots(len(intervals_s), sharex=True, squeeze=False)[:, 0]
    period_ms = 1000 / refresh_hz
    for ax, (name, intervals) in zip(axes, intervals_s.items(), strict=True):
        ax.axhline(period_ms, color="0.6", linewidth=0.8, label=f"One refresh at {refresh_hz:g} Hz")
        ax.axhline(2 * period_ms, color=ORANGE, linewidth=0.8, label="A missed refresh")
        ax.plot(np.cumsum(intervals), 1000 * intervals, ".", color=BLUE, markersize=3)
        ax.set(title=name, ylabel="Frame interval (ms)")
        ax.set_ylim(0, max(2.4 * period_ms, 1100 * intervals.max()))
    axes[-1].set_xlabel("Time since onset (s)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return figure
