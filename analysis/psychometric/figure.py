"""Drawing fitted psychometric functions."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.plotting import BLUE, guide, log_ticks, panels
from analysis.psychometric.fit import OUTSIDE, PsychometricFit


def draw_fit(
    ax: Axes,
    fit: PsychometricFit,
    colour: str,
    label: str | None = None,
    marker: str = "o",
) -> None:
    """The data, the curve, and the threshold's interval as far as the levels go."""
    levels, correct, trials = fit.blocks
    ends = levels[0], levels[-1]
    fine = np.union1d(np.linspace(*ends, 120), np.geomspace(*ends, 120) if ends[0] > 0 else ends)
    ax.plot(fine, 100 * fit.predict(fine), color=colour, linewidth=1.2)
    ax.plot(levels, 100 * correct / trials, marker, color=colour, markersize=4, label=label)
    if fit.in_range:
        height = 100 * fit.predict(fit.threshold)
        interval = np.clip([fit.threshold_low, fit.threshold_high], *ends)
        ax.plot(interval, [height] * 2, color=colour, linewidth=2.5, alpha=0.6)
        ax.plot(fit.threshold, height, "|", color=colour, markersize=10)


def fits_figure(fits: Mapping[str, PsychometricFit], level_name: str) -> Figure:
    """One panel per fit. Names are the user's, so they are not read as mathematics."""
    figure, axes = panels(len(fits), 5, 3.2 if len(fits) < 3 else 2.1, sharey=True)
    for ax, (name, fit) in zip(axes, fits.items(), strict=True):
        draw_fit(ax, fit, BLUE)
        guide(ax, 100 * fit.guess)
        if fit.log_axis:
            ax.set_xscale("log")
            log_ticks(ax.xaxis)
        found = fit.interval if fit.in_range else OUTSIDE.replace("outside ", "outside\n")
        ax.set_title(f"{name}\n{found}".strip(), fontsize="medium", parse_math=False)
    figure.supxlabel(level_name, fontsize="medium", parse_math=False)
    figure.supylabel("Correct (%)", fontsize="medium")
    return figure
