"""Psychometric functions of observers and algorithms, over the exponent or over the length."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis import published
from analysis.arrow_of_time.algorithms import METHODS
from analysis.arrow_of_time.distances import DISTANCES
from analysis.arrow_of_time.scoring import OBSERVERS, Scored, condition_label
from analysis.arrow_of_time.style import FAMILIES, style
from analysis.item import Headline, Item
from analysis.plotting import guide, legend_below, log_ticks, panels
from analysis.psychometric.blocks import Blocks
from analysis.psychometric.figure import draw_fit, fits_figure
from analysis.psychometric.fit import PsychometricFit
from records.names import natural_order

POOLED, UNFLAGGED = "pooled", "pooled without flagged"
FEWEST_LEVELS = 3

_NUMBERS = ["threshold", "threshold_low", "threshold_high"]
_AXES = {"exponent": "Exponent r", "length": "Length (positions)"}
_READING = (
    "The bar is the threshold's 95% credible interval. The threshold is the sigmoid's midpoint: "
    "75% correct, less half the lapse rate."
)


class Curve(NamedTuple):
    """Trials that differ in one level alone."""

    name: str
    noise: str
    level: str
    trials: pd.DataFrame

    def fit(self, trials: pd.DataFrame, judge: str) -> PsychometricFit | None:
        """An algorithm counts a series once, however many observers saw it."""
        trials = trials if judge == OBSERVERS else trials.drop_duplicates("series")
        counts = trials.groupby(self.level)[judge].agg(["sum", "count"])
        if len(counts) < FEWEST_LEVELS:
            return None
        return fit_counts(self.noise, self.level, counts.index, counts["sum"], counts["count"])


def shape_of(noise: str, level: str) -> tuple[str, str]:
    """The paper's sigmoid, and which way it goes."""
    falls = level == "exponent" and noise == "bimodal"
    return "logistic" if level == "length" else "normal", "falling" if falls else "rising"


def fit_counts(noise: str, level: str, *counts: ArrayLike) -> PsychometricFit:
    return PsychometricFit(Blocks.of(*counts), *shape_of(noise, level), guess=0.5, log_axis=False)


def curves_of(scored: Scored, level: str) -> list[Curve]:
    curves = []
    fixed = "length" if level == "exponent" else "exponent"
    for noise, family in FAMILIES.items():
        trials = scored.trials[scored.trials["noise"] == noise]
        for _, own in trials.groupby(fixed, dropna=False):
            name, first = family.label, own.iloc[0]
            if level == "length" and noise in ("bimodal", "super_gaussian"):
                name += f", {condition_label(noise, first['exponent'])}"
            elif trials[fixed].nunique() > 1:
                name += f", {first['length']} positions"
            if own[level].nunique() >= FEWEST_LEVELS:
                curves.append(Curve(name, noise, level, own))
    return curves


def pools(trials: pd.DataFrame, flagged: Sequence[str]) -> dict[str, pd.DataFrame]:
    return {POOLED: trials} | (
        {UNFLAGGED: trials[~trials["observer"].isin(flagged)]} if flagged else {}
    )


def fit_row(fit: PsychometricFit) -> dict[str, object]:
    """A threshold outside the tested range is left empty, since it comes from the prior."""
    names = [*_NUMBERS, "width", "width_low", "width_high", "lapse", "overdispersion", "deviance"]
    numbers = {name: getattr(fit, name) if fit.in_range else None for name in names}
    return numbers | {"deviance_p": fit.deviance_p if fit.in_range else None, "note": fit.note}


def threshold_items(curves: Sequence[Curve], flagged: Sequence[str]) -> Iterator[Item]:
    level, fits = curves[0].level, {}
    for curve in curves:
        each = sorted(
            curve.trials.groupby("observer"), key=lambda pair: natural_order(str(pair[0]))
        )
        for observer, trials in (*each, *pools(curve.trials, flagged).items()):
            for judge in (OBSERVERS, *METHODS):
                if fit := curve.fit(trials, judge):
                    fits[curve.name, str(observer), judge] = fit
    keys = ("curve", "observer", "judge")
    table = pd.DataFrame(
        [dict(zip(keys, key, strict=True)) | fit_row(fit) for key, fit in fits.items()]
    )
    pooled = {(name, judge): fit for (name, who, judge), fit in fits.items() if who == POOLED}
    own = table[(table["judge"] == OBSERVERS) & ~table["observer"].isin([POOLED, UNFLAGGED])]
    summary: dict[tuple[str, str], dict[str, str]] = {}
    for (name, observer, judge), fit in fits.items():
        row = summary.setdefault((name, observer), {"Curve": name, "Observer": observer})
        row[style(judge).label] = fit.interval if fit.in_range else "outside the tested range"
    yield Item(
        f"thresholds_by_{level}",
        f"Thresholds over the {level}",
        "All observers pooled, and each algorithm on the series that they answered, with a tie as "
        f"half correct. {_READING}",
        table,
        partial(pooled_figure, curves, pooled),
        [
            f"{name}, observers {who}: {'threshold ' * fit.in_range}{fit}."
            for (name, who, judge), fit in fits.items()
            if judge == OBSERVERS and who in (POOLED, UNFLAGGED)
        ],
        pd.DataFrame(summary.values()),
        [_headline(curve, pooled[curve.name, OBSERVERS], own) for curve in curves],
    )

    for number, curve in enumerate(curves, 1):
        if len(rows := own[own["curve"] == curve.name]):
            panel_fits = {
                f"Observer {who}": fits[curve.name, who, OBSERVERS] for who in rows["observer"]
            }
            yield Item(
                f"observers_by_{level}_{number}",
                f"Each observer: {curve.name}",
                _READING,
                rows,
                partial(fits_figure, panel_fits, _AXES[level]),
            )


def _headline(curve: Curve, pooled: PsychometricFit, each: pd.DataFrame) -> Headline:
    by_length = curve.level == "length"
    unit = "{} positions" if by_length else "r = {}"
    found = f"{curve.name}: pooled, the threshold is "
    found += unit.format(pooled.interval) if pooled.in_range else "outside the tested range"
    if len(own := each["threshold"][each["curve"] == curve.name].dropna()) > 1:
        found += (
            f". For the {len(own)} observers who have one in range, the mean is {own.mean():.3g}"
        )
    # The paper varied the length only for this noise, and the exponent only at this length.
    first = curve.trials.iloc[0]
    as_published = first["exponent"] == 0.5 if by_length else first["length"] == 100
    mean = published.THRESHOLDS.get("length" if by_length else curve.noise)
    paper = f"{unit.format(mean)}, as the observers' mean." * bool(mean and as_published)
    return Headline(f"{found}.", paper)


def draw_judges(ax: Axes, level: str, fits: Mapping[str, PsychometricFit]) -> None:
    for judge, fit in fits.items():
        draw_fit(ax, fit, *style(judge))
    guide(ax, 50)
    levels = fit.blocks.levels
    if levels[0] >= 1:  # the fit's axis is linear, but the hard levels would be crowded on one
        ax.set_xscale("log")
        ax.set_xticks(
            levels,
            [f"{each:g}" for each in levels],
            fontsize="small",
            rotation=60 * (level == "exponent"),
        )
        ax.minorticks_off()
    ax.set(xlabel=_AXES[level], ylabel="Correct (%)")


def pooled_figure(
    curves: Sequence[Curve], fits: Mapping[tuple[str, str], PsychometricFit]
) -> Figure:
    figure, axes = panels(len(curves), 2, 3.6, sharey=True)
    for ax, curve in zip(axes, curves, strict=True):
        own = {judge: fit for (name, judge), fit in fits.items() if name == curve.name}
        draw_judges(ax, curve.level, own)
        ax.set_title(curve.name)
    legend_below(figure, 3 * len(axes))
    return figure


def distance_item(curves: Sequence[Curve], flagged: Sequence[str]) -> Item:
    fits = {}
    for axis, distance in DISTANCES.items():
        for curve in curves:
            distances = {
                exponent: distance(exponent) for exponent in curve.trials["exponent"].unique()
            }
            for pool, trials in pools(curve.trials, flagged).items():
                moved = trials.assign(distance=trials["exponent"].map(distances))
                if fit := curve._replace(level="distance").fit(moved, OBSERVERS):
                    fits[axis, curve.name, pool] = fit

    def draw() -> Figure:
        figure, axes = panels(len(DISTANCES), 4, 3, sharey=True)
        for ax, axis in zip(axes, DISTANCES, strict=True):
            for curve in curves:
                colour, _, marker = FAMILIES[curve.noise]
                draw_fit(ax, fits[axis, curve.name, POOLED], colour, curve.name, marker)
            guide(ax, 50)
            ax.set_xscale("log")
            ax.set_xlabel(axis.replace(" divergence ", " "))
            log_ticks(ax.xaxis)
        axes[0].set_ylabel("Correct (%)")
        legend_below(figure)
        return figure

    keys = ("axis", "curve", "observer")
    return Item(
        "distances",
        "The same answers by distance from Gaussian noise",
        "Pooled observers, fitted again on each linear axis and drawn on a log one. Where the "
        f"families overlap, that distance captures the difficulty. {_READING}",
        pd.DataFrame(
            [dict(zip(keys, key, strict=True)) | fit_row(fit) for key, fit in fits.items()]
        ),
        draw,
    )
