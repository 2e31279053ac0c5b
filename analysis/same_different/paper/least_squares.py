"""The least-squares fit in the space of pAA, pAB, pBA and pBB: our reading of Appendix C.

Each block gives one point per rating boundary. For a d′, every point goes to the nearest model
point, with criteria of its own. The best d′ has the least total cost.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.spatial import KDTree
from scipy.special import ndtr

from analysis.arrays import Array
from analysis.same_different.cohort import beyond, share
from analysis.same_different.forms import cumulative
from analysis.same_different.rules import FIRST_MEANS, RULES, SECOND_MEANS

D_PRIMES = np.arange(101) * 0.05
BOUNDED = ("CC1", "CC2s", "CC2a", "RC2a")  # p(F) ≤ 1/2, so they get only such points
_COARSE = 5  # the first pass tries every fifth d′

# Distance in this space is the cost: Σr² + (rAA + rBB)² + (rAB + rBA)²
SPACE = np.hstack([np.eye(4), [[1, 0], [0, 1], [0, 1], [1, 0]]])


class Projection(NamedTuple):
    d_prime: Array  # NaN for an observer without a usable point
    points: Array  # observers × blocks × boundaries × pairs; NaN where unusable
    nearest: Array  # the model's point for each


def _criteria(count: int, signed: bool) -> Array:
    return np.asarray(np.sinh(np.linspace(-2.1 * signed, 2.1, count)) * (1 if signed else 1.5))


def _corner_side(d_prime: float, k: Array) -> Array:
    """Eq. 1's region, where x2 > x1. Below 0 it is the half-plane less two corners."""
    m1, m2, k = d_prime * FIRST_MEANS, d_prime * SECOND_MEANS, k[:, None]
    nodes, weights = leggauss(40)

    def both_below(lower: Array, upper: Array) -> Array:
        y = k[..., None] + 5 * (nodes - 1)
        density = np.exp(-((y - upper[:, None]) ** 2) / 2) / (2 * np.pi) ** 0.5
        return np.asarray(density * ndtr(y - lower[:, None]) @ weights * 5)

    loose = ndtr((m2 - m1) / 2**0.5) - both_below(m1, m2) - both_below(-m2, -m1)
    return np.where(k < 0, loose, ndtr(-k - m1) * ndtr(m2 - k))


def _corner_sides(d_prime: float) -> Array:
    side = _corner_side(d_prime, _criteria(90, signed=True))
    return side[:, None] + side[:, [0, 2, 1, 3]]


def _two_sided(name: str, d_prime: float) -> Array:
    k = _criteria(90, signed=False)
    return cumulative(name, np.asarray(d_prime), k[:, None], k)


def _covert(d_prime: float) -> Array:
    c = _criteria(127, signed=True)
    return RULES["CC2a"].probabilities(d_prime, c[:, None], c)[np.triu_indices(len(c))]


def _one_sided(name: str, signed: bool, d_prime: float) -> Array:
    return cumulative(name, np.asarray(d_prime), _criteria(400, signed))


# The paper's LR rules are Eq. 1's approximation.
_MODELS: dict[str, Callable[[float], Array]] = {
    "LR1": partial(_one_sided, "LR1_corner", True),
    "LR2": _corner_sides,
    "DF1": partial(_one_sided, "DF1", False),
    "DF2": partial(_two_sided, "DF2"),
    "CC1": partial(_one_sided, "CC1", True),
    "CC2s": partial(_one_sided, "CC2s", False),
    "CC2a": _covert,
    "RC2a": partial(_two_sided, "RC2a"),
}


def model_points(name: str, d_prime: float) -> Array:
    return _MODELS[name](d_prime).reshape(-1, 4)


def block_points(name: str, by_block: Array) -> Array:
    points = share(beyond(by_block), by_block.sum(axis=-1)[..., None, :])
    too_loose = points[..., ::3].mean(axis=-1) > (0.5 if name in BOUNDED else 1)
    points[too_loose | np.isnan(points).any(axis=-1)] = np.nan
    return points


def least_squares(name: str, by_block: Array) -> Projection:
    points = block_points(name, by_block)
    usable = ~np.isnan(points[..., 0])
    has_points = np.asarray(usable.any(axis=(1, 2)))
    owners, data = np.nonzero(usable)[0], points[usable]
    # Only the directions in which the model moves bear on which of its points is nearest.
    sample = model_points(name, 1) @ SPACE
    _, sizes, axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)
    basis = SPACE @ axes[sizes > 1e-8].T
    costs, nearest = np.full((len(points), len(D_PRIMES)), np.inf), np.empty_like(data)

    def attempt(step: int, who: np.ndarray) -> None:
        model, rows = model_points(name, D_PRIMES[step]), np.flatnonzero(who[owners])
        tree = KDTree(model @ basis, compact_nodes=False, balanced_tree=False)
        distances, found = tree.query(data[rows] @ basis)
        cost = np.bincount(owners[rows], distances**2, len(points))
        improved = (who & (cost < costs.min(axis=1)))[owners[rows]]
        nearest[rows[improved]], costs[who, step] = model[found[improved]], cost[who]

    for step in range(0, len(D_PRIMES), _COARSE):
        attempt(step, has_points)
    around = costs.argmin(axis=1)
    for step in range(len(D_PRIMES)):
        if step % _COARSE and (near := (abs(around - step) < _COARSE) & has_points).any():
            attempt(step, near)

    model = np.full_like(points, np.nan)
    model[usable] = nearest
    d_prime = np.where(has_points, D_PRIMES[costs.argmin(axis=1)], np.nan)
    return Projection(d_prime, points, model)
