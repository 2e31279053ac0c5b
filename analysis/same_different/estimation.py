"""Where each rule's search starts. A rule never ends below one that it contains."""

from collections.abc import Iterable

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Array
from analysis.same_different.forms import FORMS, criteria_for
from analysis.same_different.search import Estimates, Search


def estimate(tables: Array, names: Iterable[str]) -> dict[str, Estimates]:
    """Of these rules and those within them. Tables are observers × ratings × pairs."""
    found: dict[str, Estimates] = {}

    def fit(name: str) -> Estimates:
        if name not in found:
            binary = tables.shape[1] == 2
            inner = [
                _widened(name, other, fit(other))
                for other in FORMS[name].contains
                if binary or FORMS[other].nests
            ]
            found[name] = best_of(name, tables, _starts(name, tables, inner))
            for each in inner:
                found[name] = each.where(
                    each.log_likelihood > found[name].log_likelihood, found[name]
                )
        return found[name]

    return {name: fit(name) for name in names}


def best_of(name: str, tables: Array, starts: list[tuple[Array, Array]]) -> Estimates:
    d_primes, criteria = map(np.concatenate, zip(*starts, strict=True))
    search = Search(name, tables.shape[1] - 1)
    ends = search.climb(np.tile(tables, (len(starts), 1, 1)), d_primes, criteria)
    best = ends.log_likelihood.reshape(len(starts), -1).argmax(axis=0)
    return Estimates(*(part[best * len(tables) + np.arange(len(tables))] for part in ends))


def spread(criteria: Array) -> Array:
    """No rating may start out impossible."""
    return np.asarray(np.sort(criteria) + 0.02 * np.arange(1, criteria.shape[-1] + 1))


def _widened(name: str, inner: str, estimates: Estimates) -> Estimates:
    d_prime, criteria, log_likelihood = estimates
    sides = FORMS[name].contains[inner](d_prime[:, None], *criteria.transpose(1, 0, 2))
    shape = len(d_prime), criteria.shape[2]
    return Estimates(
        d_prime, np.stack([np.broadcast_to(k, shape) for k in sides], 1), log_likelihood
    )


def _starts(name: str, tables: Array, inner: list[Estimates]) -> list[tuple[Array, Array]]:
    form, boundaries = FORMS[name], tables.shape[1] - 1
    if form.sides == 2:
        # The likelihood can peak with the loosest criterion all on one side, or all on the other.
        d_prime, criteria, _ = inner[0]
        lean = abs(criteria) * [[1], [-1]] * np.append(1, np.full(boundaries - 1, 0.2))
        leaning = [(np.maximum(d_prime, 0.5), spread(criteria + side * lean)) for side in (1, -1)]
        return [
            *((np.maximum(each.d_prime, 0.2), spread(each.criteria)) for each in inner),
            *leaning,
        ]

    pooled = np.stack([tables[..., ::3].sum(axis=2), tables[..., 1:3].sum(axis=2)]) + 0.5
    false_alarms, hits = 1 - (pooled.cumsum(axis=2) / pooled.sum(axis=2, keepdims=True))[..., :-1]
    d_prime = 1.7 * np.sqrt(np.maximum((ndtri(hits) - ndtri(false_alarms)).mean(axis=1), 0.05))
    if not form.nests:
        return [
            (d_prime, np.full((len(tables), form.sides, 1), c))
            for c in (-0.7, 0.7)[: 1 + form.sides]
        ]
    return [(d_prime, spread(criteria_for(name, 1.5, false_alarms)[:, None]))]
