"""The beta-binomial model and its default priors, for a rising curve on levels from 0 to 1.

ψ(x) = guess + (1 − guess − lapse) F((x − threshold) / width), where F is 0.5 at 0 and goes from
0.05 to 0.95 over one unit. The overdispersion η is the SD of a block's ψ, as a share of its limit.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.arrays import Array

RATE_PRIOR_POWER = 9  # lapse, guess and η are Beta(1, 10)
THRESHOLD_BOUNDS = (-0.5, 1.5)
WIDEST = 3.0
_TINY = 1e-150

_NORMAL, _LOGISTIC = 2 * float(special.ndtri(0.95)), 2 * math.log(19)


class Sigmoid(NamedTuple):
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    inverse: Callable[[Array], Array]


SIGMOIDS = {
    "normal": Sigmoid(
        lambda t: special.ndtr(_NORMAL * t),
        lambda t: _NORMAL / math.sqrt(2 * math.pi) * np.exp(-0.5 * _NORMAL**2 * t * t),
        lambda p: special.ndtri(p) / _NORMAL,
    ),
    "logistic": Sigmoid(
        lambda t: special.expit(_LOGISTIC * t),
        lambda t: _LOGISTIC * special.expit(_LOGISTIC * t) * special.expit(-_LOGISTIC * t),
        lambda p: special.logit(p) / _LOGISTIC,
    ),
}


class Model(NamedTuple):
    levels: Array  # one per block
    correct: Array
    wrong: Array
    sigmoid: Sigmoid
    guess: float | None  # None is free
    gap: float  # the smallest between two levels, and so the narrowest width

    @property
    def most_lapse(self) -> float:
        return min(0.5, 1 - (self.guess or 0))

    def chances(self, t: Array, lapse: Array, guess: Array | float) -> tuple[Array, Array]:
        """Of a right and of a wrong answer, each precise when it is small."""
        span = 1 - guess - lapse
        right, wrong = guess + span * self.sigmoid.value(t), lapse + span * self.sigmoid.value(-t)
        return np.maximum(right, _TINY), np.maximum(wrong, _TINY)

    def threshold_prior(self, threshold: Array) -> tuple[Array, Array]:
        """Its log and that log's slope. It is flat over the levels, and fades beyond them."""
        return _fade(np.pi * (threshold - threshold.clip(0, 1)), np.pi)

    def width_prior(self, width: Array) -> tuple[Array, Array]:
        """Likewise. It is flat from twice the gap to the range of the levels."""
        rate = np.pi / 2 / self.gap
        narrow = _fade(rate * np.minimum(width - 2 * self.gap, 0), rate)
        wide = _fade(np.pi / 4 * np.maximum(width - 1, 0), np.pi / 4)
        return narrow[0] + wide[0], narrow[1] + wide[1]


def _fade(angle: Array, rate: float) -> tuple[Array, Array]:
    angle = angle.clip(-np.pi / 2, np.pi / 2)
    return 2 * np.log(np.cos(angle)), -2 * rate * np.tan(angle)


def log_likelihood(correct: Array, wrong: Array, right: Array, miss: Array, eta: Array) -> Array:
    """Of each block with chances `right` and `miss`, without the binomial coefficient."""
    precision, gamma = 1 / eta**2 - 1, special.gammaln
    a, b = precision * right, precision * miss
    total = gamma(precision) - gamma(precision + correct + wrong)
    return np.asarray(gamma(a + correct) + gamma(b + wrong) - (gamma(a) + gamma(b)) + total)
