"""Onsets on the VIEWPixx's clock, and digital-out triggers that rise with them."""

import ctypes
import inspect
import math
import time
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from hardware.interfaces import Flipper, Painter
from hardware.refresh import EARLY_RETURN
from hardware.vpixx.monitor import Viewpixx
from stimuli.clips import Colour

PIXEL_SYNC, VIDEO_SYNC = "pixel_sync", "video_sync"

_TIMEOUT_FRAMES = 12
_PATTERN_AT_PX = 8  # clear of Pixel Mode's corner
# A few code values off the background: too faint to see, and in no stimulus or text.
_PATTERN = (1, 3, 2, 3, 1, 0, 0, 2, 3, 2, 0, 1, 3, 2, 1, 1, 0, 3, 0, 3, 1, 2, 1, 3)


class Onset(NamedTuple):
    device_s: float
    flipped_s: float
    sync: str


class Sync:
    """`onset` belongs to the worker, and is None unless the last timed onset was stamped."""

    def __init__(self, monitor: Viewpixx, by_pixel: bool, pulse_s: float) -> None:
        self._monitor, self._worker, self._dpx = monitor, monitor.worker, monitor.dpx
        self._pulse_s = pulse_s
        self.by_pixel = by_pixel
        self.onset: Onset | None = None
        self._flipped: Future[float] = Future()

    def attach(self, display: Flipper, painter: Painter, background: Colour) -> None:
        self._pattern = [
            code + step if code < 128 else code - step
            for code, step in zip(background * 8, _PATTERN, strict=True)
        ]
        pixels = [self._pattern[start : start + 3] for start in range(0, len(_PATTERN), 3)]
        self._draw_pattern = painter.top_row(_PATTERN_AT_PX, pixels)
        self._display = display

    def try_pixel_sync(self) -> None:
        """Dithering or a gamma table defeats it, and so does the pypixxlib of 2017."""
        for _ in range(2):
            self._display.flip()
            self.flip(0, timed=False)
            self._worker.call(self._monitor.require_success)

    def flip(self, code: int, timed: bool) -> float:
        """Flip, with this trigger code if any. The device is told beforehand, and waits for it."""
        self._flipped = Future()
        flipped, by_pixel = self._flipped, self.by_pixel
        self._worker.submit(partial(self._follow, flipped, by_pixel, code, timed))
        try:
            if by_pixel:
                self._draw_pattern()
            flipped.set_result(self._display.flip())
        finally:
            self.abandon_flip()
        return flipped.result()

    def abandon_flip(self) -> None:
        """Frees the worker, if it waits for a flip that will never return."""
        self._flipped.cancel()

    def send(self, code: int) -> None:
        """A trigger that belongs to no frame."""
        self._worker.submit(partial(self._pulse, code))

    def _follow(self, flipped: Future[float], by_pixel: bool, code: int, timed: bool) -> None:
        dpx, self.onset = self._dpx, None
        in_time = not flipped.done()
        if in_time:
            dpx.DPxSetDoutValue(code, code)
            dpx.DPxSetMarker()
            by_pixel = by_pixel and self._write_at_pattern()
            if not by_pixel:
                dpx.DPxWriteRegCacheAfterVideoSync()
            armed_s = time.perf_counter()
            flipped_s = flipped.result()  # any call before the flip could undo the waiting write
            in_time = armed_s < flipped_s
            self._monitor.update()
            self._fall_later(code)
            if by_pixel and dpx.DPxIsPsyncTimeout():  # the write was made all the same, late
                if in_time:  # so the pattern does not arrive as it was drawn
                    self.by_pixel = False
                in_time = False
        elif code:
            self._pulse(code)

        if timed and by_pixel and in_time:
            self.onset = Onset(dpx.DPxGetMarker(), flipped_s, PIXEL_SYNC)
        elif timed:
            if not in_time:
                dpx.DPxSetMarker()
                dpx.DPxUpdateRegCacheAfterVideoSync()
                self._monitor.require_success()
            self.onset = self._refresh_of(flipped.result(), dpx.DPxGetMarker())

    def _write_at_pattern(self) -> bool:
        write, pattern = self._dpx.DPxWriteRegCacheAfterPixelSync, self._pattern
        try:
            if "nPixels" in inspect.signature(write).parameters:  # as in 2017
                write(len(pattern) // 3, bytes(pattern), _TIMEOUT_FRAMES)
            else:
                write(pattern, _TIMEOUT_FRAMES)
        except (TypeError, ValueError, ctypes.ArgumentError):
            self.by_pixel = False
        return self.by_pixel

    def _refresh_of(self, flipped_s: float, marker_s: float) -> Onset | None:
        """Video sync marks a refresh even if the frame missed it, so count on to the flip's own."""
        dpx, clock = self._dpx, self._monitor.clock
        period_s = dpx.DPxGetVidVPeriod() * 1e-9
        for _ in range(3):
            if clock.error_s > period_s / 10:  # reads were slow; a write brackets more tightly
                dpx.DPxSetMarker()
                before_s = time.perf_counter()
                dpx.DPxWriteRegCache()
                after_s = time.perf_counter()
                self._monitor.update()
                clock.note(before_s, dpx.DPxGetMarker(), after_s)
        if clock.error_s > EARLY_RETURN * period_s:
            return None
        refreshes = math.floor((flipped_s - clock.host_s(marker_s)) / period_s + EARLY_RETURN)
        return Onset(marker_s + refreshes * period_s, flipped_s, VIDEO_SYNC)

    def _pulse(self, code: int) -> None:
        self._write(code, code)
        self._fall_later(code)

    def _fall_later(self, code: int) -> None:
        if code:
            self._worker.later(self._pulse_s, partial(self._write, 0, code))

    def _write(self, value: int, lines: int) -> None:
        self._dpx.DPxSetDoutValue(value, lines)
        self._dpx.DPxWriteRegCache()
        self._monitor.require_success()
