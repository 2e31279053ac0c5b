"""A study's sessions of one kind, as tables. Settings come from the sidecars alone."""

from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from configs.library import stored_protocol
from configs.protocol import Protocol
from records.columns import COLUMNS
from records.errors import UserError
from records.names import Kind
from records.roster import Roster
from records.rows import read_columns
from records.sidecar import Sidecar, read_sidecar
from records.study import Study


class LoggedSession(NamedTuple):
    sidecar: Sidecar
    columns: dict[str, list[Any]]
    protocol: Protocol
    path: Path

    @property
    def experiment(self) -> str:
        return self.protocol.experiment


@dataclass(frozen=True)
class Dataset:
    kind: Kind
    by_protocol: dict[str, list[LoggedSession]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # a message for each unreadable file
    rosters: dict[str, Roster] = field(default_factory=dict)
    excluded: dict[str, set[str]] = field(default_factory=dict)  # by protocol: those who had begun

    def trials(self, protocol: str) -> pd.DataFrame:
        sessions = self.by_protocol[protocol]
        return pd.DataFrame(
            {
                name: pd.Series(list(chain(*(s.columns[name] for s in sessions))), dtype=dtype)
                for name, _, dtype, *_ in COLUMNS[sessions[0].experiment]
            }
        )


def load_dataset(study: Study, kind: Kind | None = None, *, everyone: bool = False) -> Dataset:
    """By default the real sessions, or else those of the only kind there, less those excluded."""

    def with_data(*kinds: Kind) -> list[Dataset]:
        datasets = [_load(study, each, everyone) for each in kinds]
        return [each for each in datasets if each.by_protocol or each.problems or each.excluded]

    if kind:
        datasets = with_data(kind)
    else:
        datasets = with_data(Kind.REAL) or with_data(Kind.PILOT, Kind.SIMULATED)
    if not datasets:
        raise UserError(
            f"{study.data} holds no {kind + ' ' if kind else ''}trials. Collect some with "
            "motionlab run, or try motionlab simulate."
        )
    if len(datasets) > 1:
        raise UserError(
            f"{study.data} holds pilot and simulated sessions, which are never pooled. Choose "
            "with --kind pilot or --kind simulated."
        )
    return datasets[0]


def _load(study: Study, kind: Kind, everyone: bool) -> Dataset:
    dataset = Dataset(kind)
    for path in study.csv_paths(kind):
        try:
            sidecar = read_sidecar(path)
            if path != study.csv_path(sidecar.name):
                raise UserError(
                    f"{path} holds {sidecar.name}, so it was renamed or copied. Give it back its "
                    "name and folder, or move it out of the study."
                )
            if not sidecar.sittings:  # planned, but never begun
                continue
            if (name := sidecar.name.protocol) not in dataset.rosters:
                dataset.rosters[name] = Roster(study.roster_path(name))
            if sidecar.observer in dataset.rosters[name].excluded and not everyone:
                dataset.excluded.setdefault(name, set()).add(sidecar.observer)
                continue
            protocol = stored_protocol(sidecar.protocol, path.with_suffix(".json"))
            session = LoggedSession(sidecar, read_columns(path, sidecar), protocol, path)
            if session.columns["trial"]:
                others = dataset.by_protocol.setdefault(name, [])
                if others and others[0].experiment != session.experiment:
                    raise UserError(f"{path} is of another experiment than its protocol's others.")
                others.append(session)
        except UserError as error:
            if str(error) not in dataset.problems:  # a damaged roster stops each of its sessions
                dataset.problems.append(str(error))
        except OSError as error:
            dataset.problems.append(f"{path}: {error.strerror}. Restore it from a backup.")
    return dataset
