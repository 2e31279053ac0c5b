"""How well the rules are recovered from simulated observers."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.same_different.cohort import Cohort
from analysis.same_different.paper.least_squares import least_squares
from analysis.same_different.paper.residuals import MAIN_RULES, is_accepted, mean_residuals
from analysis.same_different.paper.statistics import repeated_measures_anova
from motionlab import compare_rules, fit_rules
from tests.same_different.cohorts import decided_counts

STUDIES = 100


def one_rule(rule, d_prime):
    fits = fit_rules(decided_counts(rule, d_prime, 1000, seed=2027), [rule], bootstrap=399)
    covered = (fits["d_prime_low"] < d_prime) & (d_prime < fits["d_prime_high"])
    bias = fits["d_prime"].mean() - d_prime
    return f"{rule} at {d_prime}: bias {bias:+.3f}, coverage {covered.mean():.1%}"


def one_study(rule, seed):
    random = np.random.default_rng(seed)
    d_primes = abs(np.append(random.normal(1.04, 0.48, 28), random.normal(2.4, 0.31, 26))) + 0.02
    blocks = np.array(
        [decided_counts(rule, d, 10, 18, seed=(seed, n)) for n, d in enumerate(d_primes)], float
    )
    cohort, accepted = Cohort(pd.DataFrame(), blocks), []
    for name in MAIN_RULES:
        effects = repeated_measures_anova(mean_residuals(name, cohort, least_squares(name, blocks)))
        accepted += [name] * is_accepted(effects)
    best = compare_rules(fit_rules(cohort.counts, MAIN_RULES))["rule"][0]
    return best == rule, rule in accepted, any(name[:2] != rule[:2] for name in accepted)


if __name__ == "__main__":
    with Parallel(-1) as parallel:
        print(
            *parallel(delayed(one_rule)(rule, d) for rule in MAIN_RULES for d in (1, 2.4)), sep="\n"
        )
        for rule in MAIN_RULES:
            by_aic, true, other = np.mean(
                parallel(delayed(one_study)(rule, n) for n in range(STUDIES)), axis=0
            )
            print(
                f"{rule}: found by AIC {by_aic:.0%}; the ANOVA accepts it {true:.0%}, the other "
                f"family {other:.0%}"
            )
