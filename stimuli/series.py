"""Autoregressive series: Meding et al. (2019), supplement Eq. 1."""

from dataclasses import dataclass
from functools import cache
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from stimuli.noise import Noise, Random

_BATCH_VALUES = 1_000_000  # caps working memory; changing it changes what a seed gives
_REDRAW_ROUNDS = 50


class BoundTooTightError(ValueError):
    """Hardly any series stays within the bound."""


class SeriesSettings(Protocol):
    coefficients: tuple[float, ...]
    burn_in: int
    noise_variance_px2: float


@dataclass(frozen=True)
class Process:
    """x[t] = coefficients[0]·x[t−1] + coefficients[1]·x[t−2] + … + noise, started from zeros."""

    coefficients: tuple[float, ...]
    noise: Noise
    burn_in: int

    @classmethod
    def of(cls, settings: SeriesSettings, exponent: float | None) -> Self:
        noise = Noise(None if exponent is None else float(exponent), settings.noise_variance_px2)
        return cls(settings.coefficients, noise, settings.burn_in)

    def draw(self, random: Random, count: int, length: int) -> NDArray[np.float64]:
        """Forward series, one per row."""
        series = np.empty((count, length))
        steps, influence = self.burn_in + length, _influence(self.coefficients, self.burn_in)
        batch = max(1, _BATCH_VALUES // steps)
        for start in range(0, count, batch):
            rows = series[start : start + batch]
            noise = self.noise.draw(random, (len(rows), steps))
            past = np.einsum("pt,st->ps", influence, noise[:, : self.burn_in])
            rows[:] = _continued(self.coefficients, past, noise[:, self.burn_in :].T)[-length:].T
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


def _continued(
    coefficients: tuple[float, ...], past: NDArray[np.float64], noise: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The past values followed by the new ones. Time runs down the rows."""
    x, order = np.vstack([past, noise]), len(coefficients)
    weights = np.array(coefficients[::-1])[:, None]
    for t in range(order, len(x)):
        x[t] += (weights * x[t - order : t]).sum(axis=0)
    return x


@cache
def _influence(coefficients: tuple[float, ...], burn_in: int) -> NDArray[np.float64]:
    """How much each noise value of the burn-in adds to each of the values that it leaves behind.

    The process is linear, so one weighted sum replaces stepping through the burn-in.
    """
    order = len(coefficients)
    return _continued(coefficients, np.zeros((order, burn_in)), np.eye(burn_in))[-order:].copy()
