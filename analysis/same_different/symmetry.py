"""Whether AA is answered like BB, and AB like BA."""

import numpy as np
from scipy.special import chdtrc

from analysis.arrays import Array

COMPARISONS = {"aa_bb": [0, 3], "ab_ba": [1, 2]}


def homogeneity(counts: Array) -> tuple[Array, Array]:
    """Pearson's χ² and its degrees of freedom, for rows × ratings on the last two axes."""
    rows, columns = counts.sum(axis=-1, keepdims=True), counts.sum(axis=-2, keepdims=True)
    expected = rows * columns / np.maximum(rows.sum(axis=-2, keepdims=True), 1)
    chi_square = ((counts - expected) ** 2 / np.where(expected, expected, 1)).sum(axis=(-2, -1))
    free = [np.maximum((each > 0).sum(axis=(-2, -1)) - 1, 0) for each in (rows, columns)]
    return chi_square, free[0] * free[1]


def p_value(chi_square: Array, df: Array) -> Array:
    return np.where(df > 0, chdtrc(np.maximum(df, 1), np.maximum(chi_square, 0)), np.nan)


def symmetry_tests(counts: Array) -> dict[str, Array]:
    """On each observer's whole table of pairs × ratings."""
    return {
        f"p_{name}": p_value(*homogeneity(counts[:, pairs])) for name, pairs in COMPARISONS.items()
    }
