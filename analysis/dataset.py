"""A study's sessions of one kind, as tables. Settings come from the sidecars alone."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from configs.library import stored_protocol
from configs.protocol import Protocol
from records.columns import COLUMNS
from records.errors import UserError
from records.names import Kind
from records.rows import read_columns
from records.sidecar import Sidecar, read_sidecar
from records.study import Study


class LoggedSession(NamedTuple):
    sidecar: Sidecar
    columns: dict[str, list[Any]]
    protocol: Protocol

    @property
    def experiment(self) -> str:
        return self.protocol.experiment


@dataclass(frozen=True)
class Dataset:
    kind: Kind
    by_protocol: dict[str, list[LoggedSession]]
    problems: list[str]  # one message for each session that could not be read

    def trials(self, protocol: str) -> pd.DataFrame:
        sessions = self.by_protocol[protocol]
        return pd.DataFrame(
            {
                name: pd.Series(list(chain(*(s.columns[name] for s in sessions))), dtype=dtype)
                for name, _, dtype, *_ in COLUMNS[sessions[0].experiment]
            }
        )


def load_dataset(study: Study, kind: Kind | None = None) -> Dataset:
    """By default the real sessions, or else those of the only kind there."""
    if kind:
        datasets = _with_data(study, kind)
    else:
        datasets = _with_data(study, Kind.REAL) or _with_data(study, Kind.PILOT, Kind.SIMULATED)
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


def _with_data(study: Study, *kinds: Kind) -> list[Dataset]:
    datasets = [_load(study, kind) for kind in kinds]
    return [dataset for dataset in datasets if dataset.by_protocol or dataset.problems]


def _load(study: Study, kind: Kind) -> Dataset:
    dataset = Dataset(kind, {}, [])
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
            session = LoggedSession(
                sidecar,
                read_columns(path, sidecar),
                stored_protocol(sidecar.protocol, path.with_suffix(".json")),
            )
            if session.columns["trial"]:
                others = dataset.by_protocol.setdefault(sidecar.name.protocol, [])
                if others and others[0].experiment != session.experiment:
                    raise UserError(f"{path} is of another experiment than its protocol's others.")
                others.append(session)
        except UserError as error:
            dataset.problems.append(str(error))
        except OSError as error:
            dataset.problems.append(f"{path}: {error.strerror}. Restore it from a backup.")
    return dataset
