"""Parametric resampling of a fitted rule."""

import numpy as np
from scipy.special import xlogy

from analysis.arrays import Array
from analysis.same_different.estimation import best_of, spread
from analysis.same_different.forms import cell_probabilities, cumulative
from analysis.same_different.search import Estimates

_CELLS_AT_ONCE = 50_000


def saturated(tables: Array) -> Array:
    """The highest log likelihood that any model can have."""
    shares = tables / np.maximum(tables.sum(axis=-2, keepdims=True), 1)
    return np.asarray(xlogy(tables, shares).sum(axis=(-2, -1)))


def simulated_tables(
    name: str, d_prime: Array, criteria: Array, trials: Array, random: np.random.Generator
) -> Array:
    """Criteria are tables × sides × boundaries, and trials are tables × pairs."""
    cells = cell_probabilities(cumulative(name, d_prime[:, None], *criteria.transpose(1, 0, 2))).mT
    drawn = random.multinomial(trials.astype(int), cells / cells.sum(axis=-1, keepdims=True))
    return drawn.mT.astype(float)


def resampled(
    name: str, tables: Array, fitted: Estimates, count: int, random: np.random.Generator
) -> Array:
    """For each table: d′'s 95% percentile interval, and the p of its G²."""
    rows, d_primes, misfits = np.arange(len(tables)).repeat(count), [], []
    for part in np.array_split(rows, 1 + len(rows) * tables[0].size // _CELLS_AT_ONCE):
        d_prime, criteria = fitted.d_prime[part], fitted.criteria[part]
        drawn = simulated_tables(name, d_prime, criteria, tables[part].sum(axis=1), random)
        again = best_of(name, drawn, [(np.maximum(d_prime, 0.2), spread(criteria))])
        d_primes.append(again.d_prime)
        misfits.append(saturated(drawn) - again.log_likelihood)
    d_prime, misfit = (np.concatenate(each).reshape(-1, count) for each in (d_primes, misfits))
    as_bad = (misfit >= (saturated(tables) - fitted.log_likelihood)[:, None] - 1e-4).sum(axis=1)
    low, high = np.quantile(d_prime, [0.025, 0.975], axis=1, method="weibull")
    # Resamples repeat the estimate's own bias, so the end that it moved away from goes back.
    bias = d_prime.mean(axis=1) - fitted.d_prime
    ends = np.maximum(low - bias.clip(min=0), 0), high - bias.clip(max=0)
    return np.column_stack([*ends, (as_bad + 1) / (count + 1)])
