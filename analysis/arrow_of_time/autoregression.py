"""Least-squares autoregressions with an intercept, for a batch of series at once."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from analysis.arrays import Array

SHORTEST = 9  # points; the paper's fits need as many


def most_order(length: int) -> int:
    """The paper's 10 for its 100 points, and its 5 for shorter series."""
    return 10 if length >= 100 else 5


def fitted_residuals(series: Array, most: int) -> Iterator[tuple[NDArray[np.intp], Array, Array]]:
    """For each order that AIC chooses: those rows, their residuals, and the value before each.

    Orders are compared on a common sample, and the best is fitted again on all that it can use.
    """
    spread = series.std(axis=1, keepdims=True)
    series = (series - series.mean(axis=1, keepdims=True)) / np.where(spread, spread, 1)
    most = min(most, series.shape[1] // 2 - 1)
    lagged, products = _lagged(series, most)
    # The last row of the Cholesky factor holds what each further lag explains, and what is left.
    explained = np.linalg.cholesky(products)[:, -1] ** 2
    unexplained = explained[:, :0:-1].cumsum(axis=1)[:, ::-1]
    orders = 1 + (lagged.shape[2] * np.log(unexplained) + 2 * np.arange(most)).argmin(axis=1)
    for order in np.unique(orders).tolist():
        rows = np.flatnonzero(orders == order)
        lagged, products = _lagged(series[rows], order)
        weights = np.linalg.solve(products[:, :-1, :-1], products[:, :-1, -1:])
        yield rows, lagged[:, -1] - (weights * lagged[:, :-1]).sum(axis=1), lagged[:, 0]


def _lagged(series: Array, order: int) -> tuple[Array, Array]:
    """Lags 1 to `order` and then the values themselves, centred; and their cross-products."""
    windows = sliding_window_view(series, series.shape[1] - order, axis=1)
    lagged = windows[:, [*range(order - 1, -1, -1), order]]
    lagged -= lagged.mean(axis=2, keepdims=True)
    ridge = 1e-11 * series.shape[1] * np.eye(order + 1)  # for a series that is wholly predictable
    return lagged, lagged @ lagged.transpose(0, 2, 1) + ridge
