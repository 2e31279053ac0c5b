"""How far the noise sgn(Y)·|Y|^r is from a Gaussian of the same variance: supplement A.6."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from stimuli.noise import Noise

_GAUSSIAN = Noise(1, 1)
_LOG_SIZES = np.linspace(-400, 6, 200_001)  # far enough down for the spike at r = 20


def kullback_leibler(exponent: float) -> float:
    """In nats. With equal variances it is the difference in entropy, which has a closed form."""
    mean_log_normal = -(np.euler_gamma + math.log(2)) / 2
    return -math.log(Noise(exponent, 1).scale * exponent) - (exponent - 1) * mean_log_normal


def jensen_shannon(exponent: float) -> float:
    """In nats."""
    sizes = np.exp(_LOG_SIZES)
    logs = np.array([noise.log_density(sizes) for noise in (Noise(exponent, 1), _GAUSSIAN)])
    mixture = np.logaddexp(*logs) - math.log(2)
    return float(
        np.trapezoid((np.exp(logs + _LOG_SIZES) * (logs - mixture)).sum(axis=0), _LOG_SIZES)
    )


def kolmogorov_smirnov(exponent: float) -> float:
    normal = np.linspace(0, 6, 20_001)
    return float(abs(ndtr(normal) - ndtr(Noise(exponent, 1).scale * normal**exponent)).max())


def folded_exponent(exponent: float) -> float:
    return max(exponent, 1 / exponent)


def super_gaussian_as_far_as(bimodal_exponent: float) -> float:
    """The exponent over 1 with the same Kullback-Leibler divergence."""
    divergence = kullback_leibler(bimodal_exponent)
    return round(float(brentq(lambda r: kullback_leibler(r) - divergence, 1, 20)), 2)


DISTANCES = {
    "Kullback-Leibler divergence (nats)": kullback_leibler,
    "Jensen-Shannon divergence (nats)": jensen_shannon,
    "Kolmogorov-Smirnov distance": kolmogorov_smirnov,
    "r, or 1/r if bimodal": folded_exponent,
}
