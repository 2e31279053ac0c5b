"""Rival rules' d′ and ROCs: Appendices D to H."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.arrays import Array
from analysis.item import Item
from analysis.plotting import BLUE, ORANGE, SKY, YELLOW, diagonal, legend_below, panels
from analysis.same_different.cohort import Cohort, roc_points
from analysis.same_different.forms import FORMS
from analysis.same_different.paper.least_squares import Projection, model_points

# For each appendix: the case of Table 2 that it concerns, and the two rules
RIVALS = {"D": (1, "CC2s", "DF1"), "E": (3, "RC2a", "LR2"), "F": (2, "CC1", "CC2a")}
_MOST_PANELS = 10
_CLOUDS = {"CC2a": ("CC2s", "CC1"), "RC2a": ("CC2s",)}
_CLOUD_D_PRIMES = (1, 1.5, 2)


def model_roc(name: str, d_prime: float) -> tuple[Array, Array]:
    points = model_points(name, d_prime)
    return points[:, ::3].mean(axis=1), points[:, 1:3].mean(axis=1)


def _draw_model(ax: Axes, name: str, d_prime: float, colour: str, label: str | None = None) -> None:
    """A rule with two criteria covers an area, which we draw between its lowest and highest."""
    false_alarms, hits = model_roc(name, d_prime)
    if FORMS[name].sides == 1:
        ax.plot(false_alarms, hits, color=colour, linewidth=1.3, label=label or name)
        return
    bins = pd.DataFrame({"x": false_alarms, "gain": hits - false_alarms}).groupby(
        np.round(50 * false_alarms)
    )
    x, gain = bins["x"].mean(), bins["gain"]
    ax.fill_between(
        x, x + gain.min(), x + gain.max(), color=colour, alpha=0.5, linewidth=1, label=name
    )


def rival_items(cohort: Cohort, fits: Mapping[str, Projection], cases: pd.Series) -> Iterator[Item]:
    false_alarms, hits = roc_points(cohort.counts)

    def draw(rows: pd.DataFrame, names: list[str]) -> Figure:
        figure, axes = panels(len(rows), 5, 2.2 if len(rows) > 2 else 3.2, sharex=True, sharey=True)
        for ax, n in zip(axes, rows.index, strict=True):
            diagonal(ax)
            for name, colour in zip(names[::-1], (BLUE, ORANGE), strict=True):
                _draw_model(ax, name, fits[name].d_prime[n], colour)
            ax.plot(false_alarms[n], hits[n], "o", color="black", markersize=3, label="Observer")
            found = ", ".join(f"{fits[name].d_prime[n]:.2f}" for name in names)
            ax.set_title(f"{rows['observer'][n]}: d′ {found}", fontsize="medium")
            ax.set_xlabel("False-alarm rate")
        axes[0].set(xlim=(0, 1), ylim=(0, 1), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
        figure.supylabel("Hit rate", fontsize="medium")
        legend_below(figure)
        return figure

    for appendix, (case, *names) in RIVALS.items():
        first, second = (fits[name].d_prime for name in names)
        table = cohort.who.assign(
            case=cases, **{f"d_prime_{name}": fits[name].d_prime for name in names}
        )
        chosen = (cases == case).to_numpy() & np.isfinite(first + second)
        lower, equal = ((chosen & each).sum() for each in (first < second, first == second))
        yield Item(
            f"paper_appendix_{appendix.lower()}",
            f"The paper's Appendix {appendix}: {names[0]} beside {names[1]}",
            f"Each rule at its own best d′, for up to {_MOST_PANELS} observers in case {case}. The "
            "table has everyone.",
            table,
            partial(draw, table[chosen].head(_MOST_PANELS), names) if chosen.any() else None,
            [
                f"Of the {chosen.sum()} observers in case {case}, d′ is lower under {names[0]} "
                f"for {lower}, and equal for {equal}."
            ],
        )


def cloud_item() -> Item:
    def draw() -> Figure:
        figure, axes = panels(6, 3, 2.6, sharex=True, sharey=True)
        for ax, (cloud, d_prime) in zip(axes, product(_CLOUDS, _CLOUD_D_PRIMES), strict=True):
            diagonal(ax)
            _draw_model(ax, cloud, d_prime, SKY if cloud == "CC2a" else YELLOW)
            for name, colour in zip(_CLOUDS[cloud], (BLUE, ORANGE), strict=False):
                _draw_model(ax, name, d_prime, colour, name.replace("CC2s", "CC2s = RC2s"))
            ax.set(
                title=f"{cloud}, d′ = {d_prime:g}",
                xlim=(0, 0.5),
                ylim=(0, 0.8),
                xlabel="False-alarm rate",
            )
        figure.supylabel("Hit rate", fontsize="medium")
        legend_below(figure)
        return figure

    parts = [
        pd.DataFrame({"rule": name, "d_prime": d_prime, "false_alarms": x, "hits": y})[
            :: 1 + len(x) // 400
        ]
        for name, d_prime in product(("CC1", "CC2s", "CC2a", "RC2a"), _CLOUD_D_PRIMES)
        for x, y in [model_roc(name, d_prime)]
    ]
    caption = "The rules alone, without data: the ROCs that each can reach."
    return Item(
        "paper_clouds",
        "The paper's Appendices G and H: ROC clouds",
        caption,
        pd.concat(parts),
        draw,
    )
