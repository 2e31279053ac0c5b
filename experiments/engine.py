"""Runs a plan on a rig, from wherever the log left off, and yields each saved row."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from statistics import fmean
from typing import Generic

from configs.rig import RigSettings
from experiments.experiment import Experiment
from experiments.pauses import escape_menu, recover
from experiments.plan import Block, Plan, T, fill
from hardware.rig import DeviceLost, MenuRequested, Rig, Shown
from records.columns import Row
from records.names import Kind
from records.session_log import SessionLog
from records.sidecar import Sitting, timestamp
from stimuli.clips import Page
from stimuli.seeds import derive_seed


class Session(Generic[T]):
    def __init__(self, experiment: Experiment[T], plan: Plan[T], log: SessionLog) -> None:
        self.experiment, self.plan, self.log = experiment, plan, log
        self._identity = log.name._asdict()
        self._done: dict[tuple[str, int], list[Row]] = {
            (block.phase, block.number): [] for block in plan.blocks
        }
        for row in log.rows:
            self._done[row["phase"], row["block"]].append(row)
        self._repeated = False

    def run(
        self,
        rig: Rig,
        settings: RigSettings,
        operator: str,
        news: Callable[[], Sequence[str]] = tuple,
    ) -> Generator[Row, None, None]:
        """Rows are yielded during the blank after their trial. Close the generator to stop.

        `news` gives any pages that depend on the results, which come before the closing ones.
        """
        sitting = Sitting(
            first_trial=len(self.log.rows) + 1,
            operator=operator,
            rig=settings.model_dump(mode="json"),
            screen=asdict(rig.screen),
            found=self.experiment.palette.found | rig.found,
            stimulus=self.experiment.in_pixels_and_frames(rig.screen),
        )
        with self.log.sitting(sitting):
            self._repeated = self.log.resumed
            if self.log.rows:
                self._read(rig, Page(self.experiment.protocol.texts.resume))
            self._instruct(rig)
            for block in self.plan.blocks:
                if not self._is_over(block):
                    yield from self._run_block(rig, block)
            self.log.finish()
            for text in (*news(), *self.plan.closing_pages):
                self._read(rig, Page(text))

    def typical_s_left(self) -> float:
        """For the planned trials still to come. Open-ended practice is not counted."""
        blocks = [block for block in self.plan.blocks if block.simulated_trials is None]
        trials = [trial for block in blocks for trial in block.trials[len(self.rows_of(block)) :]]
        return sum(map(self.experiment.typical_s, trials))

    def rows_of(self, block: Block[T]) -> list[Row]:
        return self._done[block.phase, block.number]

    def _run_block(self, rig: Rig, block: Block[T]) -> Iterator[Row]:
        if block.page_before:
            self._read(rig, Page(block.page_before), block)
        done = self.rows_of(block)
        while not self._is_over(block):
            before, pause = len(done), None
            trial = self._trial(block, len(done))
            rig.rest(self.experiment.blank)
            try:
                self.experiment.run_trial(
                    rig, trial, block.phase, partial(self._record, block, trial)
                )
            except MenuRequested as request:
                pause = request
            rig.rest(self.experiment.blank)
            if saved := len(done) > before:
                self.log.sync()
                if block is self.plan.blocks[-1] and self._is_over(block):
                    self.log.finish()
                yield done[-1]
            if pause:
                self._pause(rig, pause, block)
                self._repeated |= not saved and not self._is_over(block)
        if block.page_after:
            self._read(rig, Page(fill(block.page_after, **_performance(done))))

    def _is_over(self, block: Block[T]) -> bool:
        done = len(self.rows_of(block))
        if block.simulated_trials is None:
            return done >= len(block.trials)
        if self.log.name.kind is Kind.SIMULATED and done >= block.simulated_trials:
            return True
        return block.number in self.log.sidecar.practice_ended

    def _trial(self, block: Block[T], index: int) -> T:
        if block.simulated_trials is None:
            return block.trials[index]
        seed = derive_seed(self.log.sidecar.seed, "practice", block.number, index)
        return self.experiment.practice_trial(block.trials[0], seed)

    def _record(self, block: Block[T], trial: T, shown: Shown, result: Row) -> None:
        unanswered = "watched" if block.phase == "training" else "timeout"
        row = {
            **self._identity,
            "trial": len(self.log.rows) + 1,
            "phase": block.phase,
            "block": block.number,
            "outcome": "answered" if shown.answer else unanswered,
            "rt_s": round(shown.answer.rt_s, 6) if shown.answer else None,
            "response_device": shown.device,
            "started_at": timestamp(shown.onset),
            "frames_planned": shown.frames_planned,
            "frames_late": shown.frames_late,
            "repeated": int(self._repeated),
            "overrun_s": round(shown.overrun_s, 6),
            "rt_clock": shown.rt_clock,
            **vars(trial),
            **result,
        }
        self.log.append(row)
        self.rows_of(block).append(row)
        self._repeated = False

    def _instruct(self, rig: Rig) -> None:
        for page in self.experiment.instructions(rig.has_sound):
            self._read(rig, page)

    def _read(self, rig: Rig, page: Page, block: Block[T] | None = None) -> None:
        while not (block and self._is_over(block)):
            try:
                return rig.read(page._replace(text=fill(page.text, **rig.labels)))
            except MenuRequested as request:
                self._pause(rig, request, block)
        return None

    def _pause(self, rig: Rig, request: MenuRequested, block: Block[T] | None) -> None:
        try:
            if isinstance(request, DeviceLost):
                self.log.note_pause(str(request))
                if given_up := recover(rig, str(request)):
                    self.log.note_fallback(given_up)
                    self._instruct(rig)  # they now name other keys
            elif block and block.simulated_trials and not self._is_over(block):
                rows = self.rows_of(block)
                so_far = f"trials: {len(rows)}, correct: {_performance(rows)['accuracy']}"
                if escape_menu(rig, practice=so_far):
                    self.log.end_practice(block.number)
            else:
                escape_menu(rig)
        except DeviceLost as lost:
            self._pause(rig, lost, block)


def _performance(rows: Sequence[Row]) -> dict[str, object]:
    """Timeouts count towards neither accuracy nor time."""
    answered = [row for row in rows if row["outcome"] == "answered"]
    return {
        "accuracy": f"{fmean(row['correct'] for row in answered):.0%}" if answered else "–",
        "response_time": f"{fmean(row['rt_s'] for row in answered):.1f} s" if answered else "–",
        "timeouts": len(rows) - len(answered),
    }
