"""motionlab's Python API. Each function imports what it needs, so that commands start quickly."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from records.errors import UserError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray

    from analysis.psychometric.fit import PsychometricFit

__all__ = [
    "UserError",
    "classify_series",
    "compare_rules",
    "estimate_power",
    "fit_psychometric",
    "fit_rules",
    "generate_series",
    "load_study",
    "rule_probabilities",
]


def load_study(
    study: str | Path = ".",
    *,
    kind: str | None = None,
    protocol: str | None = None,
    include_excluded: bool = False,
) -> pd.DataFrame:
    """Every saved row of one kind, with the columns of the CSVs and `series_px` as lists.

    The kind is by default `real`, or else the only one there. Training, practice and timeouts are
    included, but not observers who were excluded. A damaged session raises UserError.
    """
    import pandas as pd

    from analysis.dataset import load_dataset
    from records.errors import suggestion
    from records.names import Kind
    from records.study import Study

    if kind is not None and kind not in list(Kind):
        raise UserError(f"{kind!r} is no kind of session. {suggestion(kind, map(str, Kind))}")
    folder = Study.open(Path(study))
    dataset = load_dataset(folder, Kind(kind) if kind else None, everyone=include_excluded)
    if dataset.problems:
        raise UserError("\n".join(dataset.problems))
    if not dataset.by_protocol:
        raise UserError("Every observer is excluded. To load them, give include_excluded=True.")
    if protocol is not None and protocol not in dataset.by_protocol:
        advice = suggestion(protocol, dataset.by_protocol)
        raise UserError(f"There are no {dataset.kind} trials of {protocol!r}. {advice}")
    protocols = [protocol] if protocol else sorted(dataset.by_protocol)
    return pd.concat(map(dataset.trials, protocols), ignore_index=True)


def generate_series(
    noise: str,
    exponent: float | None = None,
    *,
    count: int = 1,
    length: int = 100,
    direction: str = "forward",
    seed: int | None = None,
) -> NDArray[np.float64]:
    """The paper's AR(4) series, in its pixels, as `count` rows of `length` values.

    `noise` is `bimodal` (exponent under 1), `super_gaussian` (over 1), `gaussian` or
    `smoothed_uniform`. Unlike a session's series, these are not kept within the screen.
    """
    from analysis.arrow_of_time.standalone import published_series

    return published_series(noise, exponent, count, length, direction, seed)


def classify_series(
    series: ArrayLike, method: str, noise: str | None = None, exponent: float | None = None
) -> NDArray[np.float64]:
    """One score per row: positive for forward, negative for backward, and zero for a tie.

    `resdep` and `heuristic` take any series; without `noise`, the heuristic goes by the kurtosis.
    `bayes`, `exact` and `network` give log odds under the paper's process, in its pixels, and need
    `noise` and `exponent` as `generate_series` does. A network trains on first use.
    """
    from analysis.arrow_of_time.standalone import classified

    return classified(series, method, noise, exponent)


def fit_psychometric(
    levels: ArrayLike,
    correct: ArrayLike,
    trials: ArrayLike = 1,
    sigmoid: str = "normal",
    slope: str | None = None,
    *,
    guess: float | None = 0.5,
    log_axis: bool = False,
) -> PsychometricFit:
    """psignifit 4's Bayesian beta-binomial fit to `correct` answers out of `trials` at each level.

    `sigmoid` is `normal` or `logistic`. `slope` is `rising` or `falling`, by default from the data.
    A `guess` of None is fitted too. Check `in_range` before you use `threshold`.
    """
    from analysis.psychometric.blocks import Blocks
    from analysis.psychometric.fit import PsychometricFit

    return PsychometricFit(Blocks.of(levels, correct, trials), sigmoid, slope, guess, log_axis)


def rule_probabilities(
    rule: str, d_prime: ArrayLike, *criteria: ArrayLike, **named: ArrayLike
) -> NDArray[np.float64]:
    """The probabilities of "different" for the pairs AA, AB, BA and BB, along the last axis.

    Criteria go by position or by name: `c` for CC1; `c1`, `c2` for CC2a and CCext; `k` for CC2s,
    RC2s and DF1; `k1`, `k2` for RC2a and DF2; `beta` for LR1 and LR1_corner; `beta1`, `beta2` for
    LR2; and none for independence.
    """
    from analysis.same_different.rules import checked_probabilities

    return checked_probabilities(rule, d_prime, criteria, named)


def fit_rules(
    counts: ArrayLike, rules: Sequence[str] | None = None, *, bootstrap: int = 0, seed: int = 0
) -> pd.DataFrame:
    """Each decision rule's maximum-likelihood fit to each observer, one per row.

    `counts` is observers × pairs × ratings. The pairs are AA, AB, BA and BB, or just same and
    different. Ratings run from surely same to surely different. `bootstrap` resamples, such as
    399, give each observer's best rule an interval. Read `note` before you use `d_prime`.
    """
    from analysis.same_different.fit import fit_table

    return fit_table(counts, rules, bootstrap, seed)


def compare_rules(fits: pd.DataFrame) -> pd.DataFrame:
    """The group's summed AIC and BIC with their weights, from `fit_rules`; the best comes first."""
    from analysis.same_different.ranking import group_table

    return group_table(fits)


def estimate_power(
    protocol: str,
    trials: Sequence[int] = (),
    observers: Sequence[int] = (),
    *,
    studies: int = 100,
    truth: float | None = None,
    rules: Sequence[str] | None = None,
    seed: int = 0,
    study: str | Path = ".",
) -> pd.DataFrame:
    """How well simulated studies recover the truth, for each number of trials and of observers.

    Both default to the protocol's. `truth` is the d′ or the threshold to simulate. The work goes
    through joblib, so `joblib.parallel_config` can send it to a cluster.
    """
    from analysis.cache import silently
    from motionlab.power_designs import power_table

    return power_table(
        Path(study), protocol, trials, observers, studies, truth, rules, seed, silently
    )
