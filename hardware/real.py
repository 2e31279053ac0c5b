"""Opens a real rig: window, keyboard, mouse and speaker, or a refusal."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from configs.rig import RigSettings
from hardware.frame_loop import ScreenRig
from hardware.refresh import SoftwarePacing, measure_refresh_hz
from hardware.rig import stated_screen
from hardware.speaker import open_speaker
from hardware.suitability import assumed_screen, require_refresh, require_resolution
from hardware.window import open_window
from stimuli.answers import Model
from stimuli.clips import Look


@contextmanager
def open_rig(
    settings: RigSettings,
    protocol: str,
    look: Look,
    extent_deg: tuple[float, float],
    *,
    wants_sound: bool = False,
    model: Model | None = None,
) -> Iterator[ScreenRig]:
    with ExitStack() as stack:
        window = stack.enter_context(open_window(settings.screen))
        # These need OpenGL, and only a window's failure to open says so clearly.
        from hardware.keyboard import open_keyboard
        from hardware.mouse import Mouse
        from hardware.renderer import Renderer

        require_resolution(settings, window.size_px)
        measured_hz = measure_refresh_hz(window)
        if settings.assumed:
            screen = assumed_screen(settings, protocol, extent_deg, window.size_px, measured_hz)
        else:
            require_refresh(settings, measured_hz)
            screen = stated_screen(settings, protocol)

        display = window if measured_hz else SoftwarePacing(window, screen.refresh_hz)
        inputs = stack.enter_context(open_keyboard(window)), Mouse(window, screen)
        speaker = stack.enter_context(open_speaker()) if wants_sound and settings.sound else None
        rig = ScreenRig(screen, display, Renderer(screen, look), inputs, speaker, model)
        rig.found = {
            "measured_refresh_hz": measured_hz and round(measured_hz, 3),
            "pacing": "display" if measured_hz else "software",
            "graphics": window.handle.context.get_info().get_renderer(),
            "sound_device": speaker.name if speaker else None,
            "gamma_table": "unchanged",
            "luminance": "nominal",
        }
        gc.freeze()  # collections between trials then pass over all that was imported
        stack.callback(gc.unfreeze)
        yield rig
