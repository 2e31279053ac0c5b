"""Triggers in VPixx's Pixel Mode, where the red value of the top-left pixel sets eight lines."""

import math

from configs.devices import Triggers
from hardware.interfaces import Painter


class TriggerPixel:
    """Paint it on every frame: left at the background's colour, it would be a trigger."""

    def __init__(self, settings: Triggers, painter: Painter, refresh_hz: float) -> None:
        self._paints = [painter.top_row(0, [(level, 0, 0)]) for level in range(256)]
        self._pulse_frames = math.ceil(round(settings.pulse_s * refresh_hz, 1))
        self._frames_left: dict[int, int] = {}

    def send(self, code: int) -> None:
        self._frames_left[code] = self._pulse_frames

    def paint(self) -> None:
        self._paints[sum(self._frames_left)]()
        self._frames_left = {code: n - 1 for code, n in self._frames_left.items() if n > 1}
