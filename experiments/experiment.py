"""What the engine needs to know about an experiment."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Generic

from pydantic import TypeAdapter

from configs.devices import Luminance
from configs.library import Library
from configs.protocol import Protocol
from experiments.palette import Palette
from experiments.plan import Phase, Plan, T
from hardware.rig import Rig, Shown
from records.columns import Row
from stimuli.answers import Answer
from stimuli.clips import Clip, Look, Page, Still, Tone
from stimuli.geometry import Screen

# A trial calls this as soon as the answer is known, so that a crash in the feedback loses nothing.
# The row holds `response`, `correct` and the experiment's own columns that the plan does not.
Record = Callable[[Shown, Row], None]

Planner = Callable[[int], Plan[T]]  # a pure function of the session's seed


class Experiment(ABC, Generic[T]):
    protocol: Protocol
    trial_type: type[T]
    blank: Still  # between trials
    extent_deg: tuple[float, float]  # the width and height that it needs of a screen
    tone: Tone | None = None  # the feedback beep, if it has one

    def __init__(self, protocol: Protocol, luminance: Luminance | None) -> None:
        self.protocol = protocol
        self.palette = Palette(luminance)
        background = self.palette.colour("background", protocol.background)
        self.look = Look(background, protocol.text_colour, protocol.font)

    @abstractmethod
    def read_ordering(self, library: Library) -> dict[str, list[Planner[T]]]:
        """For each observer of the ordering table, one planner per session."""

    @abstractmethod
    def read_groups(self, library: Library) -> dict[str, str]:
        """For each observer of the ordering table, the group that is to be kept balanced."""

    @abstractmethod
    def typical_s(self, trial: T) -> float:
        """About how long it takes, for an estimate of the time left."""

    @abstractmethod
    def run_trial(self, rig: Rig, trial: T, phase: Phase, record: Record) -> None: ...

    @abstractmethod
    def instructions(self, has_sound: bool) -> list[Page]: ...

    @abstractmethod
    def in_pixels_and_frames(self, screen: Screen) -> dict[str, float]:
        """What the protocol's degrees and seconds come to on this screen."""

    @abstractmethod
    def rehearsal(self) -> list[Clip]:
        """About five seconds of the stimulus, to try a rig with."""

    @abstractmethod
    def answer_given(self, row: Row, screen: Screen) -> Answer:
        """The answer that replays this answered row."""

    def practice_trial(self, like: T, seed: int) -> T:
        """A fresh trial of an open-ended practice stage."""
        raise NotImplementedError("this experiment plans no open-ended practice")

    @cached_property
    def plan_format(self) -> TypeAdapter[Plan[T]]:
        return TypeAdapter(Plan[self.trial_type])  # type: ignore[name-defined]
