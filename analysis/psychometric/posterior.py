"""The posterior on a grid that closes in on its mass.

A block's likelihood depends on threshold and width only through t = (level − threshold) / width.
So it is tabulated over t, and the whole grid is one sparse product of interpolation weights.
"""

import math

import numpy as np
from scipy import sparse
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import PchipInterpolator
from scipy.special import expit

from analysis.arrays import Array
from analysis.psychometric.axis import Axis
from analysis.psychometric.model import (
    RATE_PRIOR_POWER,
    THRESHOLD_BOUNDS,
    WIDEST,
    Model,
    log_likelihood,
)

_REACH = math.asinh(6)  # of asinh(2t): beyond three widths a sigmoid is flat

# Nodes along each axis, and in the table
COARSE = {"threshold": 32, "width": 12, "lapse": 7, "guess": 7, "eta": 6, "table": 32}
FINAL = {"threshold": 80, "width": 26, "lapse": 12, "guess": 12, "eta": 12, "table": 56}
_MOST_NODES = 8_000_000


class Grid:
    """`log_likelihood` is thresholds × widths by lapses × guesses × etas."""

    def __init__(self, model: Model, thresholds: Array, axes: dict[str, Axis], table: int) -> None:
        self.model, self.thresholds, self.axes = model, thresholds, axes
        self.widths, self.etas = axes["width"].values, axes["eta"].values
        rates = [axes[name] for name in ("lapse", "guess", "eta") if name in axes]
        guesses = axes["guess"].values if model.guess is None else np.array([model.guess])
        self.lapses = axes["lapse"].values.repeat(len(guesses))
        self.guesses = np.resize(guesses, len(self.lapses))
        self.log_likelihood = self._evaluate(table)

        self.threshold_prior = model.threshold_prior(thresholds)[0]
        self.width_prior = model.width_prior(self.widths)[0]
        self.rate_prior, weights = np.zeros(1), np.ones(1)
        for axis in rates:
            prior = RATE_PRIOR_POWER * np.log1p(-axis.values)
            self.rate_prior = np.add.outer(self.rate_prior, prior).ravel()
            weights = np.outer(weights, axis.weights).ravel()
        self.rate_weights = (weights * np.exp(self.rate_prior)).astype(np.float32)
        self.width_weights = axes["width"].weights * np.exp(self.width_prior)

        # The floor keeps single precision clear of its slow, subnormal numbers.
        self.likelihood = np.maximum(self.log_likelihood - self.log_likelihood.max(), -60)
        np.exp(self.likelihood, out=self.likelihood)
        plane = (self.likelihood @ self.rate_weights).reshape(len(thresholds), -1)
        self.threshold_likelihood: Array = plane @ self.width_weights
        steps = np.diff(thresholds, prepend=thresholds[0], append=thresholds[-1])
        threshold_weights = (steps[1:] + steps[:-1]) * np.exp(self.threshold_prior)
        by_threshold = threshold_weights * self.threshold_likelihood
        self.heaviest_threshold = by_threshold.max() / by_threshold.sum()
        by_width = threshold_weights @ plane * self.width_weights
        axes["width"].mass = by_width / by_width.sum()
        plane_weights = np.outer(threshold_weights, self.width_weights).astype(np.float32)
        by_rates = (plane_weights.ravel() @ self.likelihood * self.rate_weights).astype(float)
        by_rates = by_rates.reshape([len(axis.values) for axis in rates]) / by_rates.sum()
        for index, axis in enumerate(rates):
            axis.mass = by_rates.sum(tuple(other for other in range(len(rates)) if other != index))

    def refined(self, nodes: dict[str, int]) -> "Grid":
        """Thresholds go where their density is high, or changes fast."""
        height = (self.threshold_likelihood * np.exp(self.threshold_prior)) ** 0.35
        steps = np.diff(self.thresholds)
        need = steps * np.maximum(height[1:], height[:-1])
        need = need / need.sum() + abs(np.diff(height)) / height.max() / 8 + 0.03 * steps
        places = np.concatenate([[0], need.cumsum()])
        thresholds = np.interp(
            np.linspace(0, places[-1], nodes["threshold"]), places, self.thresholds
        )
        axes = {name: axis.refined(nodes[name]) for name, axis in self.axes.items()}
        return Grid(self.model, thresholds, axes, nodes["table"])

    def threshold_cdf(self) -> tuple[Array, Array]:
        """On a finer grid. The interpolation keeps its shape, where a spline would overshoot."""
        index = np.arange(len(self.thresholds))
        fine = np.interp(np.arange(8 * index[-1] + 1) / 8, index, self.thresholds)
        smooth = PchipInterpolator(self.thresholds, np.log(self.threshold_likelihood))
        density = np.exp(smooth(fine) + self.model.threshold_prior(fine)[0])
        cdf = np.concatenate([[0], (np.diff(fine) * (density[1:] + density[:-1])).cumsum()])
        return fine, cdf / cdf[-1]

    def shifted_quantiles(self, offsets: Array, shares: Array) -> Array:
        """Of the threshold plus an offset, given for each width and pair of lapse and guess."""
        density = (self.likelihood * self.rate_weights).reshape(
            len(self.thresholds), *offsets.shape, -1
        )
        density = density.sum(axis=-1) * self.width_weights[:, None]
        density = density.reshape(len(density), -1) * np.exp(self.threshold_prior)[:, None]
        cdfs = cumulative_trapezoid(density, self.thresholds, axis=0, initial=0)
        levels = np.sinh(np.linspace(-3, 3, 6001)) + 0.5  # ten ranges to either side
        cdf = sum(
            np.interp(levels - offset, self.thresholds, part)
            for offset, part in zip(offsets.ravel(), cdfs.T, strict=True)
        )
        return np.asarray(np.interp(shares, cdf / cdfs[-1].sum(), levels, -np.inf, np.inf))

    def _evaluate(self, table: int) -> np.ndarray:
        model = self.model
        kinds, kind_of_block = np.unique(model.correct + 1j * model.wrong, return_inverse=True)
        # The error of interpolation grows with the trials, and falls with the cube of the steps.
        table = round(
            table * np.clip((model.correct + model.wrong).max() / 150, 1, 4000) ** (1 / 3)
        )

        # The log-gammas are taken on a still smaller table, over the odds of a right answer.
        t = np.sinh(np.linspace(-_REACH, _REACH, table)) / 2
        right, miss = model.chances(t[:, None], self.lapses, self.guesses)
        odds = np.arcsinh(np.log(right / miss).ravel() / 2)
        low, high = odds.min() - 1e-6, odds.max() + 1e-6
        log_odds = 2 * np.sinh(np.linspace(low, high, table + 16))[:, None, None]
        right, miss = expit(log_odds), expit(-log_odds)
        by_odds = log_likelihood(kinds.real[:, None], kinds.imag[:, None], right, miss, self.etas)
        by_odds = (by_odds - by_odds.max(axis=(0, 2), keepdims=True)).astype(np.float32)
        by_t = _interpolate((odds[:, None] - low) / (high - low), 0, table + 16, by_odds)
        by_t = by_t.reshape(table, len(self.lapses), len(kinds), -1).transpose(2, 0, 1, 3)

        distances = (model.levels - self.thresholds[:, None]).astype(np.float32)
        doubled_t = distances[:, None] * (2 / self.widths[:, None]).astype(np.float32)
        places = np.arcsinh(doubled_t).reshape(-1, len(model.levels)) / (2 * _REACH) + 0.5
        return _interpolate(
            places, kind_of_block * table, table, by_t.reshape(len(kinds) * table, -1)
        )


def _interpolate(
    places: np.ndarray, starts: np.ndarray | int, rows: int, table: np.ndarray
) -> np.ndarray:
    """For each row of places, from 0 to 1, the sum of the table's parabolas at them.

    Each column of places has its own stretch of so many rows in the table, from its start.
    """
    position = places.clip(0, 1).astype(np.float32) * np.float32(rows - 1)
    middle = np.rint(position).clip(1, rows - 2)
    off, index = position - middle, (middle + starts).astype(np.int32)
    half_square = off * off / 2
    weights = np.hstack([half_square - off / 2, 1 - 2 * half_square, half_square + off / 2])
    columns = np.hstack([index - 1, index, index + 1])
    ends = np.arange(0, weights.size + 1, weights.shape[1], dtype=np.int32)
    matrix = sparse.csr_array((weights.ravel(), columns.ravel(), ends), (len(places), len(table)))
    return np.asarray(matrix @ table.reshape(len(table), -1))


def posterior_grid(
    model: Model, coarse: dict[str, int] = COARSE, final: dict[str, int] = FINAL
) -> Grid:
    bounds = {
        "width": (math.log(model.gap), math.log(WIDEST)),
        "lapse": (0.0, math.sqrt(model.most_lapse)),
        **({"guess": (0.0, math.sqrt(0.5))} if model.guess is None else {}),
        "eta": (0.0, 1.0),
    }
    axes = {name: Axis(ends, coarse[name], name == "width") for name, ends in bounds.items()}
    # A steep curve can put all the mass between two neighbouring levels.
    levels = np.unique(model.levels)
    picks = np.linspace(0, len(levels) - 1, min(2 * len(levels) - 1, 25))
    seeds = np.interp(picks, range(len(levels)), levels)
    thresholds = np.union1d(np.linspace(*THRESHOLD_BOUNDS, coarse["threshold"] * 2 // 3), seeds)

    grid, nodes = Grid(model, thresholds, axes, coarse["table"]).refined(coarse), final
    for _ in range(6):  # ordinary data need one round
        grid = grid.refined(nodes)
        rough = [name for name, axis in grid.axes.items() if axis.roughness > 0.03]
        if "width" in rough or grid.heaviest_threshold > 0.12:
            rough += ["threshold"]
        if not rough or grid.likelihood.size * 1.5 ** len(rough) > _MOST_NODES:
            break
        nodes = nodes | {name: nodes[name] * 3 // 2 for name in rough}
    return grid
