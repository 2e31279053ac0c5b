"""The heuristic for the arrow of time: Meding et al. (2019), supplement A.3.1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def heuristic_scores(series: ArrayLike, noise: str) -> NDArray[np.float64]:
    """Positive for forward and zero for a tie.

    Forward, super-Gaussian noise jumps out and creeps back. Lighter tails do the opposite.
    """
    before, after = steps_around_peak(series)
    return before - after if noise == "super_gaussian" else after - before
