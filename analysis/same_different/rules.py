"""The decision rules of Huang et al. (2021), Table 1 and Appendix B.

The two observations x1 and x2 are unit normals around m1 and m2, each −d′/2 for A or +d′/2 for B.
Each rule has its decision beside its probability of "different".
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from analysis.arrays import Array
from analysis.same_different.likelihood_ratio import beyond_boundary, log_cosh, reach_of
from records.errors import UserError

FIRST_MEANS, SECOND_MEANS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]]) / 2  # per unit of d′


class Rule(NamedTuple):
    parameters: tuple[str, ...]
    says_different: Callable[..., Any]  # of x1, x2, d′ and the parameters
    probability: Callable[..., Any]  # of m1, m2 and the parameters
    requires: tuple[Callable[..., Any], str] = (lambda *_: True, "")

    def probabilities(self, d_prime: ArrayLike, *parameters: ArrayLike) -> Array:
        """The last axis is AA, AB, BA, BB."""
        d, *rest = (np.asarray(each, float)[..., None] for each in (d_prime, *parameters))
        return np.asarray(self.probability(d * FIRST_MEANS, d * SECOND_MEANS, *rest))

    def special(self, names: tuple[str, ...], to_general: Callable[..., tuple[Any, ...]]) -> "Rule":
        return Rule(
            names,
            lambda x1, x2, d, *own: self.says_different(x1, x2, d, *to_general(*own)),
            lambda m1, m2, *own: self.probability(m1, m2, *to_general(*own)),
            (lambda *own: self.requires[0](*to_general(*own)), self.requires[1]),
        )


_COVERT = Rule(
    ("c1", "c2"),
    lambda x1, x2, d, c1, c2: (np.minimum(x1, x2) < c1) & (np.maximum(x1, x2) > c2),
    lambda m1, m2, c1, c2: ndtr(c1 - m1) * ndtr(m2 - c2) + ndtr(m1 - c2) * ndtr(c1 - m2),
    (lambda c1, c2: c1 <= c2, "the lower criterion no higher than the upper one"),
)

_EXTENDED_COVERT = Rule(
    ("c1", "c2"),
    lambda x1, x2, d, c1, c2: (np.maximum(x1, x2) > c1) & (np.minimum(x1, x2) < c2),
    lambda m1, m2, c1, c2: np.where(
        c1 < c2,
        1 - ndtr(c1 - m1) * ndtr(c1 - m2) - ndtr(m1 - c2) * ndtr(m2 - c2),
        _COVERT.probability(m1, m2, c2, c1),
    ),
)

_REVERSE = Rule(
    ("k1", "k2"),
    lambda x1, x2, d, k1, k2: (x1 < -k1) & (x2 > k1) | (x1 > k2) & (x2 < -k2),
    lambda m1, m2, k1, k2: ndtr(-k1 - m1) * ndtr(m2 - k1) + ndtr(m1 - k2) * ndtr(-k2 - m2),
    (lambda k1, k2: np.minimum(k1, k2) >= 0, "criteria of 0 or more"),
)

_DIFFERENCING = Rule(
    ("k1", "k2"),
    lambda x1, x2, d, k1, k2: (x2 - x1 < -k1) | (x2 - x1 > k2),
    lambda m1, m2, k1, k2: ndtr((m1 - m2 - k1) / 2**0.5) + ndtr((m2 - m1 - k2) / 2**0.5),
    (lambda k1, k2: k1 + k2 >= 0, "criteria whose sum is 0 or more"),
)

# β is the ratio of "different" to "same". β1 holds where x2 > x1, and β2 elsewhere.
_LIKELIHOOD_RATIO = Rule(
    ("beta1", "beta2"),
    lambda x1, x2, d, beta1, beta2: (
        log_cosh(d * (x2 - x1) / 2) - log_cosh(d * (x1 + x2) / 2)
        > np.log(np.where(x2 > x1, beta1, beta2))
    ),
    lambda m1, m2, beta1, beta2: (
        beyond_boundary(m1, m2, reach_of(beta1, 2 * abs(m1)))
        + beyond_boundary(m2, m1, reach_of(beta2, 2 * abs(m1)))
    ),
    (lambda beta1, beta2: np.minimum(beta1, beta2) > 0, "β above 0"),
)

# Eq. 1, mended: right-angled corners at ±ln β / d′ stand in for the curved boundary.
CORNER = _EXTENDED_COVERT.special(("k",), lambda k: (k, -k))
_LIKELIHOOD_CORNER = Rule(
    ("beta",),
    lambda x1, x2, d, beta: CORNER.says_different(x1, x2, d, np.log(beta) / d),
    lambda m1, m2, beta: CORNER.probability(m1, m2, np.log(beta) / (2 * abs(m1))),
    (lambda beta: beta > 0, "β above 0"),
)

RULES = {
    "independence": _COVERT.special((), lambda: (0.0, 0.0)),
    "CC1": _COVERT.special(("c",), lambda c: (c, c)),
    "CC2s": _COVERT.special(("k",), lambda k: (-k, k)),
    "CC2a": _COVERT,
    "RC2s": _REVERSE.special(("k",), lambda k: (k, k)),
    "RC2a": _REVERSE,
    "DF1": _DIFFERENCING.special(("k",), lambda k: (k, k)),
    "DF2": _DIFFERENCING,
    "LR1": _LIKELIHOOD_RATIO.special(("beta",), lambda beta: (beta, beta)),
    "LR2": _LIKELIHOOD_RATIO,
    "LR1_corner": _LIKELIHOOD_CORNER,
    "CCext": _EXTENDED_COVERT,
}


def rule_name(given: str) -> str:
    """In any letter case."""
    names = {name.lower(): name for name in RULES}
    if (key := str(given).strip().lower().replace("-", "_")) not in names:
        raise UserError(f"{given!r} is no decision rule. Choose from: {', '.join(RULES)}.")
    return names[key]


def checked_probabilities(
    name: str, d_prime: ArrayLike, given: tuple[ArrayLike, ...], named: dict[str, ArrayLike]
) -> Array:
    rule = RULES[name := rule_name(name)]
    if len(given) + len(named) != len(rule.parameters) or set(named) != set(
        rule.parameters[len(given) :]
    ):
        raise UserError(f"{name} takes {' and '.join(['d_prime', *rule.parameters])}.")
    d, *values = (
        np.asarray(each, float)
        for each in (d_prime, *given, *map(named.__getitem__, rule.parameters[len(given) :]))
    )
    if not np.all((d > 0 if name.startswith("LR") else d >= 0) & (d <= 20)):
        raise UserError("d_prime must be from 0 to 20, and above 0 for a likelihood-ratio rule.")
    if not np.all(rule.requires[0](*values)) or any(np.isnan(each).any() for each in values):
        raise UserError(f"{name} needs {rule.requires[1] or 'numbers'}.")
    return rule.probabilities(d, *values)
