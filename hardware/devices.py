"""What the frame loop needs of a display, of input devices and of a speaker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from stimuli.clips import Clip, Tone

Draw = Callable[[], None]


class Press(NamedTuple):
    name: str
    time_s: float  # on the display's clock
    device: str


class Flipper(Protocol):
    def now(self) -> float: ...

    def wait(self, duration_s: float) -> None: ...

    def flip(self) -> float:
        """Show what was drawn, and return the time just after the refresh."""


class Painter(Protocol):
    def prepare(self, clips: Sequence[Clip]) -> list[Draw]:
        """One call per refresh, and one for a clip that waits. Earlier ones become invalid."""


class Input(Protocol):
    def poll(self) -> list[Press]:
        """Each fresh press since the last poll, once."""

    def offer(self, clip: Clip | None) -> None:
        """This clip has just appeared and takes answers; None when that is over."""


class Speaker(Protocol):
    def play(self, tone: Tone) -> bool:
        """Start the tone without waiting for its end. False if the device failed."""
