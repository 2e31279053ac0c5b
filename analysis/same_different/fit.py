"""Every rule's fit to every observer, as one table."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.same_different.bootstrap import resampled, saturated
from analysis.same_different.counts import CEILING, Counts
from analysis.same_different.estimation import estimate
from analysis.same_different.forms import FORMS, fitted_as
from analysis.same_different.likelihood_ratio import MOST_D_PRIME
from analysis.same_different.ranking import verdicts, weights
from analysis.same_different.rules import RULES, rule_name
from analysis.same_different.search import Estimates, Search
from analysis.same_different.symmetry import p_value, symmetry_tests
from records.errors import UserError

RESAMPLES = 399
BIASED_UNDER = 0.75

Columns = dict[str, Any]  # of observers × rules, or of what broadcasts to that


def chosen_rules(rules: Sequence[str] | None, is_pooled: bool = False) -> list[str]:
    if rules is None:
        return [name for name, form in FORMS.items() if form.is_symmetric or not is_pooled]
    names = list(
        dict.fromkeys(
            fitted_as(rule_name(each)) for each in ([rules] if isinstance(rules, str) else rules)
        )
    )
    if not names:
        raise UserError("Name at least one rule, or leave rules out for all.")
    return names


def fit_table(
    given: ArrayLike, rules: Sequence[str] | None, resamples: int, seed: int
) -> pd.DataFrame:
    if resamples and not 39 <= resamples <= 100_000:
        raise UserError(f"A 95% interval takes 39 to 100,000 resamples, not {resamples}.")
    whole = Counts.of(given)
    names = chosen_rules(rules, whole.is_pooled)
    split = [name for name in names if not FORMS[name].nests and whole.tables.shape[1] > 2]
    halves = whole.at_middle() if split else whole
    fitted = estimate(whole.tables, [name for name in names if name not in split])
    fitted |= estimate(halves.tables, split)
    each = [
        _columns(name, halves if name in split else whole, fitted[name], name in split)
        for name in names
    ]
    columns = {key: np.stack([own[key] for own in each], axis=1) for key in each[0]}

    columns["aic_weight"], columns["bic_weight"] = weights(columns["aic"]), weights(columns["bic"])
    columns["verdict"] = verdicts(columns["aic"])
    intervals, random = np.full((*columns["aic"].shape, 3), np.nan), np.random.default_rng(seed)
    for index, name in enumerate(names if resamples else ()):
        if (leads := columns["verdict"][:, index] != "").any():
            own = Estimates(*(part[leads] for part in fitted[name]))
            intervals[leads, index] = resampled(name, whole.tables[leads], own, resamples, random)
    columns["d_prime_low"], columns["d_prime_high"], columns["fit_p_bootstrap"] = (
        intervals.transpose(2, 0, 1)
    )
    columns |= {name: p[:, None] for name, p in symmetry_tests(whole.tables.mT).items()}
    columns |= {"observer": np.arange(len(whole.tables))[:, None], "rule": np.array(names)}
    return pd.DataFrame(
        {key: np.broadcast_to(columns[key], intervals.shape[:2]).ravel() for key in _ORDER}
    )


_ORDER = (
    *("observer", "rule", "d_prime", "d_prime_se", "d_prime_low", "d_prime_high"),
    *("verdict", "note"),
    *("log_likelihood", "parameters", "aic", "aic_weight", "bic", "bic_weight", "aic_middle_split"),
    *("g2", "df", "fit_p", "fit_p_bootstrap", "p_aa_bb", "p_ab_ba", "criteria"),
)


def _columns(name: str, counts: Counts, fitted: Estimates, is_split: bool) -> Columns:
    form, (d_prime, criteria, log_likelihood) = FORMS[name], fitted
    parameters = 1 + form.sides * counts.boundaries
    reason = counts.unidentified(name)
    ceiling = counts.at_ceiling() | (d_prime > MOST_D_PRIME - 0.01)
    reason = np.where((reason == "") & ceiling, CEILING, reason)
    known = np.where(reason == "", 1, np.nan)
    ranked = known * (np.nan if is_split else 1)

    z = counts.above_chance_z()
    cautions = {
        "fitted at the middle split, and not ranked": np.full(len(known), is_split),
        "below chance: are the answers coded the other way round?": z < -3,
        "no better than chance": (z >= -3) & (z < 1.645),
        f"a d′ under {BIASED_UNDER} is biased upward": d_prime < BIASED_UNDER,
    }
    notes = [
        "; ".join(filter(None, [why, *(() if why else compress(cautions, flags)), gaps]))
        for why, gaps, *flags in zip(
            reason.tolist(), counts.gaps(), *cautions.values(), strict=True
        )
    ]
    values = [
        each.tolist() for each in form.to_parameters(d_prime[:, None], *criteria.transpose(1, 0, 2))
    ]
    named = [
        None if why else dict(zip(RULES[name].parameters, own, strict=True))
        for why, *own in zip(reason, *values, strict=True)
    ]

    aic, trials = 2 * parameters - 2 * log_likelihood, np.maximum(counts.tables.sum(axis=(1, 2)), 1)
    g2 = known * np.maximum(2 * (saturated(counts.tables) - log_likelihood), 0)
    df = np.maximum(counts.free_cells - parameters, 0)
    return {
        "d_prime": known * np.where(d_prime < 2e-4, 0, d_prime),
        "d_prime_se": known * Search(name, criteria.shape[2]).standard_error(counts.tables, fitted),
        "log_likelihood": log_likelihood,
        "parameters": parameters,
        "aic": ranked * aic,
        "bic": ranked * (parameters * np.log(trials) - 2 * log_likelihood),
        "aic_middle_split": known * aic * (1 if is_split else np.nan),
        "g2": g2,
        "df": df,
        "fit_p": p_value(g2, df),
        "note": np.array(notes, object),
        "criteria": np.array(named, object),
    }
