"""What the frame loop needs of a display, of input devices and of a speaker."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from hardware.worker import Worker
from stimuli.clips import Clip, Tone

Draw = Callable[[], None]

HOST_CLOCK = "computer"


class Press(NamedTuple):
    name: str
    time_s: float  # on the display's clock
    device: str
    clock: str = HOST_CLOCK  # what measured its distance from the onset


class Push(NamedTuple):
    """A press of a box's button, before the rig file gives it a meaning."""

    button: int
    time_s: float
    clock: str


def take_all(pushes: deque[Push]) -> list[Push]:
    """Safe while another thread appends."""
    return [pushes.popleft() for _ in range(len(pushes))]


class Flipper(Protocol):
    def now(self) -> float: ...

    def wait(self, duration_s: float) -> None: ...

    def flip(self) -> float:
        """Show what was drawn, and return the time just after the refresh."""


class Painter(Protocol):
    def prepare(self, clips: Sequence[Clip]) -> list[Draw]:
        """One call per refresh, and one for a clip that waits. Earlier ones become invalid."""

    def top_row(self, x_px: int, colours: Sequence[Sequence[int]]) -> Draw:
        """Paints these pixels along the top edge, from `x_px` on. It stays valid."""


class Input(Protocol):
    def poll(self) -> list[Press]:
        """Each fresh press since the last poll, once."""

    def offer(self, clip: Clip | None) -> None:
        """This clip has just appeared and takes answers; None when that is over."""


class Box(Protocol):
    worker: Worker

    def poll(self, listening: bool) -> list[Push]:
        """What has been read since the last poll. It never waits."""

    def start_timer(self) -> None:
        """Answers are taken from now on."""

    def catch_up(self) -> Future[None]:
        """Done once every press up to now has been read."""

    def close(self) -> None: ...


class Speaker(Protocol):
    def play(self, tone: Tone) -> bool:
        """Start the tone without waiting for its end. False if the device failed."""
