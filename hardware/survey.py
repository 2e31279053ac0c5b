"""What calibration can find out from the screen itself."""

from hardware.frame_loop import ScreenRig
from hardware.refresh import SoftwarePacing, measure_refresh_hz
from hardware.rig import MenuRequested
from hardware.window import open_window
from records.errors import UserError
from stimuli.clips import Look, Page
from stimuli.geometry import Screen

_LOOK = Look(background=(160, 160, 160), text_colour=(0, 0, 0), font="Noto Sans")
_RULER_PAGE = Page(
    "Is this the observer's screen? If not, press Escape and give another --screen.\n\n"
    "With a ruler, measure the width and the height of this grey picture, from edge to edge, to "
    "the millimetre. Leave out the frame and any black border.\n\n"
    "Note both, then press space."
)


def survey_screen(number: int, *, with_ruler: bool) -> tuple[tuple[int, int], float | None]:
    """Its size in pixels, and its refresh rate if it gives sync."""
    with open_window(number) as window:
        refresh_hz = measure_refresh_hz(window)
        if with_ruler:
            from hardware.keyboard import open_keyboard
            from hardware.renderer import Renderer

            # A page is laid out in pixels, so the sizes that are still unknown do not matter.
            screen = Screen(window.size_px, width_cm=1, distance_cm=1, refresh_hz=30)
            display = SoftwarePacing(window, screen.refresh_hz)
            with open_keyboard(window) as keyboard:
                try:
                    ScreenRig(screen, display, Renderer(screen, _LOOK), [keyboard]).read(
                        _RULER_PAGE
                    )
                except MenuRequested:
                    raise UserError("Calibration was cancelled, and nothing was changed.") from None
        return window.size_px, refresh_hz
