"""The accuracy figure of each experiment."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.arrow_of_time.style import FAMILIES
from analysis.plotting import BLUE, ORANGE, WIDTH_IN, guide


def arrow_of_time_figure(table: pd.DataFrame) -> Figure:
    """One panel per noise. Within a condition, observers stand side by side in the same order."""
    observers = list(dict.fromkeys(table["observer"]))
    offsets = dict(zip(observers, np.linspace(-0.4, 0.4, len(observers) + 2)[1:-1], strict=True))
    by_length = table["length"].nunique() > 1
    panels = {}
    for noise, family in FAMILIES.items():
        if len(rows := table[table["noise"] == noise]):
            title = family.label.replace(" ", "\n")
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
            colour = (BLUE, ORANGE)[index % 2]
            label = f"Around {reference_deg:+g}°".replace("-", "−")
            _points(ax, x[own], rows[own], colour, label, marker="os^v"[index % 4])
        step = len(table) // 70 + 1
        ax.set_xticks(x[::step], rows["observer"][::step], rotation=90, fontsize="small")
        ax.set(title=f"{difference_deg:g}° apart", xlabel="Observer", xlim=(-1, len(rows)))
    axes[0].legend(loc="lower left", frameon=False)
    return figure


def _panels(widths: list[float]) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(WIDTH_IN, 4), layout="constrained")
    axes = list(figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0])
    for ax in axes:
        guide(ax, 50)
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set(ylabel="Correct (%)", ylim=(0, 102))
    return figure, axes


def _points(
    ax: Axes, x: np.ndarray, rows: pd.DataFrame, colour: str, label: str, marker: str = "o"
) -> None:
    low, high = 100 * rows["accuracy_low"], 100 * rows["accuracy_high"]
    ax.vlines(x, low, high, colour, linewidth=0.7, alpha=0.6)
    ax.plot(x, 100 * rows["accuracy"], marker, color=colour, markersize=3, label=label)
