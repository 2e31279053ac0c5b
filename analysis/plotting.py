"""What the figures share."""

import math

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

# Okabe and Ito's, which stay apart under every kind of colour blindness
BLUE, ORANGE, GREEN, PINK, SKY, YELLOW = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#e69f00",
)
WIDTH_IN = 11


def panels(
    count: int, columns: int, height_in: float, **sharing: bool
) -> tuple[Figure, list[Axes]]:
    """So many, in rows of that height."""
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    size_in = min(WIDTH_IN, 1 + 5.5 * columns), 1 + rows * height_in
    figure = Figure(figsize=size_in, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)  # type: ignore[call-overload]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    for index, spare in enumerate(axes[count:], count):
        spare.remove()
        axes[index - columns].tick_params(labelbottom=True)
    return figure, axes[:count]


def legend_below(figure: Figure, columns: int = 7, title: str | None = None) -> None:
    """One entry for each label in any panel."""
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        entries.values(),
        entries,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        title=title,
    )


def guide(ax: Axes, y: float) -> None:
    ax.axhline(y, color="0.6", linewidth=0.8, linestyle="--")


def diagonal(ax: Axes) -> None:
    ax.axline((0, 0), slope=1, color="0.6", linewidth=0.8, linestyle="--")


def log_ticks(axis: Axis) -> None:
    """As plain numbers, at 1 and 3 in each decade."""
    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(NullLocator())
