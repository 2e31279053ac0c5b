"""Rule fitting beside SciPy's optimiser, sensPy and the paper's full grid."""

import warnings

import numpy as np
import senspy
from scipy.optimize import minimize
from scipy.special import ndtri
from timing import race

from analysis.same_different.bootstrap import simulated_tables
from analysis.same_different.forms import FORMS, cell_probabilities, cumulative
from analysis.same_different.likelihood_ratio import beyond_boundary
from analysis.same_different.paper import least_squares as paper
from analysis.same_different.rules import FIRST_MEANS, SECOND_MEANS
from motionlab import fit_rules

RULES = ("DF1", "DF2", "LR1", "LR2")
random = np.random.default_rng(2027)


def cohort(observers=54, blocks=10, rule=None):
    """Observers × blocks × pairs × ratings, with the paper's spread of d′ and varied criteria."""
    people = []
    for n in range(observers):
        name = rule or RULES[n % 4]
        d_prime = abs(random.normal(*((1.04, 0.48) if n < observers * 28 / 54 else (2.4, 0.31))))
        k = (
            -(2**0.5)
            * ndtri(np.array([0.8, 0.55, 0.35, 0.18, 0.06]) / 2)
            * random.uniform(0.8, 1.2)
        )
        criteria = np.outer([1] if name.endswith("1") else [0.7, 1.3], k)
        trials = random.multinomial(720 // blocks, [0.25] * 4, blocks)
        people.append(
            simulated_tables(
                name, np.full(blocks, d_prime), np.tile(criteria, (blocks, 1, 1)), trials, random
            ).mT
        )
    return np.array(people)


def exact(name, d_prime, *criteria):
    """The likelihood-ratio rules by 32-node integrals, with the boundary's reach as criterion."""
    if name.startswith("DF"):
        return cumulative(name, d_prime, *criteria)
    m1, m2 = d_prime * FIRST_MEANS, d_prime * SECOND_MEANS
    first = beyond_boundary(m1, m2, criteria[0][:, None], 32)
    return first + (
        first[:, [0, 2, 1, 3]]
        if name == "LR1"
        else beyond_boundary(m2, m1, criteria[1][:, None], 32)
    )


def scipy_fit(counts, name, model):
    sides, by_reach = FORMS[name].sides, model is exact and name.startswith("LR")

    def cost(values):
        beyond = model(name, values[0], *values[1:].reshape(sides, 5).cumsum(axis=1))
        return -(counts.T * np.log(cell_probabilities(beyond))).sum()

    start = [1.5, *[-1.1 if by_reach else 0.4, *[0.55] * 4] * sides]
    first = (None, None) if by_reach else (0, None)
    return -minimize(cost, start, bounds=[(0.01, 8), *[first, *[(1e-6, None)] * 4] * sides]).fun


def likelihood():
    for model, label in ((exact, "exact integrals"), (cumulative, "our own table")):
        ours, theirs = race(
            f"54 observers × 4 rules, SciPy on {label}",
            lambda counts: fit_rules(counts, RULES)["log_likelihood"],
            lambda counts, model=model: [
                scipy_fit(own, name, model) for own in counts for name in RULES
            ],
            [cohort().sum(axis=1) for _ in range(5)],
        )
        behind = np.subtract(theirs, ours)
        print(
            f"  worse by over 0.01: {(behind > 0.01).sum()} of {behind.size}; better: "
            f"{(behind < -0.01).sum()}"
        )

    warnings.simplefilter("ignore")
    pooled = [
        np.array([own[0] + own[3], own[1] + own[2]], int)
        for own in cohort(20, rule="DF1").sum(axis=1)
    ]
    ours, theirs = race(
        "one DF1 rating fit, sensPy's dod",
        lambda counts: fit_rules(counts, ["DF1"])["d_prime"][0],
        lambda counts: senspy.dod(*counts).d_prime,
        pooled,
    )
    print(f"  largest difference in d′: {abs(np.subtract(ours, theirs)).max():.4f}")


def full_grid(name, by_block):
    models = [paper.model_points(name, d_prime) @ paper.SPACE for d_prime in paper.D_PRIMES]
    found = []
    for points in paper.block_points(name, by_block):
        points = points[~np.isnan(points[..., 0])] @ paper.SPACE
        costs = [
            ((points[:, None] - model) ** 2).sum(axis=-1).min(axis=1).sum() for model in models
        ]
        found.append(paper.D_PRIMES[np.argmin(costs)])
    return found


def least_squares():
    for name in RULES:
        ours, theirs = race(
            f"the paper's method for {name}, 54 observers, every grid point",
            lambda by_block, name=name: paper.least_squares(name, by_block).d_prime,
            lambda by_block, name=name: full_grid(name, by_block),
            [cohort()],
        )
        print(f"  equal d′: {np.isclose(ours, theirs).sum()} of 54")


if __name__ == "__main__":
    likelihood()
    least_squares()
