"""The one place where degrees become pixels and seconds become frames."""

import math
from dataclasses import dataclass


def angle_deg(size_cm: float, distance_cm: float) -> float:
    """The visual angle of something centred on the line of sight."""
    return math.degrees(2 * math.atan(size_cm / 2 / distance_cm))


@dataclass(frozen=True)
class Screen:
    """A flat picture with square pixels, as the observer sees it."""

    size_px: tuple[int, int]
    width_cm: float
    distance_cm: float
    refresh_hz: float

    def px(self, size_deg: float) -> float:
        """The size of something centred on the line of sight."""
        size_cm = 2 * self.distance_cm * math.tan(math.radians(size_deg) / 2)
        return size_cm * self.size_px[0] / self.width_cm

    def whole_px(self, size_deg: float) -> int:
        return max(1, round(self.px(size_deg)))

    def frames(self, duration_s: float) -> int:
        """The nearest whole number of refreshes; only a zero duration gets none."""
        return max(1, int(duration_s * self.refresh_hz + 0.5)) if duration_s else 0

    def farthest_distance_cm(self, extent_deg: tuple[float, float]) -> float:
        """The viewing distance at which a stimulus of this width and height just fits."""
        room = min(px / self.px(deg) for px, deg in zip(self.size_px, extent_deg, strict=True))
        return self.distance_cm * room
