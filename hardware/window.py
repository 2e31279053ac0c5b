"""The PsychoPy window. Importing this connects to the display."""

import ctypes
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pyglet
from psychopy import logging

from records.errors import UserError

pyglet.options["debug_gl"] = False  # it would check for errors after every call
logging.console.setLevel(logging.ERROR)

_LOST = "Error: The display was lost. Finished trials are saved, and the same command resumes."


class Window:
    now = staticmethod(time.perf_counter)
    wait = staticmethod(time.sleep)
    _error_handler: object

    def __init__(self, screen: int, size_px: tuple[int, int], fullscreen: bool) -> None:
        from psychopy import visual

        self.psychopy = visual.Window(
            size=size_px,
            screen=screen,
            fullscr=fullscreen,
            color="black",
            units="pix",
            allowGUI=False,
            checkTiming=False,
            autoLog=False,
            title="motionlab",
        )
        self.handle = self.psychopy.winHandle
        self.handle.set_mouse_visible(False)
        self.on_loss: Callable[[], None] = lambda: None
        if sys.platform == "linux":
            from pyglet.libs.x11 import xlib

            Window._error_handler = xlib.XIOErrorHandler(self._lost)  # it must outlive the window
            xlib.XSetIOErrorHandler(Window._error_handler)
        # Not the window's size, which on a Retina screen counts two pixels as one.
        width, height = self.psychopy.frameBufferSize
        self.size_px = int(width), int(height)

    def signal_px(self) -> tuple[int, int] | None:
        """The size of the video signal, where the system tells it."""
        if sys.platform == "linux":  # without the extension, asking prints a complaint
            from pyglet.libs.x11 import xlib

            name, unused = b"XFree86-VidModeExtension", [ctypes.c_int()] * 3
            if not xlib.XQueryExtension(self.handle.display._display, name, *unused):
                return None
        if not (mode := self.handle.screen.get_mode()):
            return None
        # macOS counts a mode in points, as it does the window.
        scale = self.size_px[0] // self.handle.width if sys.platform == "darwin" else 1
        return scale * mode.width, scale * mode.height

    def flip(self) -> float:
        self.psychopy.flip()
        return self.now()

    def _lost(self, display: object) -> int:
        """X11 ends the process after this, with status 1 and past all of Python's clean-up."""
        self.on_loss()
        print(_LOST, file=sys.stderr, flush=True)
        return 0


@contextmanager
def open_window(screen: int = 0, *, fullscreen: bool = True) -> Iterator[Window]:
    """A window that fills that screen, or else a small one to render off-screen with."""
    size_px = _resolution(screen)
    try:
        window = Window(screen, size_px if fullscreen else (64, 64), fullscreen)
    except (ImportError, RuntimeError) as error:
        raise UserError(
            f"No OpenGL window could be opened ({error}). Install the graphics driver; on Debian, "
            "the packages libgl1, libgl1-mesa-dri, libglu1-mesa and libfontconfig1."
        ) from error
    try:
        yield window
    finally:
        window.psychopy.close()


def _resolution(screen: int) -> tuple[int, int]:
    """Looks for the screen as PsychoPy does, which would take the first for an absent one."""
    if sys.platform == "linux":
        from pyglet.canvas.xlib import NoSuchDisplayException

        try:
            screens = pyglet.canvas.get_display().get_screens()
        except NoSuchDisplayException:
            raise UserError(
                "There is no display to open a window on. Run this in the desktop session of the "
                "rig's computer, with DISPLAY set."
            ) from None
        try:
            own = pyglet.canvas.Display(x_screen=screen).get_screens()
            screens = own if screen < len(own) else own[:1] * (screen + 1)
        except NoSuchDisplayException:
            pass
    else:
        screens = pyglet.canvas.get_display().get_screens()
    if screen >= len(screens):
        raise UserError(
            f"Screen {screen} is absent: this computer has {len(screens)}, numbered from 0. "
            "Connect it and switch it on, or run motionlab calibrate with the screen you mean."
        )
    return screens[screen].width, screens[screen].height
