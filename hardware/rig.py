"""What a trial can ask of a rig, and what it gets back."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol

from configs.rig import RigSettings
from records.errors import UserError
from stimuli.answers import GREEN, RED, Answer
from stimuli.clips import Clip, Page, Still, Tone
from stimuli.geometry import Screen

# What the keys outside trials mean
CONTINUE = "continue"
TURN_PAGE = "turn page"  # a box's continue: the observer must not close the experimenter's menu
MENU = "menu"
END_PRACTICE = "end practice"
FALL_BACK = "fall back"
STOP = "stop"

KEY_LABELS = {GREEN: "UP arrow", RED: "DOWN arrow"}
MODEL_DEVICE = "model"

# The onsets that a trigger can mark, as the rig file names them
Event = Literal["stimulus", "second_stimulus", "scale", "response", "feedback"]


class MenuRequested(Exception):  # noqa: N818
    """The experimenter pressed Escape, and the presentation was broken off."""


class DeviceLost(MenuRequested):
    """A device failed, and the presentation was broken off. The message says which."""


class Shown(NamedTuple):
    onset: datetime
    answer: Answer | None
    device: str | None
    frames_planned: int  # up to the end of the timed clips, or up to an earlier press
    frames_late: int
    overrun_s: float  # of the rest before it
    rt_clock: str | None = None


class Rig(Protocol):
    screen: Screen
    has_sound: bool
    found: dict[str, Any]  # what opening it found, for the sidecar

    @property
    def labels(self) -> dict[str, str]:
        """What instructions call the keys or buttons that answer green and red."""

    def present(
        self,
        watched: Sequence[Clip] = (),
        answerable: Sequence[Clip] = (),
        answers: Collection[str] = (),
        *,
        triggers: Sequence[Event | None] = (),
    ) -> Shown:
        """Show `watched`, then `answerable` until one of the answers is given or it ends.

        `triggers` names the onset of each clip in turn.
        """

    def rest(self, blank: Still) -> None:
        """Start a blank, unless one is running, and return. The next clip waits for its end."""

    def beep(self, tone: Tone) -> bool:
        """Start the feedback tone. False if there is no sound."""

    def read(self, page: Page) -> None:
        """Show a page until the observer goes on."""

    def choose(self, page: Page, answers: Collection[str]) -> str:
        """Show a page until a person answers, even while a model is the observer."""

    def reconnect(self, *, without_lost: bool) -> list[str]:
        """Open the devices again after a loss, and say what is still missing."""


def stated_screen(settings: RigSettings, protocol: str) -> Screen:
    """The screen that a measured rig's file describes."""
    if not settings.size_px:
        raise UserError(f"Rig {settings.name} states no size_px. Name a measured rig instead.")
    distance_cm = settings.distance_for(protocol)
    return Screen(settings.size_px, settings.width_cm, distance_cm, settings.refresh_hz)
