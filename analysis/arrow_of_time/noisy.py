"""Algorithms with noise that is fitted to the observers' accuracy: supplement A.3.2."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import ndtr

from analysis.arrow_of_time.algorithms import NOISY_SDS, Algorithms, Judge, credit, labelled_series
from analysis.arrow_of_time.consistency import consistency_item
from analysis.arrow_of_time.frozen import credits_by_series, with_observers
from analysis.arrow_of_time.scoring import CONDITION, OBSERVERS, Scored
from analysis.arrow_of_time.style import style
from analysis.arrow_of_time.thresholds import Curve, draw_judges, fit_row
from analysis.cache import Arrays, Cache
from analysis.item import Item
from analysis.plotting import legend_below, panels
from analysis.psychometric.fit import deviance
from analysis.published import NOISY_CONSISTENCY
from stimuli.series import Process

SERIES = 10_000
SDS = {"early": np.arange(41.0), "late": np.arange(161) / 4}
UNITS = {"early": "px", "late": "log odds"}


def noisy_accuracies(cache: Cache, process: Process, length: int) -> Arrays:
    """At each SD, for each noisy judge. All SDs scale the same draws, so curves are smooth."""
    series, forward = labelled_series((process,), SERIES, length, "noise")
    algorithms, curves = Algorithms(cache), []
    jitter = np.random.default_rng(0).standard_normal(series.shape)
    for method, stage in NOISY_SDS:
        if stage == "early":
            scores = (
                algorithms.scores(Judge(method), series + sd * jitter, process) for sd in SDS[stage]
            )
            curves.append([credit(each, forward).mean() for each in scores])
        else:
            evidence = algorithms.scores(Judge(method), series, process) * np.where(forward, 1, -1)
            curves.append([ndtr(evidence / (sd or 1e-100)).mean() for sd in SDS[stage]])
    return [np.clip(curve, 0.5 / SERIES, 1 - 0.5 / SERIES) for curve in curves]


def noisy_items(scored: Scored, curves: Sequence[Curve]) -> Iterator[Item]:
    cache = scored.algorithms.cache
    counts = scored.trials.groupby(CONDITION, dropna=False)[OBSERVERS].agg(["sum", "count"])
    jobs = [(cache, scored.process(exponent), int(length)) for _, exponent, length in counts.index]
    cache.fill(noisy_accuracies, jobs[::-1], "Simulating noisy observers")
    by_judge = zip(*(cache.get(noisy_accuracies, *job) for job in jobs), strict=True)

    trials, deviances, judges = scored.trials.copy(), {}, {}
    for (method, stage), accuracies in zip(NOISY_SDS, by_judge, strict=True):
        name = f"{method}-{stage}"
        deviances[name] = deviance(
            counts["sum"].to_numpy(), counts["count"].to_numpy(), np.transpose(accuracies)
        )
        judges[name] = Judge(method, stage, float(SDS[stage][deviances[name].argmin()]))
        trials[name] = scored.credits(judges[name])
    fits = {
        (curve.name, name): fit
        for curve in curves
        for name in (OBSERVERS, *judges)
        if (fit := curve.fit(trials.loc[curve.trials.index], name))
    }
    rows = [
        {
            "judge": name,
            "noise_sd": judge.sd,
            "unit": UNITS[judge.stage],
            "sd_at_limit": judge.sd == SDS[judge.stage][-1],
            "deviance_from_observers": deviances[name].min(),
            "curve": curve.name,
            **fit_row(fits[curve.name, name]),
        }
        for name, judge in judges.items()
        for curve in curves
    ]

    def draw() -> Figure:
        figure, axes = panels(2 + 2 * len(curves), 2, 2.8)
        for column, (stage, sds) in enumerate(SDS.items()):
            names = [name for name, judge in judges.items() if judge.stage == stage]
            for name in names:
                axes[column].plot(sds, deviances[name], color=style(name).colour)
                axes[column].plot(
                    judges[name].sd, deviances[name].min(), "o", color=style(name).colour
                )
            axes[column].set(
                title=f"{stage.capitalize()} noise",
                xlabel=f"SD ({UNITS[stage]})",
                ylabel="Deviance",
                yscale="log",
            )
            for ax, curve in zip(axes[2 + column :: 2], curves, strict=True):
                draw_judges(
                    ax, curve.level, {name: fits[curve.name, name] for name in (OBSERVERS, *names)}
                )
                ax.set_title(curve.name, fontsize="medium")
        legend_below(figure)
        return figure

    labels = {name: f"{style(name).label} {judge.stage}" for name, judge in judges.items()}
    yield Item(
        "noisy_observers",
        "Algorithms with noise",
        "Early noise is added to each position, late noise to the log odds. Above: the deviance "
        f"from the pooled observers, by {SERIES:,} simulated series per condition. Below: the best "
        "SD, with one draw of noise, on the series that were shown.",
        pd.DataFrame(rows),
        draw,
        [
            "Best SDs: "
            + "; ".join(
                f"{labels[name]} {judge.sd:g} {UNITS[judge.stage]}"
                + " or more" * bool(judge.sd == SDS[judge.stage][-1])
                for name, judge in judges.items()
            )
            + "."
        ],
    )
    credits, observers = credits_by_series(trials, list(judges))
    groups = with_observers(observers, labels) | {
        "Two noisy algorithms": list(combinations(judges, 2))
    }
    yield consistency_item(
        "noisy_consistency",
        "Consistency of the noisy algorithms",
        "Each point is one pair at one length.",
        credits,
        groups,
        NOISY_CONSISTENCY,
    )
