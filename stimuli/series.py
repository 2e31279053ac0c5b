"""Autoregressive series: Meding et al. (2019), supplement Eq. 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stimuli.noise import Noise, Random

_BATCH_VALUES = 1_000_000  # caps working memory; changing it changes what a seed gives
_REDRAW_ROUNDS = 50


class BoundTooTightError(ValueError):
    """Hardly any series stays within the bound."""


@dataclass(frozen=True)
class Process:
    """x[t] = coefficients[0]·x[t−1] + coefficients[1]·x[t−2] + … + noise, started from zeros."""

    coefficients: tuple[float, ...]
    noise: Noise
    burn_in: int

    def draw(self, random: Random, count: int, length: int) -> NDArray[np.float64]:
        """Forward series, one per row."""
        series = np.empty((count, length))
        steps, order = self.burn_in + length, len(self.coefficients)
        weights = np.array(self.coefficients[::-1])[:, None]
        batch = max(1, _BATCH_VALUES // steps)
        for start in range(0, count, batch):
            rows = series[start : start + batch]
            x = np.zeros((order + steps, len(rows)))
            x[order:] = self.noise.draw(random, (len(rows), steps)).T
            for t in range(order, order + steps):
                x[t] += (weights * x[t - order : t]).sum(axis=0)
            rows[:] = x[-length:].T
        return series

    def draw_within(
        self, bound: float, random: Random, count: int, length: int
    ) -> tuple[NDArray[np.float64], int]:
        """Series that stay within ±bound, and how many were drawn again to get them.

        Clipping instead would change the dynamics that the observer judges.
        """
        series = self.draw(random, count, length)
        redrawn = 0
        for _ in range(_REDRAW_ROUNDS):
            outside = np.flatnonzero(np.abs(series).max(axis=1) > bound)
            if not len(outside):
                return series, redrawn
            series[outside] = self.draw(random, len(outside), length)
            redrawn += len(outside)
        raise BoundTooTightError
