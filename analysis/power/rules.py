"""How precise d′ will be, and how often the true rule will be found."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.arrays import Array
from analysis.cache import Progress
from analysis.plotting import panels
from analysis.power.sweep import sweep
from analysis.same_different.bootstrap import simulated_tables
from analysis.same_different.estimation import estimate
from analysis.same_different.fit import chosen_rules
from analysis.same_different.forms import FORMS
from analysis.same_different.ranking import verdicts
from analysis.same_different.typical import typical_criteria
from records.errors import UserError
from stimuli.seeds import derive_seed

RIVALS = ("DF1", "DF2", "LR1", "LR2")
NO_WINNER = "tie"
_OBSERVERS_AT_ONCE = 150


def simulate_studies(
    truth: str,
    rules: Sequence[str],
    d_primes: Array,
    trials: int,
    ratings: int,
    studies: int,
    seed: int,
) -> tuple[Array, Array]:
    """For studies × observers: d′ under the true rule, and each rule's AIC."""
    random = np.random.default_rng(seed)
    criteria = {d: typical_criteria(truth, d, ratings) for d in set(d_primes)}
    everyone = np.tile(d_primes, studies)
    per_pair = random.multinomial(trials, [0.25] * 4, len(everyone)).astype(float)
    tables = simulated_tables(
        truth, everyone, np.array([criteria[d] for d in everyone]), per_pair, random
    )
    fits = estimate(tables, rules)
    aic = [
        2 * (1 + FORMS[name].sides * (ratings - 1) - fits[name].log_likelihood) for name in rules
    ]
    shape = studies, len(d_primes)
    return fits[truth].d_prime.reshape(shape), np.transpose(aic).reshape(*shape, -1)


def rule_power(
    d_primes: Sequence[float],
    ratings: int,
    rules: Sequence[str] | None,
    designs: Sequence[tuple[int, int]],
    studies: int,
    seed: int,
    progress: Progress,
) -> pd.DataFrame:
    """Each design is trials and observers, who keep the proportions of `d_primes`."""
    names = chosen_rules(rules or RIVALS)
    if ratings > 2 and (binary := [name for name in names if not FORMS[name].nests]):
        raise UserError(f"{binary[0]} gives only binary answers. Use it with a binary protocol.")
    if not all(0 < d <= 5 for d in d_primes):
        raise UserError("d′ must be above 0, and at most 5.")
    jobs, owners = [], []
    for (trials, observers), truth in product(designs, names):
        own = np.sort(d_primes)[
            ((np.arange(observers) + 0.5) * len(d_primes) / observers).astype(int)
        ]
        step = max(1, _OBSERVERS_AT_ONCE // observers)
        for start in range(0, studies, step):
            own_seed = derive_seed(seed, trials, observers, truth, start)
            jobs.append((truth, names, own, trials, ratings, min(step, studies - start), own_seed))
            owners.append((trials, observers, truth))
    results = sweep(simulate_studies, jobs, progress)

    rows: list[dict[str, Any]] = []
    for key in dict.fromkeys(owners):
        mine = [n for n, owner in enumerate(owners) if owner == key]
        found, aic = (np.concatenate([results[n][part] for n in mine]) for part in (0, 1))
        own = jobs[mine[0]][2]
        for d_prime in np.unique(own):
            estimates = found[:, own == d_prime]
            low, high = np.quantile(estimates, [0.025, 0.975])
            rows.append(
                dict(zip(("trials", "observers", "true_rule"), key, strict=True))
                | {"d_prime": d_prime, "bias": estimates.mean() - d_prime, "sd": estimates.std()}
                | {"low": low, "high": high, "group_sd": estimates.mean(axis=1).std()}
                | _choices("observer", names, verdicts(aic[:, own == d_prime]))
                | _choices("study", names, verdicts(aic.sum(axis=1), len(own)))
            )
    table = pd.DataFrame(rows)
    for level in ("observer", "study"):
        table[f"found_per_{level}"] = [row[f"{level}_chose_{row['true_rule']}"] for row in rows]
    return table


def _choices(level: str, names: Sequence[str], chosen: np.ndarray) -> dict[str, float]:
    best = (chosen == "best").reshape(-1, len(names))
    shares = [*best.mean(axis=0), 1 - best.any(axis=1).mean()]
    return {
        f"{level}_chose_{name}": each
        for name, each in zip((*names, NO_WINNER), shares, strict=True)
    }


def confusion_figure(table: pd.DataFrame) -> Figure:
    """A row per design: single observers at each d′, and then whole studies."""
    matrices = {}
    for (trials, observers), design in table.groupby(["trials", "observers"], sort=False):
        for d_prime, rows in design.groupby("d_prime"):
            matrices[f"One observer of {observers}\n{trials} trials, d′ {d_prime:.2f}"] = (
                rows,
                "observer",
            )
        matrices[f"A study of {observers}\n{trials} trials each"] = (
            design.drop_duplicates("true_rule"),
            "study",
        )
    figure, axes = panels(
        len(matrices),
        min(4, 1 + table["d_prime"].nunique()),
        1.2 + 0.4 * table["true_rule"].nunique(),
    )
    for ax, (title, (rows, level)) in zip(axes, matrices.items(), strict=True):
        shares = 100 * rows.set_index("true_rule").filter(like=f"{level}_chose_")
        ax.pcolormesh(shares, cmap="Blues", vmin=0, vmax=100)
        for (row, column), percent in np.ndenumerate(shares.to_numpy()):
            colour = "white" if percent > 60 else "black"
            ax.text(
                column + 0.5, row + 0.5, f"{percent:.0f}", color=colour, ha="center", va="center"
            )
        chosen = shares.columns.str.removeprefix(f"{level}_chose_")
        ax.set_xticks(np.arange(len(chosen)) + 0.5, chosen, rotation=90 * (len(chosen) > 6))
        ax.set_yticks(np.arange(len(shares)) + 0.5, shares.index)
        ax.set(xlabel="Chosen by AIC (%)", ylabel="True rule", ylim=(len(shares), 0))
        ax.set_title(title, fontsize="medium")
    return figure
