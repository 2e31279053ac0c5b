"""Counting and measuring a display's refreshes from the times at which flips return."""

import math
from typing import NamedTuple

import numpy as np

from hardware.interfaces import Flipper

EARLY_RETURN = 0.25  # of a period: how far before a refresh's expected time a flip may return
_FASTEST_HZ = 520
_FLIPS = 60


class RefreshCounter:
    """Numbers the refreshes, so that a missed one shows as a gap.

    A flip returns some time after its refresh, never before. So the earliest returns mark the
    grid, and a flip that was merely slow to return is not mistaken for a late frame.
    """

    _DRIFT = 1.02  # the true period may exceed the nominal one by this much

    def __init__(self, refresh_hz: float) -> None:
        self._period_s = 1 / refresh_hz
        self._grid_s: float | None = None
        self._latest = self._steps = 0
        self.ran_ahead = False  # the flip before the latest only seemed to miss a refresh

    def count(self, flipped_s: float) -> int:
        """The number of the refresh at which this flip was shown."""
        if self._grid_s is None:
            self._grid_s = flipped_s
            return 0
        passed = math.floor((flipped_s - self._grid_s) / self._period_s + EARLY_RETURN)
        self.ran_ahead = passed < 1 < self._steps
        self._steps = steps = max(1, passed)
        self._grid_s = min(flipped_s, self._grid_s + steps * self._period_s * self._DRIFT)
        self._latest += steps
        return self._latest

    def next_after(self, now_s: float) -> int:
        """The refresh that a flip started now would reach."""
        assert self._grid_s is not None
        return self._latest + 1 + max(0, math.floor((now_s - self._grid_s) / self._period_s))


class Refresh(NamedTuple):
    hz: float
    jitter_s: float  # the SD of the intervals between flips, missed refreshes aside


def measure_refresh(display: Flipper) -> Refresh | None:
    """None if flips do not wait for the display."""
    for _ in range(10):
        display.flip()
    times_s = np.array([display.flip() for _ in range(_FLIPS)])
    intervals_s = np.diff(times_s)
    period_s = float(np.median(intervals_s))
    if period_s < 1 / _FASTEST_HZ or np.median(abs(intervals_s - period_s)) > 0.1 * period_s:
        return None

    # Slow flips can be regular without sync. With sync, a pause between them changes nothing.
    paused_s = []
    for _ in range(_FLIPS // 4):
        display.wait(0.4 * period_s)
        paused_s.append(display.flip())
    if abs(np.median(np.diff(paused_s)) / period_s - 1) > 0.15:
        return None

    # The median slope over long spans averages out jitter and ignores a missed refresh.
    counter = RefreshCounter(1 / period_s)
    refreshes = np.array([counter.count(time_s) for time_s in times_s])
    span = _FLIPS // 3
    slopes_hz = (refreshes[span:] - refreshes[:-span]) / (times_s[span:] - times_s[:-span])
    jitter_s = np.std(intervals_s - period_s * np.diff(refreshes))
    return Refresh(float(np.median(slopes_hz)), float(jitter_s))


class SoftwarePacing:
    """Stands in for the sync that a display lacks, by holding each flip until the next tick."""

    def __init__(self, display: Flipper, refresh_hz: float) -> None:
        self._display = display
        self._period_s = 1 / refresh_hz

    def now(self) -> float:
        return self._display.now()

    def wait(self, duration_s: float) -> None:
        self._display.wait(duration_s)

    def flip(self) -> float:
        self.wait(self._period_s - self.now() % self._period_s)
        return self._display.flip()


class FlipLog:
    """A display that keeps the time of every flip."""

    def __init__(self, display: Flipper) -> None:
        self._display = display
        self.now, self.wait = display.now, display.wait
        self.times_s: list[float] = []

    def flip(self) -> float:
        self.times_s.append(self._display.flip())
        return self.times_s[-1]
