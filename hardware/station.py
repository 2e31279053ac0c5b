"""An open window with its keyboard, speaker and devices, checked as each is opened."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from configs.protocol import Protocol
from configs.rig import RigSettings
from hardware.findings import Finding, required
from hardware.frame_loop import ScreenRig
from hardware.interfaces import Flipper, Input
from hardware.peripherals import Peripherals
from hardware.refresh import SoftwarePacing, measure_refresh
from hardware.speaker import Speaker
from hardware.suitability import (
    assumed_screen,
    refresh_findings,
    refresh_matches,
    screen_findings,
)
from hardware.vpixx.checks import video_findings
from hardware.window import Window, open_window
from stimuli.answers import Model
from stimuli.clips import PLAIN_LOOK, Look
from stimuli.geometry import Screen

Report = Callable[[Finding], None]


class Station:
    """Get one from `open_station`. Each finding goes to `report`, which may raise to stop."""

    def __init__(
        self, window: Window, settings: RigSettings, peripherals: Peripherals, report: Report
    ) -> None:
        self.window, self.settings, self.peripherals = window, settings, peripherals
        self.keyboards: list[Input] = []
        for finding in screen_findings(settings, window.size_px, window.signal_px()):
            report(finding)
        self.refresh = refresh = measure_refresh(window)
        for finding in refresh_findings(settings, refresh):
            report(finding)
        self.refresh_hz = settings.refresh_hz
        if refresh and (settings.assumed or not refresh_matches(settings, refresh.hz)):
            self.refresh_hz = round(refresh.hz, 2)
        self.display: Flipper = window if refresh else SoftwarePacing(window, self.refresh_hz)

    def screen(self, protocol: str = "", extent_deg: tuple[float, float] = (1, 1)) -> Screen:
        settings = self.settings
        distance_cm = settings.distance_for(protocol)
        screen = Screen(self.window.size_px, settings.width_cm, distance_cm, self.refresh_hz)
        return assumed_screen(screen, extent_deg) if settings.assumed else screen

    def font_finding(self, protocol: Protocol) -> Finding:
        from hardware.text import require_glyphs

        labels = self.settings.buttons.labels.values() if self.settings.buttons else ()
        glyphs = partial(require_glyphs, protocol.font, protocol.texts.characters().union(*labels))
        return required(f"font, {protocol.name}", f"{protocol.font} has every character", glyphs)

    @contextmanager
    def rig(
        self,
        screen: Screen,
        look: Look,
        speaker: Speaker | None = None,
        model: Model | None = None,
        display: Flipper | None = None,
    ) -> Iterator[ScreenRig]:
        from hardware.mouse import Mouse
        from hardware.renderer import Renderer

        display, renderer = display or self.display, Renderer(screen, look)
        inputs = [*self.keyboards, Mouse(self.window, screen)]
        with self.peripherals.showing(display, renderer, look.background, screen.refresh_hz):
            rig = ScreenRig(screen, display, renderer, inputs, speaker, model, self.peripherals)
            rig.found = {
                "measured_refresh_hz": self.refresh and round(self.refresh.hz, 3),
                "pacing": "display" if self.refresh else "software",
                "graphics": self.window.handle.context.get_info().get_renderer(),
                "sound_device": speaker.name if speaker else None,
                "gamma_table": "unchanged",
                "devices": self.peripherals.open.found,
                "fallbacks": self.peripherals.missing,
            }
            gc.freeze()  # collections between trials then pass over all that was imported
            try:
                yield rig
            finally:
                gc.unfreeze()


@contextmanager
def open_station(
    settings: RigSettings, peripherals: Peripherals, report: Report
) -> Iterator[Station]:
    with ExitStack() as stack:
        window = stack.enter_context(open_window(settings.screen))
        window.on_loss = peripherals.close
        # These need OpenGL, and only a window's failure to open says so clearly.
        from hardware.keyboard import open_keyboard
        from hardware.renderer import Renderer

        station = Station(window, settings, peripherals, report)
        report(
            required(
                "keyboard backend",
                "Psychtoolbox's queue",
                lambda: station.keyboards.append(stack.enter_context(open_keyboard(window))),
            )
        )
        if (monitor := peripherals.open.monitor) and monitor.has_registers:
            painter = Renderer(station.screen(), PLAIN_LOOK._replace(background=(0, 0, 0)))
            for finding in video_findings(monitor, settings, window.size_px, window, painter):
                report(finding)
        yield station
