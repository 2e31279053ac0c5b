"""The heuristic for the arrow of time: Meding et al. (2019), supplement A.3.1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.arrow_of_time.autoregression import SHORTEST, fitted_residuals, most_order

WINDOW_STEPS = 4


def steps_around_peak(
    series: ArrayLike, window: int = WINDOW_STEPS
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each row, the largest single step just before its largest excursion, and just after.

    A window that the end of the series leaves empty counts as zero.
    """
    values = np.atleast_2d(np.asarray(series, dtype=float))
    peaks = np.abs(values).argmax(axis=1)[:, None]
    around = np.clip(peaks + np.arange(-window, window + 1), 0, values.shape[1] - 1)
    steps = np.abs(np.diff(np.take_along_axis(values, around, axis=1)))
    return steps[:, :window].max(axis=1), steps[:, window:].max(axis=1)


def heuristic_scores(series: ArrayLike, noise: str | None) -> NDArray[np.float64]:
    """Positive for forward and zero for a tie.

    Forward, super-Gaussian noise jumps out and creeps back. Lighter tails do the opposite. If the
    noise is unknown, so is the centre: the mean stands in, and the kurtosis chooses the rule.
    """
    values = np.atleast_2d(np.asarray(series, dtype=float))
    if noise is None:
        before, after = steps_around_peak(values - values.mean(axis=1, keepdims=True))
        return np.asarray((before - after) * np.sign(_excess_kurtosis(values)))
    before, after = steps_around_peak(values)
    return before - after if noise == "super_gaussian" else after - before


def _excess_kurtosis(series: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of the fitted residuals, in both directions alike. Zero where none can be fitted."""
    excess = np.zeros(len(series))
    for oriented in (series, series[:, ::-1]) if series.shape[1] >= SHORTEST else ():
        for rows, residuals, _ in fitted_residuals(oriented, most_order(series.shape[1])):
            squares = residuals**2 + 1e-100
            excess[rows] += (squares**2).mean(axis=1) / squares.mean(axis=1) ** 2 - 3
    return excess / 2
