"""Each rule as it is fitted: with criteria k that grow stricter, so that ratings nest.

A form has one k per rating boundary, or two if the rule treats two sides differently.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Array
from analysis.same_different.likelihood_ratio import beta_of, side_rates
from analysis.same_different.rules import CORNER, RULES


class Form(NamedTuple):
    sides: int
    loosest: Literal["free", "each", "sum"]  # which of the first criteria must be 0 or more
    to_parameters: Callable[..., tuple[Any, ...]]  # from d′ and the criteria
    # The rules within it, each with the map from d′ and that one's criteria to ours
    contains: dict[str, Callable[..., tuple[Any, ...]]]
    equal_pairs: tuple[int, ...] = (0, 1, 1, 0)  # of AA, AB, BA and BB, by its symmetries
    shortcut: Callable[..., Array] | None = None
    nests: bool = True  # if not, it can give only binary answers

    @property
    def is_symmetric(self) -> bool:
        """Then only "same or different" matters about a pair."""
        return max(self.equal_pairs) == 1


def _likelihood_ratio(d_prime: Array, *criteria: Array) -> Array:
    sides = [side_rates(d_prime, k) for k in criteria]
    (same1, own1, other1), (same2, own2, other2) = sides[0], sides[-1]
    return np.stack(
        np.broadcast_arrays(same1 + same2, own1 + other2, other1 + own2, same1 + same2), -1
    )


def _as_they_are(d_prime: Array, *criteria: Array) -> tuple[Array, ...]:
    return criteria


def _betas(d_prime: Array, *criteria: Array) -> tuple[Array, ...]:
    return tuple(beta_of(d_prime, k) for k in criteria)


def _unbiased(d_prime: Array) -> tuple[Array]:
    """The k of β = 1."""
    return (-(2**0.5) * ndtri(RULES["independence"].probabilities(d_prime)[..., 0] / 2),)


def _twice(d_prime: Array, k: Array) -> tuple[Array, Array]:
    return k, k


_ORDER_MATTERS, _STIMULUS_MATTERS = (0, 1, 2, 0), (0, 1, 1, 2)

# A rule comes after those within it.
FORMS = {
    "independence": Form(0, "free", _as_they_are, {}, nests=False),
    "CC1": Form(
        1, "free", _as_they_are, {"independence": lambda d: (0,)}, _STIMULUS_MATTERS, nests=False
    ),
    "CC2s": Form(1, "each", _as_they_are, {"independence": lambda d: (0,)}),
    "CC2a": Form(
        2,
        "sum",
        lambda d, k1, k2: (-k1, k2),
        {"CC2s": _twice, "CC1": lambda d, c: (-c, c)},
        _STIMULUS_MATTERS,
    ),
    "RC2a": Form(2, "each", _as_they_are, {"CC2s": _twice}, _ORDER_MATTERS),
    "DF1": Form(1, "each", _as_they_are, {}),
    "DF2": Form(2, "sum", _as_they_are, {"DF1": _twice}, _ORDER_MATTERS),
    "LR1": Form(1, "each", _betas, {"independence": _unbiased}, shortcut=_likelihood_ratio),
    "LR2": Form(2, "each", _betas, {"LR1": _twice}, _ORDER_MATTERS, _likelihood_ratio),
    "LR1_corner": Form(
        1,
        "free",
        lambda d, k: (np.exp(d * k),),
        {"CC2s": _as_they_are},
        shortcut=CORNER.probabilities,
    ),
    "CCext": Form(
        2,
        "free",
        lambda d, k1, k2: (k1, -k2),
        {"LR1_corner": _twice, "CC2a": lambda d, k1, k2: (k2, k1)},
        _STIMULUS_MATTERS,
    ),
}


def fitted_as(name: str) -> str:
    return "CC2s" if name == "RC2s" else name


def cumulative(name: str, d_prime: Array, *criteria: Array) -> Array:
    """The probability of an answer beyond each boundary. The last axis is the four pairs."""
    form = FORMS[name]
    if form.shortcut:
        return form.shortcut(d_prime, *criteria)
    return RULES[name].probabilities(d_prime, *form.to_parameters(d_prime, *criteria))


def cell_probabilities(beyond: Array) -> Array:
    """From boundaries × pairs to ratings × pairs."""
    cells: Array = np.concatenate([1 - beyond[..., :1, :], beyond], axis=-2)
    cells[..., 1:-1, :] -= beyond[..., 1:, :]
    return cells.clip(1e-13)


def criteria_for(name: str, d_prime: float, false_alarms: Array) -> Array:
    """The k, alike on both sides, that give these rates, or come as near as the rule can."""
    form = FORMS[name]
    ks = np.linspace(-7 if form.loosest == "free" and form.nests else 0, 9, 400)
    rates = cumulative(name, np.asarray(d_prime), *[ks] * form.sides)[..., ::3].mean(axis=-1)
    return np.asarray(np.interp(false_alarms, rates[::-1], ks[::-1]))
