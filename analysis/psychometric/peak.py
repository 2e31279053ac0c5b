"""The posterior's highest point, by Newton's method from each competing peak of the grid."""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma

from analysis.arrays import Array
from analysis.psychometric.model import RATE_PRIOR_POWER, Model, log_likelihood
from analysis.psychometric.posterior import Grid

_LEAST_ETA = 1e-3  # below it the log-gammas cancel badly, and η = 0 is the higher peak anyway
_STEP = 1e-5


class Peak(NamedTuple):
    threshold: float
    width: float
    lapse: float
    eta: float
    guess: float


def highest_point(grid: Grid) -> Peak:
    """Rates are searched by their square roots, which makes a peak at zero a smooth one."""
    model = grid.model
    points = _starts(grid)
    size, binomial = points.shape[1], (points[:, 3] == 0)[:, None, None]
    stencil = np.vstack([np.zeros(size), _STEP * np.eye(size)])
    heights, slopes = _log_posterior(model, points[:, None] + stencil, binomial)
    reach = np.full(len(points), 0.2)
    for _ in range(60):
        curvatures, directions = np.linalg.eigh((slopes[:, 1:] - slopes[:, :1]) / _STEP)
        along = (slopes[:, :1] @ directions)[:, 0]
        moves = along / np.maximum(abs(curvatures), abs(along) / reach[:, None] + 1e-9)
        gains = (moves * along).sum(axis=1)
        if np.all((gains < 1e-7) | (heights + 30 * gains + 0.05 < heights.max())):
            break
        trials = points + (directions @ moves[..., None])[..., 0]
        new_heights, new_slopes = _log_posterior(model, trials[:, None] + stencil, binomial)
        better = new_heights > heights
        points[better], heights[better] = trials[better], new_heights[better]
        slopes[better] = new_slopes[better]
        reach = np.where(better, 2 * reach, abs(moves).max(axis=1) / 4 + 1e-12)

    threshold, log_width, *roots = points[heights.argmax()].tolist()
    lapse, eta, *guess = (round(root**2, 7) for root in roots)
    return Peak(threshold, float(np.exp(log_width)), lapse, eta, *guess or [model.guess])


def _starts(grid: Grid) -> Array:
    """Each local peak over threshold and width, at its own η and at 0, which is always a peak."""
    density = grid.log_likelihood + grid.rate_prior.astype(np.float32)
    best_rates = density.argmax(axis=1)
    plane = density[np.arange(len(density)), best_rates].reshape(len(grid.thresholds), -1)
    plane = plane + grid.threshold_prior[:, None] + grid.width_prior
    starts = []
    for profile, other, flipped in (
        (plane.max(0), plane.argmax(0), 1),
        (plane.max(1), plane.argmax(1), -1),
    ):
        padded = np.concatenate([[-np.inf], profile, [-np.inf]])
        peaks = (profile >= padded[:-2]) & (profile > padded[2:]) & (profile > profile.max() - 1.5)
        starts += [(other[index], index)[::flipped] for index in np.flatnonzero(peaks)]

    points = []
    for row, column in sorted(set(starts), key=lambda start: -plane[start])[:4]:
        rates, eta = divmod(best_rates[row * len(grid.widths) + column], len(grid.etas))
        guess = [grid.guesses[rates] ** 0.5] if grid.model.guess is None else []
        curve = grid.thresholds[row], np.log(grid.widths[column]), grid.lapses[rates] ** 0.5
        points += [[*curve, root, *guess] for root in {0, grid.etas[eta] ** 0.5 if eta else 0}]
    return np.array(points)


def _log_posterior(model: Model, points: Array, binomial: np.ndarray) -> tuple[Array, Array]:
    """Its height at each start's first point, and its gradient at all of them."""
    threshold, width = points[..., :1], np.exp(points[..., 1:2])
    rates = np.minimum(points[..., 2:] ** 2, 1 - 1e-9)
    lapse, eta = rates[..., :1], np.maximum(rates[..., 1:2], _LEAST_ETA)
    guess = rates[..., 2:] if model.guess is None else model.guess
    t = (model.levels - threshold) / width
    right, miss = model.chances(t, lapse, guess)
    correct, wrong = model.correct, model.wrong

    by_block = correct * np.log(right[:, :1]) + wrong * np.log(miss[:, :1])
    by_chance, by_eta = correct / right - wrong / miss, np.zeros_like(t)
    if not binomial.all():
        precision = 1 / eta**2 - 1
        up = digamma(precision * right + correct) - digamma(precision * right)
        down = digamma(precision * miss + wrong) - digamma(precision * miss)
        total = digamma(precision) - digamma(precision + correct + wrong)
        by_eta = (right * up + miss * down + total) * (-2 / eta**3 * (eta > _LEAST_ETA))
        by_chance = np.where(binomial, by_chance, precision * (up - down))
        dispersed = log_likelihood(correct, wrong, right[:, :1], miss[:, :1], eta[:, :1])
        by_block = np.where(binomial, by_block, dispersed)

    risen = model.sigmoid.value(t)
    by_t = by_chance * (1 - guess - lapse) * model.sigmoid.slope(t)
    parts = [by_t / -width, by_t * -t, by_chance * -risen, by_eta, by_chance * (1 - risen)]
    slopes = np.array(parts[: points.shape[-1]]).sum(axis=-1).transpose(1, 2, 0)
    threshold_prior, width_prior = model.threshold_prior(threshold), model.width_prior(width)
    slopes[..., :1] += threshold_prior[1]
    slopes[..., 1:2] += width_prior[1] * width
    slopes[..., 2:] = (slopes[..., 2:] - RATE_PRIOR_POWER / (1 - rates)) * 2 * points[..., 2:]

    priors = (
        threshold_prior[0] + width_prior[0] + RATE_PRIOR_POWER * np.log1p(-rates).sum(-1)[..., None]
    )
    heights = by_block.sum(axis=(1, 2)) + priors[:, 0, 0]
    allowed = (lapse <= model.most_lapse) & (guess + lapse <= 1)
    return np.where(allowed[:, 0, 0], heights, -np.inf), slopes
