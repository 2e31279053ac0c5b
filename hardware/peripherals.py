"""A rig's button box and triggers as the frame loop uses them, until one is lost."""

from collections.abc import Collection, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from functools import partial

from configs.rig import RigSettings
from hardware.connections import Connections
from hardware.interfaces import Draw, Flipper, Painter, Press
from hardware.pixel_mode import TriggerPixel
from hardware.rig import CONTINUE, TURN_PAGE, DeviceLost, Event
from hardware.vpixx.buttons import BoxError, ResponsePixx
from hardware.worker import PATIENCE_S, DeviceError
from stimuli.answers import GREEN, RED
from stimuli.clips import Clip, Colour


def button_press(number: int) -> str:
    """What a press of that button is called, besides any answers that the rig file gives it."""
    return f"button {number}"


class Peripherals:
    """Without settings, or without devices in them, it only flips."""

    def __init__(self, settings: RigSettings | None = None) -> None:
        self._settings = settings
        self._pixel: TriggerPixel | None = None
        self._attach: Draw = lambda: None
        self._listening = False
        self._connect()

    def _connect(self) -> None:
        self.open = Connections(self._settings)
        self._lost: set[str] = set()
        self._silent = False
        self._buttons = self._settings.buttons if self._settings and self.open.box else None
        self._answers = self._buttons.answers_by_number if self._buttons else {}
        self._has_responsepixx = isinstance(self.open.box, ResponsePixx)
        triggers = self.open.triggers
        self._triggers_by = triggers and triggers.device
        self._codes: dict[str | None, int] = dict(triggers.codes) if triggers else {}

    @property
    def missing(self) -> list[str]:
        return list(self.open.missing.values())

    @property
    def labels(self) -> dict[str, str]:
        """What instructions call the buttons that answer green and red."""
        if not (buttons := self._buttons):
            return {}
        named = {}
        for number, answers in self._answers.items():
            for answer in {GREEN, RED}.intersection(answers):
                name = buttons.button_name(number)
                named[answer] = f"{(answer if name.isdigit() else name).upper()} button"
        return named | {answer: text for answer, text in buttons.labels.items() if answer in named}

    def go_without_missing(self) -> None:
        """From now on they are not looked for."""
        self._settings = self._settings and self._settings.without(self.open.missing)

    def reconnect(self, *, without_lost: bool) -> list[str]:
        if without_lost and self._settings:
            self._settings = self._settings.without(self._lost)
        self.close()
        self._connect()
        self._lost = set(self.open.missing)
        try:
            self._attach()
        except DeviceError as error:
            self._lost.add("vpixx")
            return [str(error)]
        return self.missing

    def close(self) -> None:
        self.open.close()

    @contextmanager
    def showing(
        self, display: Flipper, painter: Painter, background: Colour, refresh_hz: float
    ) -> Iterator[None]:
        """Pixel Mode is on only while we paint its pixel; a desktop would send triggers."""
        self._attach = partial(self._attach_to, display, painter, background, refresh_hz)
        try:
            self._attach()
            yield
        finally:
            if self._pixel and self.open.monitor and "vpixx" not in self._lost:
                with suppress(DeviceError):
                    self.open.monitor.set_pixel_mode(False)
            self._pixel = None

    def flip(self, display: Flipper, event: Event | None = None, *, timed: bool = False) -> float:
        """Flip, with the trigger for this onset. If `timed`, response times run from it."""
        if self._pixel:
            self.send(event)
            self._pixel.paint()
            event = None
        if not (event or timed) or self._lost:
            return display.flip()
        code = self._codes.get(event, 0) if self._triggers_by == "digital-out" else 0
        timed = timed and self._has_responsepixx
        if self.open.sync and (code or timed):
            flipped_s = self.open.sync.flip(code, timed)
        else:
            flipped_s = display.flip()
        if self.open.trigger_box:
            self.send(event)
        return flipped_s

    def send(self, event: Event | None) -> None:
        """A trigger now, or in Pixel Mode with the next frame."""
        sender = self._pixel or self.open.trigger_box or self.open.sync
        if sender and (code := self._codes.get(event)):
            sender.send(code)

    def offer(self, clip: Clip | None) -> None:
        self._listening = clip is not None
        if self.open.box and self._listening:
            self.open.box.start_timer()

    def poll(self) -> list[Press]:
        if self._lost:
            return []
        for key, worker in self.open.workers.items():
            try:
                worker.check()
            except DeviceError as error:
                self._lost.add("buttons" if isinstance(error, BoxError) else key)
                raise DeviceLost(str(error)) from None
        if not (
            self.open.box and self._buttons and (pushes := self.open.box.poll(self._listening))
        ):
            return []
        self._silent = False
        return [
            Press(TURN_PAGE if name == CONTINUE else name, time_s, self._buttons.device, clock)
            for button, time_s, clock in pushes
            for name in (button_press(button), *self._answers.get(button, ()))
        ]

    def catch_up(self) -> bool:
        """Wait until the box has reported every press so far. False if there is none."""
        if not self.open.box or self._lost:
            return False
        self._listening = False
        wait([self.open.box.catch_up()], timeout=1.1 * PATIENCE_S)
        return True

    def rest(self) -> None:
        """A blank has begun, in which a round trip disturbs nothing."""
        if self._lost:
            return
        if self.open.box:
            self.open.box.catch_up()
        if self.open.monitor and self.open.sync and not self._has_responsepixx:
            self.open.monitor.worker.submit(self.open.monitor.update)

    def note_outcome(self, answers: Collection[str], *, answered: bool) -> None:
        """A cable pulled at the box itself raises no error. It shows only as silence."""
        if not any(answer in answers for given in self._answers.values() for answer in given):
            return
        if not answered and self._silent:
            self._lost.add("buttons")
            raise DeviceLost(
                "No button was pressed for two trials. Check that the box is plugged in, and that "
                "the observer is ready."
            )
        self._silent = not answered

    def _attach_to(
        self, display: Flipper, painter: Painter, background: Colour, refresh_hz: float
    ) -> None:
        triggers, sync, self._pixel = self.open.triggers, self.open.sync, None
        if sync and (self._triggers_by == "digital-out" or self._has_responsepixx):
            sync.attach(display, painter, background)
            sync.try_pixel_sync()
            self.open.found["vpixx"]["sync"] = "pixel" if sync.by_pixel else "video"
        if triggers and triggers.device == "pixel-mode":
            self._pixel = TriggerPixel(triggers, painter, refresh_hz)
            for _ in range(2):
                self.flip(display)
            if self.open.monitor:
                self.open.monitor.set_pixel_mode(True)
