"""The accuracy figure of each experiment, and the rig check's frame intervals."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.plotting import BLUE, ORANGE

NOISE_TITLES = {
    "super_gaussian": "Super-Gaussian",
    "bimodal": "Bimodal",
    "gaussian": "Gaussian",
    "smoothed_uniform": "Smoothed\nuniform",
}


def arrow_of_time_figure(table: pd.DataFrame) -> Figure:
    """One panel per noise. Within a condition, observers stand side by side in the same order."""
    observers = list(dict.fromkeys(table["observer"]))
    offsets = dict(zip(observers, np.linspace(-0.4, 0.4, len(observers) + 2)[1:-1], strict=True))
    by_length = table["length"].nunique() > 1
    panels = {}
    for noise, title in NOISE_TITLES.items():
        if len(rows := table[table["noise"] == noise]):
            exponents = rows["exponent"].map("{:g}".format).replace("nan", "–")
            if not by_length:
                levels, axis = exponents, "Exponent r"
            elif exponents.nunique() == 1:
                levels, axis = rows["length"].astype(str), "Length (positions)"
                title += f", r = {exponents.iloc[0]}"
            else:
                levels, axis = exponents + "\n" + rows["length"].astype(str), "Exponent and length"
            panels[title] = rows, *pd.factorize(levels), axis

    figure, axes = _panels([len(panel[2]) + 0.5 for panel in panels.values()])
    for ax, (title, (rows, x, names, axis)) in zip(axes, panels.items(), strict=True):
        _points(ax, x + rows["observer"].map(offsets).to_numpy(), rows, BLUE, "Observer")
        means = 100 * rows["accuracy"].groupby(x).mean()
        ax.hlines(means, means.index - 0.42, means.index + 0.42, ORANGE, label="Mean", zorder=3)
        ax.set_xticks(range(len(names)), names)
        ax.set(title=title, xlabel=axis, xlim=(-0.6, len(names) - 0.4))
    axes[0].legend(loc="lower left", frameon=False)
    return figure


def same_different_figure(table: pd.DataFrame) -> Figure:
    """One panel per difference, with the reference direction as the symbol."""
    groups = list(table.groupby("difference_deg"))
    references = sorted(set(table["reference_deg"]))
    figure, axes = _panels([len(rows) + 2 for _, rows in groups])
    for ax, (difference_deg, rows) in zip(axes, groups, strict=True):
        x = np.arange(len(rows))
        for index, reference_deg in enumerate(references):
            own = (rows["reference_deg"] == reference_deg).to_numpy()
            colour, label = (
                (BLUE, ORANGE)[index % 2],
                f"Around {reference_deg:+g}°".replace("-", "−"),
            )
            _points(ax, x[own], rows[own], colour, label, marker="os^v"[index % 4])
        step = len(table) // 70 + 1
        ax.set_xticks(x[::step], rows["observer"][::step], rotation=90, fontsize="small")
        ax.set(title=f"{difference_deg:g}° apart", xlabel="Observer", xlim=(-1, len(rows)))
    axes[0].legend(loc="lower left", frameon=False)
    return figure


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


def _panels(widths: list[float]) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(11, 4), layout="constrained")
    axes = list(figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0])
    for ax in axes:
        ax.axhline(50, color="0.6", linewidth=0.8, linestyle="--")
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set(ylabel="Correct (%)", ylim=(0, 102))
    return figure, axes


def _points(
    ax: Axes, x: np.ndarray, rows: pd.DataFrame, colour: str, label: str, marker: str = "o"
) -> None:
    low, high = 100 * rows["accuracy_low"], 100 * rows["accuracy_high"]
    ax.vlines(x, low, high, colour, linewidth=0.7, alpha=0.6)
    ax.plot(x, 100 * rows["accuracy"], marker, color=colour, markersize=3, label=label)
