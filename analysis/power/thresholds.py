"""How precise a threshold will be."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.arrays import Array
from analysis.arrow_of_time.thresholds import FEWEST_LEVELS, fit_counts, shape_of
from analysis.cache import Progress
from analysis.plotting import BLUE, ORANGE, guide, legend_below, panels
from analysis.power.sweep import sweep
from analysis.psychometric.model import SIGMOIDS
from analysis.published import THRESHOLDS
from configs.arrow_of_time import ArrowProtocol
from records.errors import UserError
from stimuli.seeds import derive_seed

# Assumed, since the paper gives only thresholds
WIDTHS = {"bimodal": 0.7, "super_gaussian": 1.5, "length": 50}
LAPSE = 0.02
_STUDIES_AT_ONCE = 10


class Truth(NamedTuple):
    noise: str
    level: str
    levels: tuple[float, ...]
    threshold: float
    width: float


def truths_of(protocol: ArrowProtocol, threshold: float | None) -> list[Truth]:
    truths = []
    for family in protocol.families:
        exponents = tuple(filter(None, family.exponents))
        for level, levels in (("exponent", exponents), ("length", family.lengths)):
            if len(set(levels)) >= FEWEST_LEVELS:
                curve = family.noise if level == "exponent" else level
                typical, width = THRESHOLDS[curve], WIDTHS[curve]
                if threshold is None or min(levels) <= threshold <= max(levels):
                    truths.append(Truth(family.noise, level, levels, threshold or typical, width))
    if not truths:
        raise UserError(
            f"{protocol.name} has no curve of {FEWEST_LEVELS} or more levels"
            + (
                f" around {threshold:g}. Choose a threshold within them."
                if threshold is not None
                else ", so it measures no threshold."
            )
        )
    return truths


def simulate_fits(truth: Truth, trials: int, studies: int, seed: int) -> Array:
    """For each study: the threshold, its interval, and whether it is within the levels."""
    sigmoid, slope = shape_of(truth.noise, truth.level)
    t = (np.array(truth.levels) - truth.threshold) / truth.width * (1 if slope == "rising" else -1)
    chances = 0.5 + (0.5 - LAPSE) * SIGMOIDS[sigmoid].value(t)
    drawn = np.random.default_rng(seed).binomial(trials, chances, (studies, len(t)))
    fits = [
        fit_counts(truth.noise, truth.level, truth.levels, correct, trials) for correct in drawn
    ]
    return np.array(
        [(fit.threshold, fit.threshold_low, fit.threshold_high, fit.in_range) for fit in fits]
    )


def threshold_power(
    truths: Sequence[Truth],
    designs: Sequence[tuple[int, int]],
    studies: int,
    seed: int,
    progress: Progress,
) -> pd.DataFrame:
    """Each design is trials per level and observers. It gives one observer's fit and the pool's."""
    cases = [
        (truth, trials, n)
        for truth, (trials, observers) in product(truths, designs)
        for n in (1, observers)
    ]
    cases, starts = list(dict.fromkeys(cases)), range(0, studies, _STUDIES_AT_ONCE)
    jobs = [
        (
            truth,
            trials * pooled,
            min(_STUDIES_AT_ONCE, studies - start),
            derive_seed(seed, truth, trials, pooled, start),
        )
        for (truth, trials, pooled), start in product(cases, starts)
    ]
    results = np.concatenate(sweep(simulate_fits, jobs, progress)).reshape(len(cases), studies, -1)
    rows = []
    for (truth, trials, pooled), (found, low, high, in_range) in zip(
        cases, results.mT, strict=True
    ):
        rows.append(
            {"noise": truth.noise, "level": truth.level, "trials": trials, "observers": pooled}
            | {
                "threshold": truth.threshold,
                "bias": found.mean() - truth.threshold,
                "sd": found.std(),
            }
            | dict(zip(("low", "high"), np.quantile(found, [0.025, 0.975]), strict=True))
            | {"interval_width": np.median(high - low), "in_range": in_range.mean()}
            | {"covered": np.mean((low <= truth.threshold) & (truth.threshold <= high))}
        )
    return pd.DataFrame(rows)


def precision_figure(table: pd.DataFrame) -> Figure:
    curves = list(table.groupby(["noise", "level"], sort=False))
    figure, axes = panels(len(curves), 2, 3)
    for ax, ((noise, level), rows) in zip(axes, curves, strict=True):
        x = np.arange(len(rows))
        guide(ax, rows["threshold"].iloc[0])
        ax.vlines(x, rows["low"], rows["high"], BLUE, linewidth=3, label="95% of the estimates")
        ax.plot(x, rows["threshold"] + rows["bias"], "o", color=ORANGE, label="Their mean")
        ax.set_xticks(x, [f"{n}\n× {trials}" for n, trials in rows[["observers", "trials"]].values])
        ax.set(title=str(noise).replace("_", " "), xlim=(-0.6, len(rows) - 0.4))
        ax.set(xlabel="Observers pooled × trials per level", ylabel=f"Threshold ({level})")
    legend_below(figure)
    return figure
