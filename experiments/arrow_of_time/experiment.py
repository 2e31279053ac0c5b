"""The trial of supplement A.2.1."""

from functools import partial
from itertools import chain

from configs.arrow_of_time import ArrowProtocol
from configs.devices import Luminance
from configs.library import Library
from experiments.arrow_of_time.planning import Trial, plan_session
from experiments.arrow_of_time.tables import read_days, read_series
from experiments.experiment import Experiment, Planner, Record
from experiments.plan import Phase
from hardware.rig import Rig
from records.columns import Row
from stimuli.answers import COLOUR_OF_DIRECTION, Answer
from stimuli.clips import Bars, Clip, DiskPath, Page, Still, TimedClip
from stimuli.disk import BLUR_REACH_SD, Disk
from stimuli.geometry import Screen, angle_deg

_DIRECTION_OF_COLOUR = {colour: direction for direction, colour in COLOUR_OF_DIRECTION.items()}


class ArrowOfTime(Experiment[Trial]):
    protocol: ArrowProtocol
    trial_type = Trial

    def __init__(self, protocol: ArrowProtocol, luminance: Luminance | None) -> None:
        super().__init__(protocol, luminance)
        disk, bars, pixel_cm = protocol.disk, protocol.bars, protocol.reference.pixel_cm
        deg = partial(angle_deg, distance_cm=protocol.reference.distance_cm)
        span_cm = bars.gap_cm + 2 * bars.length_cm
        self.disk = Disk(
            deg(disk.diameter_cm), deg(disk.blur_sd_cm), disk.blur_gamma, deg(pixel_cm)
        )
        self.bars = Bars(deg(bars.width_cm), deg(bars.gap_cm), deg(span_cm), bars.colour)
        self.palette.note(disk=disk.neutral, green_disk=disk.green, red_disk=disk.red)
        self.blank = Still(None, protocol.timing.blank_s)
        blurred_cm = disk.diameter_cm + 2 * BLUR_REACH_SD * disk.blur_sd_cm
        path_cm = 2 * protocol.series.bound_px * pixel_cm
        self.extent_deg = deg(path_cm + blurred_cm), deg(max(span_cm, blurred_cm))

    def run_trial(self, rig: Rig, trial: Trial, phase: Phase, record: Record) -> None:
        disk, timing = self.protocol.disk, self.protocol.timing
        true_colour = disk.green if trial.direction == "forward" else disk.red
        motion = self.motion(trial)

        if phase == "training":
            shown = rig.present([motion._replace(colour=true_colour)], triggers=["stimulus"])
            record(shown, {"response": None, "correct": None, "positions_seen": trial.length})
            return

        wait: TimedClip = Still(self.bars, timing.wait_s)
        if disk.stays_while_waiting:
            wait = motion._replace(series_px=trial.series_px[-1:], position_s=timing.wait_s)
        shown = rig.present(
            answerable=[motion, wait], answers=_DIRECTION_OF_COLOUR, triggers=["stimulus"]
        )

        response = _DIRECTION_OF_COLOUR[shown.answer.name] if shown.answer else None
        correct = int(response == trial.direction) if response else None
        seen = motion.positions_shown(rig.screen, shown.frames_planned)
        record(shown, {"response": response, "correct": correct, "positions_seen": seen})

        last = [trial.series_px[seen - 1]]
        feedback = motion._replace(colour=true_colour, series_px=last, position_s=timing.feedback_s)
        rig.present([feedback], triggers=["feedback"])

    def motion(self, trial: Trial) -> DiskPath:
        return DiskPath(
            self.disk,
            self.protocol.disk.neutral,
            self.bars,
            trial.series_px,
            self.protocol.timing.position_s,
            trial.noise,
            trial.exponent,
        )

    def rehearsal(self) -> list[Clip]:
        bound_px = self.protocol.series.bound_px
        sweep_px = [bound_px * step / 10 for step in range(-10, 11)]
        return [self.motion(Trial("gaussian", 1, len(sweep_px), "forward", sweep_px))]

    def read_ordering(self, library: Library) -> dict[str, list[Planner[Trial]]]:
        protocol, file = self.protocol, self.protocol.series.file
        supplied = read_series(library.find("series", file), protocol) if file else {}
        table = read_days(library.find("orderings", protocol.ordering), protocol)
        return {
            observer: [
                partial(plan_session, protocol, day, supplied, day is days[-1]) for day in days
            ]
            for observer, days in table.items()
        }

    def read_groups(self, library: Library) -> dict[str, str]:
        """By which of the families with several levels comes first."""
        table = read_days(library.find("orderings", self.protocol.ordering), self.protocol)
        groups = {}
        for observer, days in table.items():
            first = min(chain(*days), key=lambda family: len(family.conditions) == 1)
            groups[observer] = f"{first.noise} first"
        return groups

    def typical_s(self, trial: Trial) -> float:
        timing = self.protocol.timing
        return trial.length * timing.position_s + timing.feedback_s + timing.blank_s

    def instructions(self, has_sound: bool) -> list[Page]:
        texts = self.protocol.texts
        return [Page(text) for text in (*texts.instructions, texts.advice)]

    def in_pixels_and_frames(self, screen: Screen) -> dict[str, float]:
        timing = self.protocol.timing
        return {
            "disk_diameter_px": screen.px(self.disk.diameter_deg),
            "blur_sd_px": screen.px(self.disk.blur_sd_deg),
            "px_per_series_px": screen.px(self.disk.unit_deg),
            "position_frames": screen.frames(timing.position_s),
            "wait_frames": screen.frames(timing.wait_s),
            "feedback_frames": screen.frames(timing.feedback_s),
            "blank_frames": screen.frames(timing.blank_s),
        }

    def answer_given(self, row: Row, screen: Screen) -> Answer:
        # By frame, not by rt_s: over 25 s a real display drifts from its stated rate.
        rt_s = (row["frames_planned"] - 0.5) / screen.refresh_hz
        return Answer(COLOUR_OF_DIRECTION[row["response"]], rt_s)
