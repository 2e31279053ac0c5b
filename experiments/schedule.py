"""From a protocol and an observer to a locked, planned session."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from configs.devices import Luminance
from configs.library import Library, stored_protocol
from experiments.catalogue import experiment_of
from experiments.engine import Session
from experiments.experiment import Planner
from records.errors import UserError
from records.files import read_bytes
from records.names import Kind, SessionName, likeness, observer_id, refuse_lookalike
from records.roster import Roster
from records.session_log import SessionLog, lock_session
from records.sidecar import Sidecar, damaged
from records.study import Study
from stimuli.seeds import derive_seed


class Schedule:
    """A protocol of a study, with its ordering table read and checked."""

    def __init__(self, study: Study, protocol: str, seed: int | None = None) -> None:
        self.study = study
        self.library = Library(study.configs)
        self.protocol = self.library.protocol(protocol)
        if seed is not None:
            self.protocol = self.protocol.model_copy(update={"seed": seed})
        self.experiment = experiment_of(self.protocol)
        self._planners = self.experiment.read_ordering(self.library)
        self.observers = list(self._planners)
        self.roster = Roster(study.roster_path(protocol))
        self._begun = {likeness(each): each for each in study.observers()}
        self._listed = {likeness(each): each for each in self.observers}

    def check_id(self, observer: str) -> None:
        """Refuse one that is malformed, or that people or file systems would take for another."""
        like = likeness(observer_id(observer))
        listed, begun = self._listed.get(like), self._begun.get(like)
        if listed and begun and listed != begun:
            raise UserError(
                f"{self.library.find('orderings', self.protocol.ordering)} lists {listed!r}, but "
                f"the data have {begun!r}. A spreadsheet may have dropped leading zeros. Write "
                f"{begun} in the table."
            )
        refuse_lookalike(
            "observer", observer, [*filter(None, (listed, begun)), *self.roster.enrolled]
        )

    def is_listed(self, observer: str) -> bool:
        return self.roster.row_of(observer) in self._planners

    def sessions(self, observer: str, kind: Kind, *, any_id: bool = False) -> list[SessionName]:
        """The sessions of an observer who may take part."""
        roster = self.roster
        self.check_id(observer)
        if not self.is_listed(observer) and not any_id:
            listed = ", ".join(self.observers[:12]) + ", …" * (len(self.observers) > 12)
            raise UserError(
                f"Observer {observer} is not in "
                f"{self.library.find('orderings', self.protocol.ordering)}, which lists {listed}. "
                "Add them with motionlab enrol, or use --pilot."
            )
        if kind is Kind.REAL and (excluded := roster.excluded.get(observer)):
            raise UserError(
                f"Observer {observer} was excluded ({excluded.reason}). Enrol a replacement, or if "
                "that was a mistake, use motionlab exclude --undo."
            )
        if (
            kind is Kind.REAL
            and observer not in roster.enrolled
            and roster.holder(observer) != observer
        ):
            raise UserError(
                f"Row {observer} was given to observer {roster.holder(observer)}. Use that id."
            )
        return self.session_names(observer, kind)

    def session_names(self, observer: str, kind: Kind) -> list[SessionName]:
        numbers = range(1, len(self._planners_of(observer)) + 1)
        return [SessionName(observer, self.protocol.name, number, kind) for number in numbers]

    def choose(self, sessions: list[SessionName], number: int | None) -> SessionName:
        """That one of an observer's sessions, or else the first that is not finished."""
        waiting = [name for name in sessions if not self.study.finished(name)]
        if number is None:
            if not waiting:
                raise UserError(
                    f"Observer {sessions[0].observer} has finished every {sessions[0].kind} "
                    f"session of {self.protocol.name}. A finished session is never overwritten: "
                    "choose another observer."
                )
            return waiting[0]
        if not 1 <= number <= len(sessions):
            raise UserError(
                f"There is no session {number}: this observer has {len(sessions)}, from 1."
            )
        chosen = sessions[number - 1]
        if chosen.kind is Kind.REAL and waiting and waiting[0].session < number:
            raise UserError(
                f"Session {number} cannot come before session {waiting[0].session} is finished. "
                "Run that one first."
            )
        return chosen

    def is_simulated(self, name: SessionName, model: str) -> bool:
        """Whether this very simulation is complete. A different one in its place is refused."""
        if not (sidecar := self.study.sidecar(name)):
            return False
        path = self.study.csv_path(name)
        same = sidecar.model == model and stored_protocol(sidecar.protocol, path) == self.protocol
        if not same and sidecar.sittings:
            raise UserError(
                f"{name} exists with another model, seed or protocol, and is never overwritten. "
                "Simulate into a new folder with --study DIR."
            )
        return bool(sidecar.finished_at)

    @contextmanager
    def open(
        self,
        name: SessionName,
        model: str | None,
        luminance: Luminance | None = None,
        *,
        sync_each: bool = True,
    ) -> Iterator[Session[Any]]:
        """Once a trial is saved, the stored plan and protocol hold, whatever today's files say."""
        with lock_session(self.study.csv_path(name), name, sync_each=sync_each) as log:
            if log.rows:
                yield self._resumed(log, model, luminance)
                return
            experiment = experiment_of(self.protocol, luminance) if luminance else self.experiment
            seed = derive_seed(self.protocol.seed, *name)
            plan = self._planners_of(name.observer)[name.session - 1](seed)
            sidecar = Sidecar(
                observer=name.observer,
                session=name.session,
                kind=name.kind,
                protocol=self.protocol.model_dump(mode="json"),
                seed=seed,
                model=model,
            )
            log.store_plan(sidecar, self.experiment.plan_format.dump_json(plan))
            self.study.describe(sidecar.columns)
            yield Session(experiment, plan, log)

    def _planners_of(self, observer: str) -> list[Planner[Any]]:
        """A pilot who is not in the table does what its first row says."""
        return self._planners.get(self.roster.row_of(observer)) or self._planners[self.observers[0]]

    def _resumed(
        self, log: SessionLog, model: str | None, luminance: Luminance | None
    ) -> Session[Any]:
        if model != log.sidecar.model:
            raise UserError(
                f"{log.name} was begun by the model {log.sidecar.model}. Resume it with that one."
            )
        protocol = stored_protocol(log.sidecar.protocol, log.path.with_suffix(".json"))
        experiment = experiment_of(protocol, luminance)
        try:
            plan = experiment.plan_format.validate_json(read_bytes(log.plan_path, limit_mb=100))
            return Session(experiment, plan, log)
        except (FileNotFoundError, ValidationError, KeyError):
            raise damaged(log.plan_path) from None
