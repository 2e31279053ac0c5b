"""Proportion correct, with its interval."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from records.names import natural_order

_Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(
    successes: ArrayLike, trials: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The 95% Wilson score interval; NaN without trials."""
    k, n, z2 = np.asarray(successes, float), np.asarray(trials, float), _Z_95**2
    with np.errstate(invalid="ignore"):
        half = _Z_95 * np.sqrt(k * (n - k) / n + z2 / 4)
    low, high = (np.clip((k + z2 / 2 + side) / (n + z2), 0, 1) for side in (-half, half))
    return low, high


def accuracy_table(trials: pd.DataFrame, conditions: Sequence[str]) -> pd.DataFrame:
    """One row per observer and condition, from main trials. Timeouts are counted apart."""
    main = trials[trials["phase"] == "main"]
    table = (
        main.assign(timeout=main["outcome"] == "timeout")
        .groupby(["kind", "observer", *conditions], dropna=False, sort=False)
        .agg(answered=("correct", "count"), correct=("correct", "sum"), timeouts=("timeout", "sum"))
        .astype(int)
        .reset_index()
    )
    table["accuracy"] = table["correct"] / table["answered"]
    table["accuracy_low"], table["accuracy_high"] = wilson_interval(
        table["correct"], table["answered"]
    )
    place = {name: n for n, name in enumerate(sorted(set(table["observer"]), key=natural_order))}
    return table.sort_values("observer", key=lambda ids: ids.map(place), kind="stable")
