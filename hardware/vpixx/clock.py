"""How a device's clock stands to the computer's."""

import math

_DRIFT = 2e-4  # at most, between two quartz clocks


class ClockLink:
    """Each reading of the device's clock between two host times narrows down their offset."""

    def __init__(self) -> None:
        self._low_s, self._high_s = -math.inf, math.inf
        self._noted_s = 0.0

    def note(self, before_s: float, device_s: float, after_s: float) -> None:
        drift_s = _DRIFT * abs(after_s - self._noted_s)
        low_s, high_s = before_s - device_s, after_s - device_s
        narrowed = max(low_s, self._low_s - drift_s), min(high_s, self._high_s + drift_s)
        self._low_s, self._high_s = narrowed if narrowed[0] <= narrowed[1] else (low_s, high_s)
        self._noted_s = after_s

    @property
    def error_s(self) -> float:
        return (self._high_s - self._low_s) / 2

    def host_s(self, device_s: float) -> float:
        return device_s + (self._low_s + self._high_s) / 2
