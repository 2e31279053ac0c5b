"""The settings of an arrow-of-time protocol."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from configs.protocol import Protocol, Text, Texts, Trials
from configs.settings import Colour, Distance, Name, Seconds, SecondsOrZero, Seed, Settings

Centimetres = Annotated[float, Field(gt=0, le=30)]
Length = Annotated[int, Field(ge=2, le=2000)]
Exponent = Annotated[float, Field(gt=0, le=20)]


def check_exponent(noise: str, r: float | None) -> None:
    fits, wanted = {
        "bimodal": (r is not None and 0 < r < 1, "an exponent between 0 and 1"),
        "super_gaussian": (r is not None and 1 < r <= 20, "an exponent over 1, up to 20"),
        "gaussian": (r == 1, "the exponent 1"),
        "smoothed_uniform": (r is None, "no exponent"),
    }[noise]
    if not fits:
        raise ValueError(f"{noise} noise takes {wanted}, not {r}.")


class Series(Settings):
    coefficients: tuple[float, ...] = Field(min_length=1, max_length=20)
    burn_in: int = Field(ge=0, le=2000)
    noise_variance_px2: float = Field(gt=0)
    bound_px: float = Field(gt=0)
    file: Name | None

    @field_validator("coefficients")
    @classmethod
    def _stationary(cls, coefficients: tuple[float, ...]) -> tuple[float, ...]:
        if np.any(np.abs(np.roots([1, *(-c for c in coefficients)])) > 1 - 1e-9):
            raise ValueError("such a series grows without limit. Choose smaller coefficients.")
        return coefficients


class Family(Settings):
    """One kind of noise: training, any warm-up, then each exponent at each length."""

    noise: Literal["bimodal", "super_gaussian", "gaussian", "smoothed_uniform"]
    exponents: tuple[Exponent | None, ...] = Field(default=(None,), min_length=1, max_length=50)
    lengths: tuple[Length, ...] = Field(min_length=1, max_length=50)
    seeds: tuple[Seed, ...] = ()  # one per condition; they freeze the noise
    warm_up_exponents: tuple[Exponent, ...] = Field(default=(), max_length=50)

    @property
    def conditions(self) -> list[tuple[float | None, int]]:
        return [(exponent, length) for exponent in self.exponents for length in self.lengths]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for exponent in (*self.exponents, *self.warm_up_exponents):
            check_exponent(self.noise, exponent)
        if self.seeds and len(self.seeds) != len(self.conditions):
            raise ValueError(f"give one seed for each of the {len(self.conditions)} conditions.")
        return self


class Reference(Settings):
    """The apparatus that the centimetres and pixels refer to. Other rigs show the same angles."""

    distance_cm: Distance
    pixel_cm: float = Field(gt=0, le=1)


class Disk(Settings):
    diameter_cm: Centimetres
    blur_sd_cm: Centimetres
    blur_gamma: float = Field(ge=1, le=3)
    neutral: Colour
    green: Colour
    red: Colour
    stays_while_waiting: bool


class Bars(Settings):
    width_cm: Centimetres
    length_cm: Centimetres
    gap_cm: Centimetres
    colour: Colour


class Timing(Settings):
    position_s: Seconds
    wait_s: SecondsOrZero
    feedback_s: SecondsOrZero
    blank_s: Seconds


class Screening(Settings):
    """Supplement A.2.2. The analysis flags those who fall short, and deletes nothing."""

    accuracy: float = Field(default=0.675, ge=0, le=1)
    easiest_levels: int = Field(default=3, ge=1)  # of a family, pooled


class Bonus(Settings):
    """Supplement A.2.2: for more than this accuracy at each of these."""

    accuracy: float = Field(default=0.65, ge=0, le=1)
    exponents: tuple[Exponent | None, ...] = (1.41, 0.76, None)  # null is smoothed uniform


class ArrowTexts(Texts):
    advice: Text
    training: Text
    warm_up: Text
    bonus_earned: Text | None = None
    bonus_missed: Text | None = None


class ArrowProtocol(Protocol):
    series: Series
    families: tuple[Family, ...] = Field(min_length=1)
    training_trials: int = Field(ge=0, le=1000)
    warm_up_trials: Trials
    blocks_per_condition: int = Field(ge=1, le=100)
    reference: Reference
    disk: Disk
    bars: Bars
    timing: Timing
    screening: Screening = Screening()
    bonus: Bonus = Bonus()
    texts: ArrowTexts

    @property
    def main_trials(self) -> int:
        conditions = sum(len(family.conditions) for family in self.families)
        return conditions * self.blocks_per_condition * self.trials_per_block

    def positions_in(self, family: Family) -> int:
        before = self.training_trials + self.warm_up_trials * len(family.warm_up_exponents)
        per_length = len(family.exponents) * self.blocks_per_condition * self.trials_per_block
        return before * max(family.lengths) + per_length * sum(family.lengths)

    @property
    def is_frozen(self) -> bool:
        """Whether every observer sees the same series."""
        return bool(self.series.file) or all(family.seeds for family in self.families)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({family.noise for family in self.families}) < len(self.families):
            raise ValueError("families names one noise twice. Merge those entries.")
        if self.balanced_blocks and self.trials_per_block % 2:
            raise ValueError("balanced_blocks needs an even trials_per_block.")
        if self.main_trials > 10_000:
            raise ValueError(
                "that is over the limit of 10,000 trials. Use fewer or shorter blocks."
            )
        return self
