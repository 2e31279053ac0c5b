"""What the experimenter's terminal shows between trials."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from analysis.arrow_of_time.standing import EARNED, PENDING, bonus, screens
from analysis.published import CHANCE_UP_TO
from configs.arrow_of_time import ArrowProtocol
from experiments.engine import Session
from experiments.schedule import Schedule
from records.columns import Row
from records.errors import UserError
from records.rows import read_rows

_SAME_ANSWERS = 15  # in a row
_FEWEST_FOR_CHANCE = 40


def main_trials(session: Session[Any]) -> int:
    return sum(len(block.trials) for block in session.plan.blocks if block.phase == "main")


class LiveView:
    def __init__(self, session: Session[Any], schedule: Schedule) -> None:
        self._session, self._rows = session, session.log.rows
        protocol, name = session.experiment.protocol, session.log.name
        self._arrow = protocol if isinstance(protocol, ArrowProtocol) else None
        self._earlier: list[Row] = []
        for other in schedule.session_names(name.observer, name.kind)[: name.session - 1]:
            with suppress(UserError, OSError):  # the bonus then stays unknown
                if sidecar := schedule.study.sidecar(other):
                    self._earlier += read_rows(schedule.study.csv_path(other), sidecar)
        self._told = set(self._screens())
        self._paced_from: tuple[float, float] | None = None
        # No refresh thread: the terminal is written only during the blank between trials.
        columns = (
            BarColumn(12),
            MofNCompleteColumn(),
            TextColumn("{task.description}", markup=False),
        )
        self._progress = Progress(*columns, auto_refresh=False, transient=True)
        self._progress.disable = not self._progress.console.is_terminal
        self._task = self._progress.add_task("", total=main_trials(session))

    @contextmanager
    def showing(self) -> Iterator[None]:
        with self._progress:
            yield

    def update(self, row: Row) -> None:
        session, main = self._session, [each for each in self._rows if each["phase"] == "main"]
        block = next(
            b for b in session.plan.blocks if (b.phase, b.number) == (row["phase"], row["block"])
        )
        own = session.rows_of(block)
        late = sum(each["frames_late"] for each in self._rows)
        line = (
            f"{row['phase']} {row['block']}: {_percent(own)} correct, {_percent(main)} in all; "
            f"{late} late frames; {self._minutes_left(row):.0f} min left"
        )
        self._progress.update(self._task, completed=len(main), description=line)
        self._progress.refresh()

        if row["phase"] == "main" and len(own) == len(block.trials):
            self._tell(f"{len(main)}/{main_trials(session)} {line}")
            for text in self._screens():
                if text not in self._told:
                    self._told.add(text)
                    self._tell(text)
            # Nobody can tell Gaussian series apart, and hardly anyone very short ones.
            fair = [
                r["correct"]
                for r in main
                if r.get("noise") != "gaussian" and r.get("length", 99) >= 12 and r["response"]
            ]
            if len(fair) >= _FEWEST_FOR_CHANCE and sum(fair) <= CHANCE_UP_TO * len(fair):
                self._tell(
                    f"WARNING: {sum(fair)} of {len(fair)} correct is chance. "
                    "Is the task understood?"
                )

        answers = [
            each.get("rating") or each["response"] for each in self._rows if each["response"]
        ]
        run = next(
            (n for n, each in enumerate(reversed(answers)) if each != answers[-1]), len(answers)
        )
        if row["response"] and run % _SAME_ANSWERS == 0:
            self._tell(f"WARNING: the last {run} answers were all {answers[-1]}. Is a key stuck?")

    def closing_news(self) -> list[str]:
        """The bonus, as soon as the observer's last trial has decided it."""
        for found in bonus(self._arrow, self._earlier + self._rows) if self._arrow else ():
            if self._arrow and (result := found.pop("result")) != PENDING:
                self._tell(
                    f"Bonus: {result} "
                    f"({', '.join(f'{name}: {share:.1%}' for name, share in found.items())})"
                )
                texts = self._arrow.texts
                return list(
                    filter(None, [texts.bonus_earned if result == EARNED else texts.bonus_missed])
                )
        return []

    def _screens(self) -> list[str]:
        if not (protocol := self._arrow):
            return []
        return [
            f"Screen on {found['noise']}: {found['result']}, with {found['accuracy']:.1%} correct "
            f"where {protocol.screening.accuracy:.1%} is needed."
            for found in screens(protocol, self._rows)
            if found["result"] != PENDING
        ]

    def _minutes_left(self, row: Row) -> float:
        """The plan's time, scaled by this observer's pace once there is a minute of it."""
        now_s, left_s = time.monotonic(), self._session.typical_s_left()
        if row["phase"] != "main" or not self._paced_from:
            self._paced_from = now_s, left_s
        spent_s, done_s = now_s - self._paced_from[0], self._paced_from[1] - left_s
        return left_s * (spent_s / done_s if done_s > 60 else 1) / 60

    def _tell(self, text: str) -> None:
        self._progress.console.print(text, markup=False, highlight=False, soft_wrap=True)


def _percent(rows: list[Row]) -> str:
    answered = [row["correct"] for row in rows if row["response"]]
    return f"{sum(answered) / len(answered):.0%}" if answered else "–"
