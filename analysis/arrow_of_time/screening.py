"""Who passes the screen, and who earns the bonus: supplement A.2.2."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.item import Item
from analysis.plotting import BLUE, GREEN, ORANGE, guide, legend_below, panels
from configs.arrow_of_time import ArrowProtocol
from records.names import natural_order

PENDING = "not yet known"


def screening(protocol: ArrowProtocol, main: pd.DataFrame) -> pd.DataFrame:
    rule = protocol.screening
    rows = [
        {"observer": observer, "noise": family.noise, **tally}
        | {"result": _result(done, tally["accuracy"] >= rule.accuracy, "passed", "flagged")}
        for family in protocol.families
        if len(family.exponents) > 1
        for observer, done, tally in _tallies(
            protocol, main, family.exponents[: rule.easiest_levels]
        )
    ]
    return _by_observer(rows)


def bonus(protocol: ArrowProtocol, main: pd.DataFrame) -> pd.DataFrame:
    """Empty if the protocol lacks one of its conditions."""
    shown = {exponent for family in protocol.families for exponent in family.exponents}
    rule = protocol.bonus
    rows: dict[str, dict[str, Any]] = {}
    standing: dict[str, list[tuple[bool, bool]]] = {}
    for exponent in rule.exponents if shown >= set(rule.exponents) else ():
        name = f"r = {exponent:g}" if exponent else "smoothed_uniform"
        for observer, done, tally in _tallies(protocol, main, [exponent]):
            rows.setdefault(observer, {"observer": observer})[name] = tally["accuracy"]
            standing.setdefault(observer, []).append((done, tally["accuracy"] > rule.accuracy))
    for observer, each in standing.items():
        done, good = map(all, zip(*each, strict=True))
        rows[observer]["result"] = _result(done, good, "earned", "not earned")
    return _by_observer(list(rows.values()))


def flagged(screened: pd.DataFrame) -> list[str]:
    return (
        list(dict.fromkeys(screened["observer"][screened["result"] == "flagged"]))
        if len(screened)
        else []
    )


def screening_items(protocol: ArrowProtocol, main: pd.DataFrame) -> Iterator[Item]:
    rule = protocol.screening
    if len(screened := screening(protocol, main)):
        names = ", ".join(flagged(screened))
        yield Item(
            "screening",
            "Screening",
            f"An observer needs {rule.accuracy:.1%} correct over the {rule.easiest_levels} easiest "
            "levels of each family, pooled. Those who fall short are flagged and kept.",
            screened,
            lambda: _figure(
                screened.pivot(index="observer", columns="noise", values="accuracy"), rule.accuracy
            ),
            [
                f"Flagged: {names}. Pooled results are given with and without them."
                if names
                else "Nobody is flagged."
            ],
        )
    if len(earned := bonus(protocol, main)):
        names = ", ".join(earned["observer"][earned["result"] == "earned"])
        yield Item(
            "bonus",
            "Bonus",
            f"It takes more than {protocol.bonus.accuracy:.0%} correct in each condition.",
            earned,
            lambda: _figure(
                earned.set_index("observer").drop(columns="result"), protocol.bonus.accuracy
            ),
            [f"Earned by: {names or 'nobody'}."],
        )


def _tallies(
    protocol: ArrowProtocol, main: pd.DataFrame, exponents: Sequence[float | None]
) -> Iterator[tuple[str, bool, dict[str, Any]]]:
    """For each observer, whether those conditions are done, and how they went."""
    conditions = [r for family in protocol.families for r, _ in family.conditions if r in exponents]
    planned = len(conditions) * protocol.blocks_per_condition * protocol.trials_per_block
    among = main["exponent"].fillna(0).isin([exponent or 0 for exponent in exponents])
    for observer in main["observer"].unique():
        correct = main["correct"][among & (main["observer"] == observer)]
        yield (
            observer,
            len(correct) >= planned,
            {"answered": correct.count(), "accuracy": correct.mean()},
        )


def _result(done: bool, good: bool, yes: str, no: str) -> str:
    return PENDING if not done else yes if good else no


def _by_observer(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(sorted(rows, key=lambda row: natural_order(row["observer"])))


def _figure(accuracies: pd.DataFrame, limit: float) -> Figure:
    figure, (ax,) = panels(1, 1, 2.4)
    accuracies = accuracies.loc[sorted(accuracies.index, key=natural_order)]
    for (name, values), colour, marker in zip(
        accuracies.items(), cycle((BLUE, ORANGE, GREEN)), cycle("os^")
    ):
        label = str(name).replace("_", " ")
        ax.plot(accuracies.index, 100 * values, marker, color=colour, fillstyle="none", label=label)
    guide(ax, 100 * limit)
    ax.set(xlabel="Observer", ylabel="Correct (%)")
    legend_below(figure)
    return figure
