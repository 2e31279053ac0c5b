"""Whether two judges go wrong on the same series more often than their accuracies imply.

It is computed within each condition. Pooled over easy and hard ones, independent judges would
seem to agree. The measures are those of Geirhos, Meding & Wichmann (2020).
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from scipy.special import ndtr

from analysis.accuracy import wilson_interval
from analysis.arrow_of_time.scoring import CONDITION, condition_label
from analysis.item import Headline, Item
from analysis.plotting import diagonal, legend_below, panels

ALL = "all"


def consistency_table(credits: pd.DataFrame, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """`credits` has a row per series: its condition, and a column per judge. Ties are left out.

    Each pair's last row adds up what was observed and expected within the conditions. `p` is the
    Cochran-Mantel-Haenszel test's, corrected for continuity.
    """
    stratum = credits.groupby(CONDITION, dropna=False, sort=False).ngroup().to_numpy()
    conditions = credits[CONDITION].drop_duplicates().values.tolist()
    rows = []
    for pair in pairs:
        first, second = (credits[judge].to_numpy(float) for judge in pair)
        both = np.isin(first, (0, 1)) & np.isin(second, (0, 1))
        n, a, b, agreed = (
            np.bincount(stratum[both], values[both], len(conditions))
            for values in (np.ones(len(both)), first, second, first == second)
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            expected = (a * b + (n - a) * (n - b)) / n
            # Of the agreements, if one judge's answers were shuffled
            variance = np.where(n > 1, 4 * a * b * (n - a) * (n - b) / (n * n * (n - 1)), 0)
        counts = np.transpose([n, agreed, expected, variance])
        rows += [
            (*pair, *condition, *each)
            for condition, each in zip(conditions, counts, strict=True)
            if each[0]
        ]
        rows += [(*pair, ALL, np.nan, np.nan, *counts[n > 0].sum(axis=0))] * bool(n.any())

    names = ["first", "second", *CONDITION, "series", "observed", "expected", "variance"]
    table = pd.DataFrame(rows, columns=names).astype(
        dict.fromkeys(names[-3:], float) | {"series": int}
    )
    total, by_chance, spread = table["series"], table["expected"], table.pop("variance") ** 0.5
    excess = table["observed"] - by_chance
    table["band_low"], table["band_high"] = wilson_interval(by_chance, total)
    table["kappa"] = excess / (total - by_chance).where(by_chance < total)
    table["p"] = 2 * ndtr(-(abs(excess) - 1).clip(lower=0) / spread.where(spread > 0))
    return table.assign(observed=table["observed"] / total, expected=by_chance / total)


def consistency_item(
    name: str,
    title: str,
    about: str,
    credits: pd.DataFrame,
    groups: dict[str, list[tuple[str, str]]],
    in_the_paper: str = "",
) -> Item:
    """Each group of pairs gets a panel. Those of observers make the headline."""
    table = consistency_table(credits, [pair for pairs in groups.values() for pair in pairs])
    group_of = {pair: group for group, pairs in groups.items() for pair in pairs}
    in_group = pd.Series(
        [group_of[pair] for pair in zip(table["first"], table["second"], strict=True)], dtype=object
    )
    overall = table[table["noise"] == ALL]
    summary = overall.groupby(in_group[overall.index], sort=False).agg(
        **{
            "Pairs": ("kappa", "size"),
            "Mean κ": ("kappa", "mean"),
            "Lowest": ("kappa", "min"),
            "Highest": ("kappa", "max"),
            "Pairs with p < 0.05": ("p", lambda p: (p < 0.05).sum()),
        }
    )

    def draw() -> Figure:
        figure, axes = panels(
            len(summary), 4 if len(summary) in (4, 7, 8) else 5, 2.2, sharex=True, sharey=True
        )
        within = table[table["noise"] != ALL].sort_values(CONDITION)
        conditions = within.groupby(CONDITION, dropna=False).ngroup()
        colours = colormaps["viridis"](np.linspace(0, 0.92, conditions.max() + 1))
        by_length = within["length"].nunique() == len(colours)
        for colour, (noise, r, length) in zip(
            colours, within[CONDITION].drop_duplicates().values.tolist(), strict=True
        ):
            label = f"{length:g}" if by_length else condition_label(noise, r, int(length))
            axes[0].plot([], "o", color=colour, markersize=4, label=label)
        expected = np.linspace(0, 1, 60)
        for ax, group in zip(axes, summary.index, strict=True):
            own = within[in_group[within.index] == group]
            n = own["series"].median()
            low, high = wilson_interval(n * expected, n)
            ax.fill_between(100 * expected, 100 * low, 100 * high, color="0.9", linewidth=0)
            diagonal(ax)
            for condition, rows in own.groupby(conditions):
                points = 100 * rows["expected"], 100 * rows["observed"]
                ax.plot(*points, "o", color=colours[condition], markersize=4)
            ax.set_title(group, fontsize="medium")
            ax.set_xlabel("Expected (%)")
        least = min(40, 100 * within[["observed", "expected"]].min().min() - 3)
        axes[0].set(
            xlim=(least, 103), ylim=(least, 103), xticks=(50, 75, 100), yticks=(50, 75, 100)
        )
        figure.supylabel("Observed consistency (%)", fontsize="medium")
        legend_below(figure, 9, "Length (positions)" if by_length else None)
        return figure

    kappas = summary["Mean κ"].dropna().filter(regex="[Oo]bservers")
    listed = "; ".join(
        f"{group.removeprefix('Observers, ')} {k:z.2f}"
        for group, k in zip(kappas.index, kappas, strict=True)
    )
    found = f"Observers' agreement on single trials, as κ from 0 (chance) to 1, with: {listed}."
    return Item(
        name,
        title,
        f"{about} Consistency is the share of series on which both are right or both wrong, within "
        "one length and without ties. Grey is the 95% Wilson band for independent judges. κ adds "
        "up the lengths: 0 is independence, and 1 is the same answers.",
        table,
        draw if len(summary) else None,
        summary=summary.rename_axis("Between").reset_index() if len(summary) else None,
        headlines=[Headline(found.replace("Two observers", "each other"), in_the_paper)]
        * bool(listed),
    )
