"""The likelihood-ratio rule's probabilities: exact integrals, and a table of them for fitting.

With u = (x2 − x1)/√2, v = (x1 + x2)/√2 and m = d′/√2, the ratio is cosh(mu) / cosh(mv). Its
contour at β > 1 crosses the u axis at arccosh(β)/m, which we call its reach. For β < 1 it crosses
the v axis instead, and the reach counts as negative.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import map_coordinates, spline_filter
from scipy.special import ndtr, ndtri

from analysis.arrays import Array

MOST_D_PRIME, STRICTEST = 8.0, 14.0
_STEP, _MARGIN = 0.0625, 8  # of the table, and the nodes beyond each edge
_BEND, _WARP = 0.3, 2.0  # it runs over _WARP·asinh(k / _BEND), since loose criteria need more nodes


def log_cosh(x: Any) -> Any:
    return np.where(
        abs(x) < 1,
        np.log1p(2 * np.sinh(np.clip(x, -1, 1) / 2) ** 2),
        np.logaddexp(x, -x) - np.log(2),
    )


def _arccosh_exp(x: Any) -> Any:
    return x + np.log1p(np.sqrt(-np.expm1(-2 * x)))


def reach_of(beta: Any, d_prime: Any) -> Any:
    return np.sign(np.log(beta)) * _arccosh_exp(abs(np.log(beta))) / (d_prime / 2**0.5)


@cache
def _nodes(count: int) -> tuple[Array, Array]:
    """From 0 to 1, and dense near 0, where the contour has a corner at β = 1."""
    nodes, weights = leggauss(count)
    return ((nodes + 1) / 2) ** 2, weights * (nodes + 1) / 2


def beyond_boundary(m1: Any, m2: Any, reach: Any, count: int = 128) -> Any:
    """The probability that x2 > x1 and the ratio exceeds the β of that reach."""
    m1, m2, reach = (np.asarray(each)[..., None] for each in (m1, m2, reach))
    m, mean_u, mean_v = np.maximum(abs(m1) * 2**0.5, 1e-6), (m2 - m1) / 2**0.5, (m1 + m2) / 2**0.5
    y, weights = (each * (m + 7.5) for each in _nodes(count))
    contour = _arccosh_exp(log_cosh(m * reach) + log_cosh(m * y)) / m

    def normal(x: Any) -> Any:
        return np.exp(-x * x / 2) / (2 * np.pi) ** 0.5

    along_v = (normal(y - mean_v) + normal(y + mean_v)) * ndtr(mean_u - contour)
    along_u = normal(y - mean_u) * (ndtr(contour - abs(mean_v)) - ndtr(-contour - abs(mean_v)))
    return (np.where(reach >= 0, along_v, along_u) * weights).sum(axis=-1)


# At d′ = 0 the ratio is constant, so β is no use for fitting. A side's criterion is instead the k
# at which differencing has the same false-alarm rate. The table runs over k and over d′, which is
# negative for the pair that lies on the other side.


@cache
def _table() -> Array:
    """A spline of the z-score of one side's hit rate."""
    ks = _BEND * np.sinh(np.arange(0, _WARP * np.arcsinh(STRICTEST / _BEND) + _STEP, _STEP) / _WARP)
    reaches = np.sinh(np.linspace(-3.95, 4.1, 110) + 0.01) / 3
    rows = []
    for d in np.arange(0, MOST_D_PRIME + _STEP / 2, _STEP):
        means = np.array([[[-d], [-d], [d]], [[-d], [d], [-d]]]) / 2
        rates = beyond_boundary(
            means[0], means[1], reaches * np.where(reaches < 0, 1 + d / 20, 1), 40
        )
        false_alarms, *hits = ndtri(rates.clip(1e-300, 1 - 1e-12))
        k = -(2**0.5) * false_alarms
        rising = (k > 1e-4) & (k < 2 * STRICTEST) & (np.diff(k, prepend=-1) > 1e-9)
        half_plane = d / 2**0.5, -d / 2**0.5
        rows.append(
            PchipInterpolator([0, *k[rising]], [half_plane, *np.transpose(hits)[rising]])(ks)
        )
    own, other = np.transpose(rows, (2, 0, 1))
    whole = np.pad(np.vstack([other[:0:-1], own]), _MARGIN, "reflect", reflect_type="odd")
    return np.asarray(spline_filter(whole))


def _hit_z(d_prime: Array, k: Array) -> Array:
    k = _WARP * np.arcsinh(np.minimum(k, STRICTEST) / _BEND)
    d_prime, k = np.broadcast_arrays(d_prime + MOST_D_PRIME, k)
    places = np.array([d_prime, k]).reshape(2, -1) / _STEP + _MARGIN
    return np.asarray(map_coordinates(_table(), places, prefilter=False)).reshape(k.shape)


def side_rates(d_prime: Array, k: Array) -> tuple[Array, Array, Array]:
    """One side's share of "different": for a same pair, its own pair, and the reversed pair."""
    return ndtr(-k / 2**0.5), ndtr(_hit_z(d_prime, k)), ndtr(_hit_z(-d_prime, k))


def beta_of(d_prime: Array, k: Array) -> Array:
    """A likelihood ratio is the slope of its ROC."""
    k = np.minimum(k, STRICTEST - 1e-3)
    same, own, other = np.subtract(side_rates(d_prime, k), side_rates(d_prime, k + 1e-4))
    return np.asarray(np.maximum((own + other) / (2 * same), 1e-12))
