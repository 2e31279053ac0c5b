"""Quadrature nodes along one parameter, which follow its marginal posterior."""

import math
from functools import cache

import numpy as np
from numpy.polynomial import legendre

from analysis.arrays import Array

_TAIL = 1e-4  # the mass that may be cut off at either end
_FINE = np.linspace(-1, 1, 257)


@cache
def _gauss_legendre(count: int) -> tuple[Array, Array, Array, Array]:
    """Nodes, weights, and what turns masses there into a Legendre series and into a fine CDF."""
    nodes, weights = legendre.leggauss(count)
    series = (legendre.legvander(nodes, count - 1) * (np.arange(count) + 0.5)).T
    cdf = legendre.legval(_FINE, legendre.legint(series, lbnd=-1)).T
    return nodes, weights, series.astype(float), cdf.astype(float)


class Axis:
    """A rate by its square root, or the width by its logarithm.

    Marginals have a sharp core and, from overdispersion, long tails. So the nodes are those of
    Gauss and Legendre, drawn towards the core by a sinh.
    """

    mass: Array  # at each node, once a grid has been evaluated

    def __init__(
        self,
        bounds: tuple[float, float],
        count: int,
        is_log: bool,
        span: tuple[float, float] | None = None,
        core: tuple[float, float] = (0, 100),  # its middle and its size
    ) -> None:
        self._bounds, self._is_log, self._span, self._core = bounds, is_log, span or bounds, core
        self._ends = [math.asinh((end - core[0]) / core[1]) for end in self._span]
        nodes, weights, self._to_series, self._to_cdf = _gauss_legendre(count)
        self._spaced = self._at(nodes)
        self.values = self._natural(self._spaced)
        stretch = np.hypot(self._spaced - core[0], core[1])
        self.weights = weights * stretch * (self.values if is_log else self._spaced)

    @property
    def roughness(self) -> float:
        """The last terms of the marginal's series, which are small if the nodes suffice."""
        return float(abs(self._to_series[-2:] @ self.mass).max()) / math.sqrt(len(self.mass))

    def refined(self, count: int) -> "Axis":
        """It ends one node beyond the mass, or further out than now if the mass reaches an end."""
        cdf, (low, high) = self.mass.cumsum(), self._span
        first, last = cdf.searchsorted((_TAIL, 1 - _TAIL)).tolist()
        reach = (high - low) / 2
        low = self._spaced[first - 1] if first else max(low - reach, self._bounds[0])
        high = self._spaced[last + 1] if last < len(cdf) - 1 else min(high + reach, self._bounds[1])
        lower, middle, upper = np.interp(
            (0.25, 0.5, 0.75), cdf - self.mass / 2, self._spaced
        ).tolist()
        size = max(0.8 * (upper - lower), 1e-3 * (high - low))
        return Axis(self._bounds, count, self._is_log, (low, high), (middle, size))

    def quantiles(self, shares: Array) -> Array:
        cdf = np.maximum.accumulate(self._to_cdf @ self.mass)
        return self._natural(self._at(np.interp(shares, cdf, _FINE)))

    def _at(self, nodes: Array) -> Array:
        (low, high), (middle, size) = self._ends, self._core
        return np.asarray(middle + size * np.sinh(low + (high - low) / 2 * (nodes + 1)))

    def _natural(self, spaced: Array) -> Array:
        return np.exp(spaced) if self._is_log else spaced**2
