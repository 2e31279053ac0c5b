"""All that the report says about one protocol."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from analysis.accuracy import accuracy_table
from analysis.arrow_of_time.items import arrow_of_time_items
from analysis.cache import Cache
from analysis.dataset import Dataset, LoggedSession
from analysis.item import Headline, Item, counted
from analysis.report.accuracy_figures import arrow_of_time_figure, same_different_figure
from analysis.report.methods import methods
from analysis.report.quality import cautions, facts, sessions_table
from analysis.same_different.items import same_different_items
from records.errors import UserError
from records.roster import Roster


class _Analysis(NamedTuple):
    conditions: tuple[str, ...]
    accuracy_figure: Callable[[pd.DataFrame], Figure]
    items: Callable[[Sequence[LoggedSession], pd.DataFrame, Cache], Iterable[Item]]


_ANALYSES = {
    "arrow-of-time": _Analysis(
        ("noise", "exponent", "length"), arrow_of_time_figure, arrow_of_time_items
    ),
    "same-different": _Analysis(
        ("reference_deg", "difference_deg"), same_different_figure, same_different_items
    ),
}


class Section:
    """One whose observers are all excluded has only its `quality`."""

    def __init__(self, dataset: Dataset, protocol: str, cache: Cache) -> None:
        self.protocol, roster = protocol, dataset.rosters[protocol]
        self.results: list[Item] = []
        self.quality = [_exclusions(roster)] if roster.excluded else []
        self.inputs: list[Item] = []
        self.facts, self.cautions, self.methods = ["Observers: 0."], [], {}
        if not (sessions := dataset.by_protocol.get(protocol)):
            return
        trials, analysis = dataset.trials(protocol), _ANALYSES[sessions[0].experiment]
        self.results.append(accuracy := _accuracy(trials, analysis))
        try:
            if accuracy.table["answered"].sum():
                self.results += analysis.items(sessions, trials, cache)
        except UserError as error:
            dataset.problems.append(str(error))
        self.facts, self.cautions = facts(sessions, trials), list(cautions(sessions))
        self.quality += _interruptions(sessions)
        self.quality.append(Item("sessions", "Sessions", "", sessions_table(sessions)))
        self.methods = methods(sessions, trials, roster, len(dataset.excluded.get(protocol, ())))
        self.inputs.append(_inputs(sessions, roster))

    @property
    def items(self) -> list[Item]:
        return [*self.quality, *self.results, *self.inputs]


def _accuracy(trials: pd.DataFrame, analysis: _Analysis) -> Item:
    table = accuracy_table(trials, analysis.conditions)
    answered, observers = table["answered"].sum(), table["observer"].nunique()
    found = "No main trial has been answered yet."
    if answered:
        found = (
            f"{counted(observers, 'observer')} answered {counted(answered, 'main trial')}, "
            f"{table['correct'].sum() / answered:.1%} of them correctly."
        )
    return Item(
        "accuracy",
        "Accuracy",
        "Per observer and condition, with 95% Wilson intervals. The dashed line is chance.",
        table,
        partial(analysis.accuracy_figure, table) if len(table) else None,
        headlines=[Headline(found)],
    )


def _exclusions(roster: Roster) -> Item:
    table = pd.DataFrame(
        {
            "observer": observer,
            "reason": entry.reason,
            "replaced_by": roster.replacement(observer),
            "operator": entry.operator,
            "date": entry.at[:10],
        }
        for observer, entry in roster.excluded.items()
    )
    return Item("exclusions", "Excluded", "They are in none of the results.", table, summary=table)


def _interruptions(sessions: Sequence[LoggedSession]) -> list[Item]:
    rows = [
        {"observer": sidecar.observer, "session": sidecar.session, **each.model_dump()}
        for sidecar, *_ in sessions
        for each in sidecar.interruptions
    ]
    return [Item("interruptions", "Interruptions", "", pd.DataFrame(rows))] if rows else []


def _inputs(sessions: Sequence[LoggedSession], roster: Roster) -> Item:
    seeds = {
        path: str(each.sidecar.seed)
        for each in sessions
        for path in (each.path, each.path.with_suffix(".json"))
    } | ({roster.path: ""} if roster.path.exists() else {})
    table = pd.DataFrame(
        {"file": path.name, "seed": seed, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
        for path, seed in seeds.items()
    )
    together = hashlib.sha256("".join(table["sha256"]).encode()).hexdigest()
    protocol_seeds = ", ".join(dict.fromkeys(str(each.protocol.seed) for each in sessions))
    software = dict.fromkeys(
        ", ".join(map(" ".join, sitting.software.items()))
        for each in sessions
        for sitting in each.sidecar.sittings
    )
    findings = [
        f"Recorded with {'; or '.join(software)}.",
        f"Each session's seed derives from the protocol's, {protocol_seeds}.",
        f"The SHA-256 of the {len(table)} files' hashes, joined in the table's order: {together}",
    ]
    return Item("inputs", "Inputs", "", table, findings=findings)
