"""What a trial asks a rig to show: descriptions in degrees and seconds, cheap to make."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stimuli.disk import Disk
from stimuli.dots import DotField
from stimuli.geometry import Screen

Colour = tuple[int, int, int]  # code values, 0 to 255


class Look(NamedTuple):
    """What holds for a whole session."""

    background: Colour
    text_colour: Colour
    font: str


PLAIN_LOOK = Look((160, 160, 160), (0, 0, 0), "Noto Sans")  # for checks and calibration


@dataclass(frozen=True)
class Bars:
    """One vertical bar above the centre and one below."""

    width_deg: float
    gap_deg: float  # between their inner ends
    span_deg: float  # between their outer ends
    colour: Colour


@dataclass(frozen=True)
class Spot:
    """A sharp disk at the centre."""

    diameter_deg: float
    colour: Colour


class Tone(NamedTuple):
    frequency_hz: float
    duration_s: float
    amplitude: float


class Still(NamedTuple):
    marker: Bars | Spot | None
    duration_s: float

    def frames(self, screen: Screen) -> int:
        return screen.frames(self.duration_s)


class DiskPath(NamedTuple):
    """The disk at one horizontal position after another."""

    disk: Disk
    colour: Colour
    bars: Bars
    series_px: Sequence[float]
    position_s: float
    # An observer knows the kind of noise from training and feedback, so a model may too.
    noise: str
    exponent: float | None

    def frames(self, screen: Screen) -> int:
        return len(self.series_px) * screen.frames(self.position_s)

    def positions_shown(self, screen: Screen, frames: int) -> int:
        """How many positions have appeared in the first so many frames."""
        return min(len(self.series_px), (frames - 1) // screen.frames(self.position_s) + 1)


class DotMotion(NamedTuple):
    field: DotField
    colour: Colour
    fixation: Spot
    direction_deg: float
    seed: tuple[int, ...]
    duration_s: float
    # An observer knows the two possible directions from practice, so a model may too.
    reference_deg: float = 0
    difference_deg: float = 0

    def frames(self, screen: Screen) -> int:
        return screen.frames(self.duration_s)


@dataclass(frozen=True)
class Scale:
    """A row of labelled boxes just below the centre, shown until one is chosen."""

    labels: tuple[str, ...]
    width_deg: float  # of the whole row
    box_height_deg: float

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(str(number + 1) for number in range(len(self.labels)))

    @property
    def extent_deg(self) -> tuple[float, float]:
        return self.width_deg, 4 * self.box_height_deg

    def boxes_px(self, screen: Screen) -> list[tuple[float, float, float, float]]:
        """Left, bottom, right and top of each box, from the screen's centre."""
        pitch, height = screen.px(self.width_deg) / len(self.labels), screen.px(self.box_height_deg)
        lefts = [(number - len(self.labels) / 2) * pitch for number in range(len(self.labels))]
        return [(x + 0.04 * pitch, -2 * height, x + 0.96 * pitch, -height) for x in lefts]


class Page(NamedTuple):
    """Text, shown until a key is pressed. A tone, if any, sounds as it opens."""

    text: str
    tone: Tone | None = None
    patch: Spot | None = None  # at the centre, with the text at the foot of the screen


TimedClip = Still | DiskPath | DotMotion
Clip = TimedClip | Scale | Page


def timed_frames(clips: Sequence[Clip], screen: Screen) -> int:
    """The refreshes of these clips, leaving out one that waits for an answer."""
    return sum([clip.frames(screen) for clip in clips if not isinstance(clip, (Scale, Page))])
