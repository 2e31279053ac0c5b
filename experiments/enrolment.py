"""Where each observer of a protocol stands, and the changes to that. Only real sessions count."""

from collections import Counter
from typing import Any, NamedTuple

from experiments.schedule import Schedule
from records.errors import UserError
from records.names import Kind, refuse_lookalike
from records.roster import Entry, editing

ASSIGNED, PARTLY_DONE, COMPLETE = "assigned", "partly done", "complete"
EXCLUDED, DAMAGED = "excluded", "damaged"


class Standing(NamedTuple):
    observer: str
    row: str
    group: str
    state: str
    sessions_finished: int
    sessions: int
    interrupted: bool
    note: str


class Enrolment:
    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.groups = schedule.experiment.read_groups(schedule.library)

    def standings(self) -> list[Standing]:
        """In the order of the table, with each replacement after the one replaced."""
        roster, rows = self.schedule.roster, {row: n for n, row in enumerate(self.groups)}
        listed = [row for row in rows if roster.holder(row) == row or row in roster.excluded]
        everyone = [
            each
            for each in dict.fromkeys([*listed, *roster.enrolled])
            if roster.row_of(each) in rows
        ]
        return sorted(map(self._standing, everyone), key=lambda each: rows[each.row])

    def balance(self, standings: list[Standing]) -> list[dict[str, Any]]:
        counts = Counter((each.group, each.state) for each in standings)
        return [
            {
                "group": group,
                "planned": planned,
                "now": sum(
                    counts[group, state] for state in (ASSIGNED, PARTLY_DONE, COMPLETE, DAMAGED)
                ),
                PARTLY_DONE: counts[group, PARTLY_DONE],
                COMPLETE: counts[group, COMPLETE],
            }
            for group, planned in Counter(self.groups.values()).items()
        ]

    def enrol(
        self, observer: str | None, replaces: str | None, operator: str, **details: Any
    ) -> Standing:
        schedule = self.schedule
        with editing(schedule.roster.path) as schedule.roster:
            roster, standings = schedule.roster, {each.observer: each for each in self.standings()}
            fresh = [
                each
                for each in standings.values()
                if each.state == ASSIGNED and each.observer not in roster.enrolled
            ]
            if observer is None:
                if replaces or not fresh:
                    raise UserError("Give the new observer an id of their own, with --observer.")
                observer = fresh[0].observer
            schedule.check_id(observer)
            if observer in standings and not replaces:  # only the details are new
                before = roster.enrolled.get(observer)
                fields = before.model_dump(exclude={"at"}) if before else {"row": observer}
            elif observer in standings or observer in schedule.observers:
                raise UserError(
                    f"The id {observer} is taken in {schedule.protocol.name}. Choose a new one."
                )
            elif replaces:
                was_extra = replaces in roster.enrolled and roster.enrolled[replaces].extra
                fields = {
                    "row": self._vacated_by(self._known(replaces, standings)),
                    "extra": was_extra,
                }
            else:
                fields = self._free_row(list(standings.values()), fresh)
            given = {name: value for name, value in details.items() if value is not None}
            fields |= given | {"action": "enrol", "observer": observer, "operator": operator}
            roster.add(Entry.model_validate(fields))
        return self._standing(observer)

    def exclude(self, observer: str, reason: str, operator: str, *, undo: bool) -> Standing:
        schedule = self.schedule
        with editing(schedule.roster.path) as schedule.roster:
            standing = self._known(observer, {each.observer: each for each in self.standings()})
            if undo:
                self._vacated_by(standing)
            entry = Entry(action="exclude", observer=observer, operator=operator, reason=reason)
            schedule.roster.add(entry.model_copy(update={"action": "include"}) if undo else entry)
        return self._standing(observer)

    def _known(self, observer: str, standings: dict[str, Standing]) -> Standing:
        refuse_lookalike("observer", observer, standings)
        if observer not in standings:
            raise UserError(
                f"Observer {observer} is not in {self.schedule.protocol.name}. "
                "See motionlab status."
            )
        return standings[observer]

    def _vacated_by(self, standing: Standing) -> str:
        roster, observer = self.schedule.roster, standing.observer
        if standing.state != EXCLUDED:
            raise UserError(
                f"Observer {observer} is not excluded. Only motionlab exclude frees a row."
            )
        if other := roster.replacement(observer):
            raise UserError(f"Observer {observer} has been replaced: {other} has that row.")
        return standing.row

    def _free_row(self, standings: list[Standing], fresh: list[Standing]) -> dict[str, Any]:
        """A vacated row, or else an unused one, or else a copy of one in the smallest group."""
        holder = self.schedule.roster.holder
        vacated = [
            each
            for each in standings
            if each.state == EXCLUDED and holder(each.row) == each.observer
        ]
        if free := vacated + fresh:
            return {"row": free[0].row}
        smallest = min(self.balance(standings), key=lambda group: group["now"])["group"]
        return {
            "row": next(row for row, group in self.groups.items() if group == smallest),
            "extra": True,
        }

    def _standing(self, observer: str) -> Standing:
        study, roster = self.schedule.study, self.schedule.roster
        row, names = roster.row_of(observer), self.schedule.session_names(observer, Kind.REAL)
        try:
            self.schedule.check_id(observer)
            begun = [each for each in map(study.sidecar, names) if each and each.sittings]
            finished = sum(bool(each.finished_at) for each in begun)
            state = COMPLETE if finished == len(names) else PARTLY_DONE if begun else ASSIGNED
            note = ""
        except UserError as error:
            begun, finished, state, note = [], 0, DAMAGED, str(error)
        if observer in roster.excluded:
            state, note = EXCLUDED, roster.excluded[observer].reason or ""
        interrupted = state == PARTLY_DONE and len(begun) > finished
        return Standing(
            observer, row, self.groups[row], state, finished, len(names), interrupted, note
        )


def next_observer(standings: list[Standing]) -> str | None:
    """One whose session was broken off, or else a new one, or else one who is to come back."""
    for wanted in (
        [each for each in standings if each.interrupted],
        [each for each in standings if each.state == ASSIGNED],
        [each for each in standings if each.state == PARTLY_DONE],
    ):
        if wanted:
            return wanted[0].observer
    return None
