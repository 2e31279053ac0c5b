"""Simulated rating tables, made by the rules' decisions and not by their probabilities."""

import numpy as np

from analysis.same_different.forms import FORMS
from analysis.same_different.rules import RULES
from analysis.same_different.typical import typical_criteria

MEANS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]]) / 2


def decided_counts(name, d_prime, observers, per_pair=180, ratings=6, seed=0):
    """Observers × pairs × ratings."""
    noise = np.random.default_rng(seed).standard_normal((2, observers, 4, per_pair, 1))
    x1, x2 = noise + d_prime * MEANS[:, None, :, None, None]
    criteria = typical_criteria(name, d_prime, ratings)
    parameters = FORMS[name].to_parameters(np.asarray(d_prime), *criteria)
    given = RULES[name].says_different(x1, x2, d_prime, *parameters).sum(axis=-1)
    return (given[..., None] == np.arange(ratings)).sum(axis=2)
