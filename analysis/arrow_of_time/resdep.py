"""ResDep (Bauer, Schölkopf & Peters, 2016), forced to choose as in supplement A.3.1.

In the true direction, an autoregression's residuals are independent of the past.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Array
from analysis.arrow_of_time.autoregression import SHORTEST, fitted_residuals, most_order

_PAIRS_AT_ONCE = 100_000  # keeps the kernels within the processor's cache
_POINTS_AT_ONCE = 100_000


def resdep_scores(series: Array, most: int | None = None) -> Array:
    """The backward dependence minus the forward one."""
    if series.shape[1] < SHORTEST:
        return np.zeros(len(series))
    most = most or most_order(series.shape[1])
    batches = np.array_split(series, min(len(series), 1 + series.size // _POINTS_AT_ONCE) or 1)
    return np.concatenate([dependence(x[:, ::-1], most) - dependence(x, most) for x in batches])


def dependence(series: Array, most: int) -> Array:
    """HSIC between each residual and the value just before it."""
    found = np.empty(len(series))
    for rows, residuals, before in fitted_residuals(series, most):
        pairs = np.stack([residuals, before], axis=1).astype(np.float32)
        step = max(1, _PAIRS_AT_ONCE // pairs.shape[2] ** 2)
        for start in range(0, len(rows), step):
            found[rows[start : start + step]] = _hsic(pairs[start : start + step])
    return found


def _hsic(pairs: NDArray[np.float32]) -> Array:
    """tr(KHLH) / m², with the kernels exp(−d² / median d²)."""
    count, _, m = pairs.shape
    kernels = pairs[..., None] - pairs[..., None, :]
    kernels *= kernels
    distinct = kernels.reshape(count, 2, -1).take(_above_diagonal(m), axis=2)
    half = distinct.shape[2] // 2
    distinct.partition(half)
    median = (distinct[..., half] + distinct[..., : half + distinct.shape[2] % 2].max(axis=2)) / 2
    # Where most values are equal, as after rounding, the mean stands in.
    width = np.where(median > 1e-24, median, distinct.mean(axis=2) + np.float32(1e-24))
    kernels *= -1 / width[..., None, None]
    np.exp(np.maximum(kernels, -40, out=kernels), out=kernels)  # underflow is slow

    means = (kernels @ np.ones(m, np.float32)).astype(float) / m
    joint = np.vecdot(kernels[:, 0], kernels[:, 1]).sum(axis=1, dtype=float) / m**2
    crossed = np.vecdot(means[:, 0], means[:, 1]) / m
    return np.asarray(joint - 2 * crossed + means.mean(axis=2).prod(axis=1))


@lru_cache(maxsize=2)
def _above_diagonal(m: int) -> NDArray[np.intp]:
    return np.flatnonzero(~np.tri(m, dtype=bool))
