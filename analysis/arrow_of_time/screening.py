"""The screen and the bonus, in the report."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis import published
from analysis.arrow_of_time.standing import EARNED, FLAGGED, PENDING, bonus, screens
from analysis.item import Headline, Item, counted
from analysis.plotting import BLUE, GREEN, ORANGE, guide, legend_below, panels
from configs.arrow_of_time import ArrowProtocol
from records.columns import Row
from records.names import natural_order


def _per_observer(
    main: pd.DataFrame, judge: Callable[[list[Row]], list[dict[str, Any]]]
) -> pd.DataFrame:
    rows: dict[str, list[Row]] = {}
    for observer, exponent, correct in (
        main[["observer", "exponent", "correct"]].astype(object).where(main.notna(), None).values
    ):
        rows.setdefault(observer, []).append(
            {"phase": "main", "exponent": exponent, "correct": correct}
        )
    ordered = sorted(rows, key=natural_order)
    return pd.DataFrame(
        [{"observer": each, **found} for each in ordered for found in judge(rows[each])]
    )


def screening(protocol: ArrowProtocol, main: pd.DataFrame) -> pd.DataFrame:
    return _per_observer(main, partial(screens, protocol))


def flagged(screened: pd.DataFrame) -> list[str]:
    if screened.empty:
        return []
    return list(dict.fromkeys(screened["observer"][screened["result"] == FLAGGED]))


def screening_items(
    protocol: ArrowProtocol, main: pd.DataFrame, screened: pd.DataFrame
) -> Iterator[Item]:
    rule = protocol.screening
    if len(screened):
        names = ", ".join(flagged(screened))
        judged = screened["observer"][screened["result"] != PENDING].nunique()
        found = f"Of {counted(judged, 'observer')} screened, {len(flagged(screened))} fell short."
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
            headlines=[Headline(found, published.SCREENED_OUT)],
        )
    if len(earned := _per_observer(main, partial(bonus, protocol))):
        names = ", ".join(earned["observer"][earned["result"] == EARNED])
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
