"""The classical tests that the paper uses."""

import numpy as np
from scipy.linalg import helmert
from scipy.special import fdtrc, stdtr

from analysis.arrays import Array


def mean_test(values: Array, against: float) -> dict[str, float]:
    """The mean, its standard error, and a two-sided t-test. NaNs are left out."""
    values = values[np.isfinite(values)]
    n = len(values)
    mean = float(values.mean()) if n else np.nan
    se = float(values.std(ddof=1)) / n**0.5 if n > 1 else np.nan
    t = (mean - against) / se if se else np.nan
    return {"observers": n, "mean": mean, "se": se, "t": t, "p": 2 * float(stdtr(n - 1, -abs(t)))}


def total_least_squares(x: Array, y: Array) -> tuple[Array, Array]:
    """The slope and intercept of the line nearest to the points along the last axis."""
    dx, dy = (each - each.mean(axis=-1, keepdims=True) for each in (x, y))
    xy = (dx * dy).sum(axis=-1)
    angle = np.arctan2(2 * xy, (dx * dx - dy * dy).sum(axis=-1)) / 2
    slope = np.where(xy > 1e-12, np.tan(angle), np.nan)
    return slope, y.mean(axis=-1) - slope * x.mean(axis=-1)


def repeated_measures_anova(values: Array) -> list[tuple[float, int, int, float]]:
    """F, its two degrees of freedom and p for observers × A × B: for A, B and their interaction."""
    n, a, b = values.shape
    effects = []
    for first, second in (
        (helmert(a), np.ones((1, b))),
        (np.ones((1, a)), helmert(b)),
        (helmert(a), helmert(b)),
    ):
        contrasts = (first @ values @ second.T).reshape(n, -1)
        df, error = contrasts.shape[1], contrasts.var(axis=0, ddof=1).sum()
        f = float(n * (contrasts.mean(axis=0) ** 2).sum() / error) if error > 1e-20 else np.nan
        effects.append((f, df, df * (n - 1), float(fdtrc(df, df * (n - 1), f))))
    return effects


def with_error(mean: float, se: float) -> str:
    digits = 3 if se < 0.01 else 2
    text = f"{mean:.{digits}f} ± {se:.{digits}f}".removesuffix(" ± nan")
    return "undefined" if np.isnan(mean) else text
