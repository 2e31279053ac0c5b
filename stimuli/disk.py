"""The blurred disk of the arrow-of-time experiment."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stimuli.geometry import Screen

BLUR_REACH_SD = 4  # beyond this the blur is far below one grey level


@dataclass(frozen=True)
class Disk:
    diameter_deg: float
    blur_sd_deg: float
    blur_gamma: float  # 1 blurs code values; the monitor's gamma blurs luminance
    unit_deg: float  # the angle of one unit of a series: a pixel of the paper's monitor

    def image(self, screen: Screen) -> NDArray[np.float64]:
        """Opacity from 0 to 1, on a square of pixels whose middle corner is the disk's centre."""
        from scipy.special import chndtr  # deferred: simulations never draw

        radius_px, sd_px = screen.px(self.diameter_deg) / 2, screen.px(self.blur_sd_deg)
        half_px = math.ceil(radius_px + BLUR_REACH_SD * sd_px)
        squares = ((np.arange(-half_px, half_px) + 0.5) / sd_px) ** 2
        # The blur at a point is the share of a Gaussian centred there that falls on the disk,
        # which is a noncentral chi-square probability.
        covered = chndtr((radius_px / sd_px) ** 2, 2, squares[:, None] + squares)
        return np.asarray(covered ** (1 / self.blur_gamma))
