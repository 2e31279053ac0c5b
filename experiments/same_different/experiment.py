"""The trial of "Stimuli and task"."""

from functools import partial

from configs.devices import Luminance
from configs.library import Library
from configs.same_different import SameDifferentProtocol
from experiments.experiment import Experiment, Planner, Record
from experiments.plan import Phase
from experiments.same_different.planning import (
    Trial,
    plan_session,
    practice_trial,
    read_assignments,
)
from hardware.rig import Rig
from records.columns import Row
from stimuli.answers import Answer
from stimuli.clips import Clip, DotMotion, Page, Scale, Spot, Still, Tone
from stimuli.dots import DotField
from stimuli.geometry import Screen

_ANSWERING_S = 2.5  # the paper's 720 trials took nearly an hour


class SameDifferent(Experiment[Trial]):
    protocol: SameDifferentProtocol
    trial_type = Trial

    def __init__(self, protocol: SameDifferentProtocol, luminance: Luminance | None) -> None:
        super().__init__(protocol, luminance)
        dots, scale = protocol.dots, protocol.scale
        self.field = DotField(dots.count, dots.size_deg, dots.aperture_deg, dots.speed_deg_s)
        red = self.palette.colour("fixation", protocol.fixation.colour)
        self.fixation = Spot(protocol.fixation.diameter_deg, red)
        self.palette.note(dots=dots.colour)
        self.gap = Still(self.fixation, protocol.timing.gap_s)
        self.blank = Still(self.fixation, protocol.timing.fixation_s)
        self.scale = Scale(protocol.texts.labels, scale.width_deg, scale.box_height_deg)
        dots_deg, (width_deg, height_deg) = dots.aperture_deg + dots.size_deg, self.scale.extent_deg
        self.extent_deg = max(dots_deg, width_deg), max(dots_deg, height_deg)
        if feedback := protocol.feedback:
            self.tone = Tone(feedback.beep_hz, feedback.beep_s, feedback.beep_amplitude)
            white = self.palette.colour("mark", feedback.mark.colour)
            self.mark = Still(Spot(feedback.mark.diameter_deg, white), feedback.mark_s)

    def run_trial(self, rig: Rig, trial: Trial, phase: Phase, record: Record) -> None:
        known = trial.reference_deg, trial.difference_deg
        first = self.motion(trial.first_deg, (trial.dot_seed, 1), *known)
        second = self.motion(trial.second_deg, (trial.dot_seed, 2), *known)
        shown = rig.present(
            [first, self.gap, second],
            [self.scale],
            self.scale.answers,
            triggers=["stimulus", None, "second_stimulus", "scale"],
        )

        assert shown.answer  # the scale waits
        box, boxes = int(shown.answer.name), len(self.scale.labels)
        says_same = box <= boxes / 2
        correct = says_same == (trial.first == trial.second)
        feedback = None
        if correct and self.tone:
            feedback = "beep" if rig.beep(self.tone) else "mark"
        result = {
            "response": "same" if says_same else "different",
            "correct": int(correct),
            "rating": box if boxes > 2 else None,
            "feedback": feedback,
        }
        record(shown, result)

        if feedback == "mark":
            rig.present([self.mark], triggers=["feedback"])

    def motion(self, direction_deg: float, seed: tuple[int, int], *known: float) -> DotMotion:
        colour, duration_s = self.protocol.dots.colour, self.protocol.timing.motion_s
        return DotMotion(self.field, colour, self.fixation, direction_deg, seed, duration_s, *known)

    def rehearsal(self) -> list[Clip]:
        return [self.motion(45 * turn, (0, turn)) for turn in range(10)]

    def practice_trial(self, like: Trial, seed: int) -> Trial:
        return practice_trial(like, seed)

    def read_ordering(self, library: Library) -> dict[str, list[Planner[Trial]]]:
        table = read_assignments(library.find("orderings", self.protocol.ordering), self.protocol)
        return {
            observer: [partial(plan_session, self.protocol, assigned)]
            for observer, assigned in table.items()
        }

    def read_groups(self, library: Library) -> dict[str, str]:
        table = read_assignments(library.find("orderings", self.protocol.ordering), self.protocol)
        return {observer: str(assigned) for observer, assigned in table.items()}

    def typical_s(self, trial: Trial) -> float:
        timing = self.protocol.timing
        return 2 * timing.motion_s + timing.gap_s + timing.fixation_s + _ANSWERING_S

    def instructions(self, has_sound: bool) -> list[Page]:
        texts = self.protocol.texts
        pages = [Page(text) for text in texts.instructions]
        if self.protocol.feedback:
            pages.append(Page(texts.beep, self.tone) if has_sound else Page(texts.mark))
        return pages

    def in_pixels_and_frames(self, screen: Screen) -> dict[str, float]:
        return {
            "aperture_px": screen.px(self.field.aperture_deg),
            "dot_px": screen.whole_px(self.field.dot_deg),
            "step_px": self.field.step_px(screen),
            "fixation_px": screen.px(self.fixation.diameter_deg),
            "motion_frames": screen.frames(self.protocol.timing.motion_s),
            "gap_frames": self.gap.frames(screen),
            "fixation_frames": self.blank.frames(screen),
        }

    def answer_given(self, row: Row, screen: Screen) -> Answer:
        return Answer(str(row["rating"] or (1 if row["response"] == "same" else 2)), row["rt_s"])
