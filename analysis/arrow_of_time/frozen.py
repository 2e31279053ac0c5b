"""Experiment 2's own analyses: identical series, response times, and consistency."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import pandas as pd
from matplotlib.figure import Figure

from analysis.arrow_of_time.algorithms import METHODS, Algorithms, Judge, credit, labelled_series
from analysis.arrow_of_time.consistency import consistency_item
from analysis.arrow_of_time.scoring import CONDITION, OBSERVERS, Scored
from analysis.arrow_of_time.style import style
from analysis.cache import Arrays, Cache
from analysis.item import Item
from analysis.plotting import BLUE, legend_below, log_ticks, panels
from records.names import natural_order
from stimuli.series import Process

SIMULATED_SERIES = 1000


def identity_item(scored: Scored) -> Item:
    main = scored.main
    place = main.groupby(["observer", "session", *CONDITION], dropna=False).cumcount()
    by_place = main.groupby([*(main[name] for name in CONDITION), place], dropna=False)["series"]
    usual = by_place.transform(lambda series: series.mode().iloc[0])
    table = (
        main.assign(differing=main["series"] != usual)
        .groupby("observer", sort=False)
        .agg(trials=("series", "size"), differing=("differing", "sum"))
        .reset_index()
    )
    if odd := ", ".join(table["observer"][table["differing"] > 0]):
        finding = (
            f"The series are NOT identical: they differ for observers {odd}. Consistency uses only "
            "the series that both of a pair saw."
        )
    else:
        finding = "All observers saw identical series, in the same order within each condition."
    return Item("identical_series", "Identical series", "", table, findings=[finding])


def response_time_item(scored: Scored) -> Item:
    trials = scored.trials
    grouped = trials.groupby(["observer", *CONDITION], dropna=False, sort=False)["rt_s"]
    table = grouped.agg(answered="size", mean_rt_s="mean", median_rt_s="median")
    table = table.assign(
        q1_rt_s=grouped.quantile(0.25), q3_rt_s=grouped.quantile(0.75)
    ).reset_index()

    def draw() -> Figure:
        figure, (ax,) = panels(1, 1, 3.2)
        medians = trials.groupby(["length", "observer"])["rt_s"].median().unstack()
        lines = ax.plot(medians, "o-", color=BLUE, markersize=3, linewidth=0.8, alpha=0.7)
        lines[0].set_label("An observer's median")
        shown_s = medians.index * scored.protocol.timing.position_s
        ax.plot(medians.index, shown_s, "--", color="0.5", label="The series ends")
        ax.set(xscale="log", yscale="log", xlabel="Length (positions)", ylabel="Response time (s)")
        ax.set_xticks(medians.index, map(str, medians.index), fontsize="small")
        log_ticks(ax.yaxis)
        ax.minorticks_off()
        legend_below(figure)
        return figure

    return Item(
        "response_times",
        "Response times",
        "From the disk's onset, on answered trials.",
        table,
        draw,
    )


def credits_by_series(
    trials: pd.DataFrame, judges: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """A row per series, and the names of the observers' columns. A first answer counts."""
    answers = trials.drop_duplicates(["series", "observer"])
    own = answers.pivot(index="series", columns="observer", values=OBSERVERS)
    own = own[sorted(own.columns, key=natural_order)].add_prefix("observer ")
    series = answers.drop_duplicates("series").set_index("series")[[*CONDITION, *judges]]
    return series.join(own), list(own.columns)


def with_observers(
    observers: Sequence[str], labels: Mapping[str, str]
) -> dict[str, list[tuple[str, str]]]:
    return {
        f"Observers, {label}": [(each, judge) for each in observers]
        for judge, label in labels.items()
    }


def simulated_credits(cache: Cache, process: Process, length: int, order: int | None) -> Arrays:
    series, forward = labelled_series((process,), SIMULATED_SERIES, length, "consistency")
    scores = (Algorithms(cache).scores(Judge(m), series, process, order=order) for m in METHODS)
    return [credit(each, forward) for each in scores]


def consistency_items(scored: Scored) -> Iterator[Item]:
    credits, observers = credits_by_series(scored.trials, METHODS)
    labels = {method: style(method).label for method in METHODS}
    algorithms = {f"{labels[a]}, {labels[b]}": [(a, b)] for a, b in combinations(METHODS, 2)}
    groups = {"Two observers": list(combinations(observers, 2))} | with_observers(observers, labels)
    groups["Two algorithms"] = list(combinations(METHODS, 2))
    yield consistency_item(
        "consistency", "Consistency", "Each point is one pair at one length.", credits, groups
    )

    parts, cache = [], scored.algorithms.cache
    for noise, exponent, length in scored.conditions().values.tolist():
        found = cache.get(simulated_credits, cache, scored.process(exponent), length, scored.order)
        part = dict(zip(METHODS, found, strict=True))
        parts.append(pd.DataFrame(part).assign(noise=noise, exponent=exponent, length=length))
    yield consistency_item(
        "algorithm_consistency",
        "Consistency between algorithms, on more series",
        f"On {SIMULATED_SERIES:,} simulated series per condition.",
        pd.concat(parts, ignore_index=True),
        algorithms,
    )
