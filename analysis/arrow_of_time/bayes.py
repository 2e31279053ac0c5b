"""Observers who know the process: the paper's Eq. 15, and the exact ideal observer.

Each gives the log of the ratio p(series | forward) / p(series | backward).
"""

from functools import cache

import numpy as np

from analysis.arrays import Array
from stimuli.seeds import stream
from stimuli.series import Process

HISTORIES = 2048
_ROWS_AT_ONCE = 8  # keeps the work within the processor's cache


def bayes_scores(series: Array, process: Process) -> Array:
    """Eq. 15. It leaves out the first points of each direction, so it ties on up to four."""
    least = _least_residual(series)
    forward, backward = (_conditional(x, process, least) for x in (series, series[:, ::-1]))
    return forward - backward


def exact_scores(series: Array, process: Process) -> Array:
    """Eq. 15 with what it leaves out: the density of the first points, over simulated histories."""
    if process.noise.exponent == 1:  # a Gaussian process is the same in reverse
        return np.zeros(len(series))
    least = _least_residual(series)
    forward, backward = (_opening(x, process, least) for x in (series, series[:, ::-1]))
    return bayes_scores(series, process) + forward - backward


def _residuals(series: Array, coefficients: tuple[float, ...]) -> Array:
    """As if zeros came before the series."""
    residuals = series.copy()
    for lag, coefficient in enumerate(coefficients, 1):
        residuals[:, lag:] -= coefficient * series[:, :-lag]
    return residuals


def _conditional(series: Array, process: Process, least: Array) -> Array:
    residuals = _residuals(series, process.coefficients)[:, len(process.coefficients) :]
    return np.asarray(process.noise.log_density(np.maximum(abs(residuals), least)).sum(axis=1))


def _opening(series: Array, process: Process, least: Array) -> Array:
    first = _residuals(series[:, : len(process.coefficients)], process.coefficients)[..., None]
    carried, densities = _carried_over(process)[: first.shape[1]], np.empty(len(series))
    for start in range(0, len(series), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        sizes = np.maximum(abs(first[rows] - carried), least[rows, None])
        by_history = process.noise.log_density(sizes).sum(axis=1)
        top = by_history.max(axis=1, keepdims=True)
        densities[rows] = top[:, 0] + np.log(np.exp(np.maximum(by_history - top, -50)).mean(axis=1))
    return densities


@cache
def _carried_over(process: Process) -> Array:
    """What each stationary history adds to each of the first points. Half are mirror images."""
    order = len(process.coefficients)
    histories = process.draw(stream(0), HISTORIES // 2, order)
    padded = np.pad(np.vstack([histories, -histories]), ((0, 0), (0, order)))
    return -_residuals(padded, process.coefficients)[:, order:].T.copy()


def _least_residual(series: Array) -> Array:
    """The density is infinite or zero at 0, so a residual has a floor that follows the rounding."""
    least, rows = np.full((len(series), 1), 1e-13), np.arange(len(series))
    for decimals in range(6, -1, -1):
        rows = rows[(series[rows] == series[rows].round(decimals)).all(axis=1)]
        least[rows] = 0.04 * 10.0**-decimals
    return least
