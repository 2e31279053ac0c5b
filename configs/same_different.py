"""The settings of a same-different protocol."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from configs.protocol import Protocol, Text, Texts, Trials
from configs.settings import Colour, Degrees, Seconds, SecondsOrZero, Settings, Shade


class Dots(Settings):
    count: int = Field(ge=1, le=50_000)
    size_deg: float = Field(gt=0, le=1)
    aperture_deg: Degrees
    speed_deg_s: float = Field(gt=0, le=1000)
    colour: Colour


class Spot(Settings):
    diameter_deg: Degrees
    colour: Shade


class Timing(Settings):
    motion_s: Seconds
    gap_s: SecondsOrZero
    fixation_s: Seconds


class Scale(Settings):
    width_deg: Degrees
    box_height_deg: float = Field(gt=0, le=10)


class Feedback(Settings):
    beep_hz: float = Field(ge=50, le=10_000)
    beep_s: float = Field(ge=0.02, le=1)
    beep_amplitude: float = Field(gt=0, le=1)
    mark: Spot
    mark_s: Seconds


class PracticeStage(Settings):
    group_deg: Degrees  # the ordering table's difference_deg of those who do this stage
    difference_deg: Degrees
    simulated_trials: Trials


class SameDifferentTexts(Texts):
    labels: tuple[Text, ...]
    beep: Text
    mark: Text
    practice: Text

    @field_validator("labels")
    @classmethod
    def _half_are_same(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        if len(labels) not in (2, 4, 6, 8):
            raise ValueError('give 2, 4, 6 or 8 labels: the first half mean "same".')
        return labels


class SameDifferentProtocol(Protocol):
    blocks: int = Field(ge=1, le=100)
    practice: tuple[PracticeStage, ...]
    dots: Dots
    fixation: Spot
    timing: Timing
    scale: Scale
    feedback: Feedback | None
    texts: SameDifferentTexts

    @property
    def main_trials(self) -> int:
        return self.blocks * self.trials_per_block

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.balanced_blocks and self.trials_per_block % 4:
            raise ValueError("balanced_blocks needs a trials_per_block that 4 divides.")
        if self.dots.count * self.timing.motion_s > 50_000:  # every frame is kept in memory
            raise ValueError("dots.count times timing.motion_s is over the limit of 50,000.")
        return self
