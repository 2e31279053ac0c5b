"""A typical observer under each rule, for simulations."""

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Array
from analysis.same_different.forms import FORMS, criteria_for, cumulative

# d′ is then 1.11 at 4° and 2.22 at 8°; the paper's groups had 1.04 and 2.40.
DIRECTION_NOISE_DEG = 3.6
FALSE_ALARM_RATES = (0.80, 0.55, 0.35, 0.18, 0.06)  # that symmetric criteria would give
ASYMMETRY = 0.3


def typical_criteria(name: str, d_prime: float, ratings: int) -> Array:
    """Sides × boundaries. With two answers only the loosest is left: "same" only when certain."""
    form, last = FORMS[name], len(FALSE_ALARM_RATES) - 1
    if not form.nests:
        return np.full((form.sides, 1), ASYMMETRY)
    places = np.linspace(0, last, ratings - 1)
    rates = np.interp(places if ratings > 6 else places.round(), range(last + 1), FALSE_ALARM_RATES)
    if name[:2] in ("DF", "LR") and form.loosest != "free":
        k = -(2**0.5) * ndtri(rates / 2)
    else:
        # The classification rules cannot pass 1/2, so theirs are shares of the most they can.
        most = 1 if form.loosest == "free" else cumulative("independence", np.asarray(d_prime))[0]
        k = criteria_for(name, d_prime, most * rates)
    return np.asarray(k + np.outer([0] if form.sides == 1 else [-ASYMMETRY, ASYMMETRY], abs(k)))
