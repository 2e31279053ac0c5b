"""Accuracy, z-ROC slopes and false-alarm rates: "Human behavioral results" and footnote 2."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import bdtrc, ndtri

from analysis import published
from analysis.arrays import Array
from analysis.item import Headline, Item
from analysis.plotting import BLUE, ORANGE, diagonal, guide, legend_below, panels
from analysis.published import CHANCE_UP_TO
from analysis.same_different.cohort import Cohort, accuracy, beyond, roc_points
from analysis.same_different.paper.statistics import mean_test, total_least_squares, with_error


def z_roc(counts: Array) -> tuple[Array, Array]:
    """Rates of 0 and 1 move by 1/2n. As in the paper, n is all the trials, not half of them."""
    edge = 0.5 / np.maximum(counts.sum(axis=(1, 2)), 1)[:, None]
    false_alarms, hits = (ndtri(np.clip(rates, edge, 1 - edge)) for rates in roc_points(counts))
    return false_alarms, hits


def slope_items(cohort: Cohort) -> Iterator[Item]:
    x, y = z_roc(cohort.counts)
    slopes, intercepts = total_least_squares(x, y)
    table = cohort.who.assign(accuracy=accuracy(cohort.counts), slope=slopes, intercept=intercepts)
    for name, rates in zip(("false_alarms", "hits"), roc_points(cohort.counts), strict=True):
        table[[f"{name}_{n + 1}" for n in range(cohort.boundaries)]] = rates

    tests = []
    for difference_deg, group in table.groupby("difference_deg"):
        above = group[group["accuracy"] > CHANCE_UP_TO]
        for among, rows in {"all": group, f"accuracy over {CHANCE_UP_TO}": above}.items():
            right = mean_test(rows["accuracy"].to_numpy(), 0.5)
            slope = mean_test(rows["slope"].to_numpy(), 1)
            tests.append(
                {"difference_deg": difference_deg, "among": among, "observers": slope["observers"]}
                | {"accuracy": right["mean"], "accuracy_se": right["se"], "slope": slope["mean"]}
                | {"slope_se": slope["se"], "t": slope["t"], "p": slope["p"]}
            )

    def draw_slopes() -> Figure:
        figure, (ax,) = panels(1, 1, 3)
        for index, (difference_deg, rows) in enumerate(table.groupby("difference_deg")):
            colour, marker = (BLUE, ORANGE)[index % 2], "o^sv"[index % 4]
            points, label = (100 * rows["accuracy"], rows["slope"]), f"{difference_deg:g}° apart"
            ax.plot(*points, marker, color=colour, fillstyle="none", label=label)
        guide(ax, 1)
        ax.axvline(100 * CHANCE_UP_TO, color="0.6", linewidth=0.8, linestyle=":")
        ax.set(xlabel="Correct at the middle criterion (%)", ylabel="z-ROC slope")
        legend_below(figure)
        return figure

    yield Item(
        "paper_slopes",
        "The paper's analysis: z-ROC slopes",
        "Slopes by total least squares, tested against 1. The paper takes a slope under 1 as "
        "evidence against CC1, which in fact predicts one over 1.",
        pd.DataFrame(tests),
        draw_slopes,
        summary=pd.DataFrame(tests),
        headlines=[_headline(test) for test in tests if test["among"] == "all"],
    )

    def draw_rocs(rows: pd.DataFrame) -> Figure:
        figure, axes = panels(len(rows), 7, 1.45, sharex=True, sharey=True)
        for ax, n in zip(axes, rows.index, strict=True):
            diagonal(ax)
            ax.plot(x[n], intercepts[n] + slopes[n] * x[n], color=ORANGE, linewidth=1)
            ax.plot(x[n], y[n], "o", color=BLUE, markersize=3)
            line = f"{slopes[n]:.2f}z {intercepts[n]:+.2f}" if np.isfinite(slopes[n]) else "no line"
            ax.set_title(f"{rows['observer'][n]}: {line}", fontsize="small", y=1)
        axes[0].set(xlim=(-3.4, 3.4), ylim=(-3.4, 3.4), xticks=(-2, 0, 2), yticks=(-2, 0, 2))
        figure.supxlabel("z(false alarms)", fontsize="medium")
        figure.supylabel("z(hits)", fontsize="medium")
        return figure

    for difference_deg, rows in table.groupby("difference_deg"):
        title = f"The paper's analysis: z-ROCs at {difference_deg:g}°"
        caption = "Each observer's points and line, as in its Figs. 2 and 3."
        yield Item(
            f"paper_roc_{difference_deg:g}deg", title, caption, rows, partial(draw_rocs, rows)
        )


def _headline(test: dict[str, Any]) -> Headline:
    right, slope = (with_error(test[name], test[f"{name}_se"]) for name in ("accuracy", "slope"))
    apart = test["difference_deg"]
    return Headline(
        f"At {apart:g}° apart, accuracy is {right} and the z-ROC slope is {slope}.",
        published.ACCURACIES_AND_SLOPES.get(apart, ""),
    )


def false_alarm_item(cohort: Cohort) -> Item:
    counts, binary = cohort.counts, cohort.boundaries == 1
    false_alarms, hits = (rates[:, 0] for rates in roc_points(counts))
    said, same = beyond(counts)[:, 0, ::3].sum(axis=1), counts[:, ::3].sum(axis=(1, 2))
    p = np.where(same > 0, bdtrc(said - 1, same.astype(int), 0.5), np.nan)
    table = cohort.who.assign(hits=hits, false_alarms=false_alarms, p_over_half=p)
    group = mean_test(false_alarms, 0.5)

    def draw() -> Figure:
        figure, (ax,) = panels(1, 1, 3.4)
        diagonal(ax)
        ax.axvspan(0, 0.5, color="0.93", label="Where CC and RC rules can be")
        ax.plot(false_alarms, hits, "o", color=BLUE, fillstyle="none", label="Observer")
        ax.set(xlabel="False-alarm rate", ylabel="Hit rate", xlim=(0, 1), ylim=(0, 1.02), aspect=1)
        legend_below(figure)
        return figure

    found = (
        f"The false-alarm rate p(F) is significantly over 1/2 for {(p < 0.05).sum()} of {len(p)} "
        "observers (binomial, one-sided)."
    )
    if np.isfinite(group["t"]):
        found += (
            f" Its mean is {group['mean']:.2f}: t({group['observers'] - 1}) = {group['t']:.2f}, "
            f"p = {group['p']:.2g}."
        )
    return Item(
        "paper_false_alarms",
        "The paper's analysis: " + ("hits and false alarms" if binary else "p(F) over 1/2"),
        "Each symbol is one observer."
        if binary
        else "At the loosest criterion, where every rating but the first counts as different.",
        table,
        draw,
        [found],
        headlines=[
            Headline(found, published.CONTROL_FALSE_ALARMS if binary else published.FALSE_ALARMS)
        ],
    )
