"""A rig that draws with the real renderer, off-screen, and keeps every refresh."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PIL import Image

from hardware.film import Film
from hardware.frame_loop import ScreenRig
from hardware.interfaces import Draw, Painter
from hardware.window import open_window
from stimuli.answers import Answer
from stimuli.clips import Clip, Look, Tone
from stimuli.geometry import Screen


class _Recorder:
    """Display, painter and speaker in one. Its clock advances one refresh per flip."""

    def __init__(
        self, screen: Screen, painter: Painter, grab: Callable[[], Image.Image], film: Film
    ) -> None:
        self._period_s = 1 / screen.refresh_hz
        self._painter, self._grab, self._film = painter, grab, film
        self.top_row = painter.top_row
        self._flips = 0
        self._wanted: Draw | None = None
        self._filmed: Draw | None = None

    def prepare(self, clips: Sequence[Clip]) -> list[Draw]:
        return [partial(setattr, self, "_wanted", draw) for draw in self._painter.prepare(clips)]

    def now(self) -> float:
        return (self._flips + 0.5) * self._period_s

    def wait(self, duration_s: float) -> None:
        """Only flips take time."""

    def flip(self) -> float:
        assert self._wanted
        if self._wanted is self._filmed:
            self._film.repeat()
        else:
            self._wanted()
            self._film.add(self._grab())
            self._filmed = self._wanted
        self._flips += 1
        return self._flips * self._period_s

    def play(self, tone: Tone) -> bool:
        return True


@contextmanager
def open_recorder(
    screen: Screen, look: Look, answer: Answer | None, film: Film, *, has_sound: bool
) -> Iterator[ScreenRig]:
    with open_window(fullscreen=False):
        from pyglet import gl

        from hardware.renderer import Renderer

        # A buffer of the session's own size, which may exceed this computer's screen
        framebuffer, storage = gl.GLuint(), gl.GLuint()
        gl.glGenFramebuffers(1, framebuffer)
        gl.glGenRenderbuffers(1, storage)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, storage)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_RGBA8, *screen.size_px)
        gl.glFramebufferRenderbuffer(
            gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_RENDERBUFFER, storage
        )
        gl.glViewport(0, 0, *screen.size_px)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        pixels = (gl.GLubyte * (4 * screen.size_px[0] * screen.size_px[1]))()

        def grab() -> Image.Image:
            gl.glReadPixels(0, 0, *screen.size_px, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            return Image.frombytes("RGB", screen.size_px, pixels, "raw", "RGBX", 0, -1)

        recorder = _Recorder(screen, Renderer(screen, look), grab, film)
        speaker = recorder if has_sound else None
        yield ScreenRig(screen, recorder, recorder, (), speaker, lambda clips: answer)
