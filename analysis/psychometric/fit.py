"""Fitting a psychometric function to counts, and what can be asked of the fit."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from analysis.arrays import Array
from analysis.psychometric.blocks import Blocks
from analysis.psychometric.model import SIGMOIDS, Model
from analysis.psychometric.peak import highest_point
from analysis.psychometric.posterior import FINAL, Grid, posterior_grid
from records.errors import UserError, suggestion

OUTSIDE = "threshold outside the tested range"
SLOPES = ("rising", "falling")

_INTERVAL = np.array([0.025, 0.975])
_SIMULATIONS = 5000
_CHI_SQUARE_5_PERCENT = 3.84


class Level(NamedTuple):
    """With its 95% credible interval. An infinite value means that the curve never gets there."""

    level: float
    low: float
    high: float

    def __str__(self) -> str:
        return with_interval(*self) if math.isfinite(self.level) else "not reached"


def with_interval(value: float, low: float, high: float) -> str:
    """To three digits, or to as many as the interval needs to show its size."""
    spread = (high - low) / (abs(value) or 1)
    digits = max(3, 2 - math.floor(math.log10(spread))) if 0 < spread < 1 else 3
    return f"{value:.{digits}g} [{low:.{digits}g}, {high:.{digits}g}]"


class PsychometricFit:
    """Estimates are the posterior's joint maximum; `_low` and `_high` end its 95% intervals.

    The threshold is halfway up the sigmoid, and the width spans 5% to 95% of it. On a log axis the
    width is in log10 units.
    """

    def __init__(
        self, blocks: Blocks, sigmoid: str, slope: str | None, guess: float | None, log_axis: bool
    ) -> None:
        for what, given, known in (("sigmoid", sigmoid, SIGMOIDS), ("slope", slope, SLOPES)):
            if given is not None and given not in known:
                raise UserError(f"{given!r} is no {what}. {suggestion(str(given), known)}")
        if guess is not None and not 0 <= guess < 1:
            raise UserError(f"The guess rate must be from 0 to under 1, such as 0.5, not {guess}.")
        if log_axis and blocks.levels[0] <= 0:
            raise UserError(
                f"The level {blocks.levels[0]:g} has no place on a log axis. Leave it out, or use "
                "a linear axis."
            )
        self.blocks, self.sigmoid, self.log_axis = blocks, sigmoid, log_axis
        self.slope, self.slope_from_data = slope or blocks.slope(), slope is None
        axis = np.log10(blocks.levels) if log_axis else blocks.levels
        # A falling curve is a rising one from the far end.
        self._origin, far = axis[[0, -1] if self.slope == "rising" else [-1, 0]].tolist()
        self._range = far - self._origin
        levels = self._scaled(blocks.levels)
        gaps = abs(np.diff(levels))
        wrong = blocks.trials - blocks.correct
        model = Model(levels, blocks.correct, wrong, SIGMOIDS[sigmoid], guess, gaps[gaps > 0].min())
        # The grid takes megabytes, so it is not kept: a report holds a thousand fits.
        self._model, grid = model, posterior_grid(model)
        self._peak = peak = highest_point(grid)

        places, cdf = grid.threshold_cdf()
        median, *ends = self._level(np.interp([0.5, *_INTERVAL], cdf, places)).tolist()
        self.threshold, self.threshold_median = float(self._level(peak.threshold)), median
        self.threshold_low, self.threshold_high = sorted(ends)
        intervals = {name: axis.quantiles(_INTERVAL) for name, axis in grid.axes.items()}
        self.width = abs(self._range) * peak.width
        self.width_low, self.width_high = (abs(self._range) * intervals["width"]).tolist()
        self.lapse, self.overdispersion, self.guess = peak.lapse, peak.eta, peak.guess
        self.lapse_low, self.lapse_high = intervals["lapse"].tolist()
        self.overdispersion_low, self.overdispersion_high = intervals["eta"].tolist()
        self.guess_low, self.guess_high = intervals.get("guess", np.full(2, guess)).tolist()

        self.deviance = float(deviance(blocks.correct, blocks.trials, self.predict(blocks.levels)))
        flat = blocks.correct.sum() / blocks.trials.sum() if guess is None else guess
        at_chance = deviance(blocks.correct, blocks.trials, flat) - self.deviance
        below, above = np.interp([0, 1], places, cdf)
        self.in_range = bool(
            0 <= peak.threshold <= 1
            and below < 0.9
            and above > 0.1
            and at_chance > _CHI_SQUARE_5_PERCENT
        )

    @property
    def interval(self) -> str:
        return with_interval(self.threshold, self.threshold_low, self.threshold_high)

    @property
    def note(self) -> str:
        """What a reader must know beside the threshold; empty if nothing."""
        if not self.in_range:
            return OUTSIDE
        median = f"the posterior's median is {self.threshold_median:.3g}"
        if not self.threshold_low <= self.threshold <= self.threshold_high:
            return f"the peak is outside its interval; {median}"
        on_slope = (
            abs(np.unique(self._model.levels) - self._peak.threshold) < 0.8 * self._peak.width
        )
        if on_slope.sum() < 2:  # the curve can then slide at almost no cost
            return f"under two levels are on the slope; {median}"
        return f"the curve levels off at {1 - self.lapse:.0%}" if self.lapse > 0.15 else ""

    def predict(self, levels: ArrayLike) -> Array:
        """The proportion correct at these levels."""
        peak = self._peak
        t = (self._scaled(np.asarray(levels, float)) - peak.threshold) / peak.width
        return self._model.chances(t, np.asarray(peak.lapse), peak.guess)[0]

    def level_at(self, percent_correct: float) -> Level:
        """Where the curve, lapses included, is that often correct."""
        grid, peak, share = self._fine_grid, self._peak, percent_correct / 100
        if not (grid.model.guess or 0) < share < 1:
            raise UserError(
                f"{percent_correct:g} is no percentage between the guess rate and 100, like 75."
            )

        def offset(width: Any, lapse: Any, guess: Any) -> Array:
            risen = np.clip((share - guess) / (1 - guess - lapse), 0, 1)
            return np.asarray(width * grid.model.sigmoid.inverse(risen))

        estimate = self._level(peak.threshold + offset(peak.width, peak.lapse, peak.guess))
        offsets = offset(grid.widths[:, None], grid.lapses, grid.guesses)
        ends = self._level(grid.shifted_quantiles(offsets, _INTERVAL)).tolist()
        return Level(float(estimate), *sorted(ends))

    @cached_property
    def _fine_grid(self) -> Grid:
        """A level near the top of the curve depends steeply on the lapse rate."""
        return posterior_grid(self._model).refined(FINAL | {"lapse": 40})

    @cached_property
    def deviance_p(self) -> float:
        """The share of binomial data sets, simulated from this curve, that lie as far from it.

        They are not fitted again, so it errs towards accepting the curve.
        """
        trials, expected = self.blocks.trials, self.predict(self.blocks.levels)
        random, further = np.random.default_rng(0), 0
        for _ in range(10):
            drawn = random.binomial(trials.astype(int), expected, (_SIMULATIONS // 10, len(trials)))
            further += int((deviance(drawn, trials, expected) >= self.deviance - 1e-9).sum())
        return (further + 1) / (_SIMULATIONS + 1)

    def as_dict(self) -> dict[str, Any]:
        estimates = ("threshold", "width", "lapse", "overdispersion", "guess")
        names = [f"{name}{end}" for name in estimates for end in ("", "_low", "_high")]
        names += ["threshold_median", "in_range", "note", "deviance", "deviance_p"]
        names += ["sigmoid", "slope", "slope_from_data", "log_axis"]
        return {name: getattr(self, name) for name in names} | {
            "trials": int(self.blocks.trials.sum())
        }

    def __str__(self) -> str:
        if not self.in_range:
            return OUTSIDE
        return f"{self.interval} ({self.note})" if self.note else self.interval

    def __repr__(self) -> str:
        return f"<PsychometricFit: {self}>"

    def _scaled(self, levels: Array) -> Array:
        axis: Array = np.log10(levels) if self.log_axis else levels
        return np.asarray((axis - self._origin) / self._range)

    def _level(self, scaled: Any) -> Array:
        axis = np.asarray(self._origin + self._range * scaled)
        return 10**axis if self.log_axis else axis


def deviance(correct: Any, trials: Array, expected: Any) -> Any:
    expected = np.clip(expected, 1e-12, 1 - 1e-12)
    wrong = trials - correct
    ratios = xlogy(correct, correct / (trials * expected)) + xlogy(
        wrong, wrong / (trials * (1 - expected))
    )
    return 2 * ratios.sum(axis=-1)
