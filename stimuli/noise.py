"""The noise distributions of Meding et al. (2019), supplement A.1."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Random = np.random.RandomState | np.random.Generator

# The paper's c. Its formula is not available to us: k·exp(−(z/w)^c) is assumed.
UNIFORM_STEEPNESS = 6


@dataclass(frozen=True)
class Noise:
    """Zero-mean noise: sgn(Y)·|Y|^exponent with Y normal (Eq. 2), or smoothed uniform for None."""

    exponent: float | None
    variance: float

    @property
    def scale(self) -> float:
        """The factor that gives the standard form its variance."""
        if (r := self.exponent) is None:
            c = UNIFORM_STEEPNESS
            return math.sqrt(self.variance * math.gamma(1 / c) / math.gamma(3 / c))
        return math.sqrt(self.variance * math.sqrt(math.pi) / (2**r * math.gamma(r + 0.5)))

    def log_density(self, sizes: NDArray[np.float64]) -> NDArray[np.float64]:
        """At these distances from zero, which must be positive. It is always finite."""
        log_u = np.log(sizes) - math.log(self.scale)
        if (r := self.exponent) is None:
            c = UNIFORM_STEEPNESS
            shape, area = -np.exp(np.minimum(c * log_u, 300)), 2 * math.gamma(1 + 1 / c)
        else:
            shape = (1 / r - 1) * log_u - np.exp((2 / r * log_u).clip(-300, 300)) / 2
            area = r * math.sqrt(2 * math.pi)
        return np.asarray(shape - math.log(area * self.scale))

    def draw(self, random: Random, shape: tuple[int, int]) -> NDArray[np.float64]:
        if self.exponent is None:
            # A uniform variable times Gamma(1 + 1/c)^(1/c) has exactly the density exp(−|z|^c).
            c = UNIFORM_STEEPNESS
            values = random.standard_gamma(1 + 1 / c, shape) ** (1 / c)
            values *= random.uniform(-1, 1, shape)
        else:
            values = random.standard_normal(shape)
            magnitudes = np.abs(values)
            magnitudes **= self.exponent
            np.copysign(magnitudes, values, out=values)
        values *= self.scale
        return values
