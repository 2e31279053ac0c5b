"""Accuracy of observers beside that of the algorithms, pooled and block by block."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis import published
from analysis.arrow_of_time.algorithms import METHODS
from analysis.arrow_of_time.scoring import CONDITION, OBSERVERS, SEEN, Scored, condition_label
from analysis.arrow_of_time.style import FAMILIES, style
from analysis.arrow_of_time.thresholds import POOLED, pools
from analysis.item import Headline, Item
from analysis.plotting import WIDTH_IN, diagonal, guide, legend_below, panels

_JUDGES = [OBSERVERS, *METHODS]


def pooled_item(scored: Scored, flagged: Sequence[str]) -> Item:
    conditions = scored.conditions()
    parts = []
    for pool, trials in pools(scored.trials, flagged).items():
        grouped = trials.groupby(CONDITION, dropna=False)
        means = grouped[[*_JUDGES, *SEEN, "positions_seen"]].mean().assign(answered=grouped.size())
        parts.append(conditions.merge(means.reset_index()).assign(observer=pool))
    table = pd.concat(parts, ignore_index=True)
    table = table[["observer", *table.columns.drop("observer")]]

    def draw() -> Figure:
        figure, axes = panels(2, 1, 2.6, sharex=True, sharey=True)
        figure.set_figwidth(WIDTH_IN)
        rows = table[table["observer"] == POOLED]
        x = np.arange(len(rows))
        titles = "On the whole series", "On just the positions seen before the answer"
        for ax, judges, title in zip(axes, (METHODS, SEEN), titles, strict=True):
            for judge in (OBSERVERS, *judges):
                colour, label, marker = style(judge)
                shift = 0.11 * (_JUDGES.index(SEEN.get(judge, judge)) - 2.5)
                ax.plot(
                    x + shift, 100 * rows[judge], marker, color=colour, markersize=4, label=label
                )
            guide(ax, 50)
            ax.set(title=title, ylabel="Correct (%)")
        varied = rows["length"].nunique() > 1
        labels = [condition_label(*row[: 2 + varied]) for row in rows[CONDITION].values.tolist()]
        axes[1].set_xticks(x, labels, rotation=40, ha="right", rotation_mode="anchor")
        axes[1].set_xlabel("Noise" + " and length (positions)" * varied)
        legend_below(figure)
        return figure

    seen = scored.trials["positions_seen"].sum() / scored.trials["length"].sum()
    return Item(
        "algorithms",
        "Observers and algorithms on the same series",
        "A tie counts as half correct. The network needs whole series, so it is only above.",
        table,
        draw,
        [f"Before answering, observers saw {seen:.0%} of the positions."],
    )


def block_item(scored: Scored) -> Item:
    grouped = scored.trials.groupby(["observer", *CONDITION], dropna=False, sort=False)
    table = grouped[_JUDGES].mean().assign(answered=grouped.size()).reset_index()
    pairs = list(combinations(_JUDGES, 2))

    def draw() -> Figure:
        figure, axes = panels(len(pairs), 5, 2.1, sharex=True, sharey=True)
        for ax, (first, second) in zip(axes, pairs, strict=True):
            diagonal(ax)
            for noise, rows in table.groupby("noise"):
                colour, label, marker = FAMILIES[str(noise)]
                points = 100 * rows[first], 100 * rows[second]
                ax.plot(*points, marker, color=colour, markersize=3, fillstyle="none", label=label)
            ax.set(xlabel=f"{style(first).label} (%)", ylabel=f"{style(second).label} (%)")
        low = min(40, 100 * table[_JUDGES].min().min() - 3)
        axes[0].set(xlim=(low, 103), ylim=(low, 103), xticks=(50, 75, 100), yticks=(50, 75, 100))
        legend_below(figure)
        return figure

    summary = [
        {
            "Algorithm": style(method).label,
            "Blocks better than the observer (%)": 100 * (table[method] > table[OBSERVERS]).mean(),
            "Worse (%)": 100 * (table[method] < table[OBSERVERS]).mean(),
        }
        for method in METHODS
    ]
    shares = ", ".join(f"{name} {better:.0f}%" for name, better, _ in map(dict.values, summary))
    return Item(
        "blocks",
        "Block by block",
        "Each symbol is one observer's trials in one condition, scored by both on the same series.",
        table,
        draw,
        summary=pd.DataFrame(summary),
        headlines=[
            Headline(
                f"The share of blocks in which each beat the observer: {shares}.",
                published.ALGORITHMS,
            )
        ],
    )
