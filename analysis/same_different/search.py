"""Maximum likelihood for a batch of rating tables at once, by damped Fisher scoring.

The criteria are searched as the first one and then steps of 0 or more, so every limit is a bound.
"""

from typing import NamedTuple, Self

import numpy as np

from analysis.arrays import Array
from analysis.same_different.forms import FORMS, cell_probabilities, cumulative
from analysis.same_different.likelihood_ratio import MOST_D_PRIME

_NUDGE = 1e-6
_ENOUGH = 2e-6  # a gain in log likelihood
_MOST_STEPS = 80


class Estimates(NamedTuple):
    d_prime: Array  # one per table
    criteria: Array  # tables × sides × boundaries
    log_likelihood: Array

    def where(self, chosen: np.ndarray, other: Self) -> "Estimates":
        parts = (
            np.where(chosen.reshape(-1, *[1] * (own.ndim - 1)), own, theirs)
            for own, theirs in zip(self, other, strict=True)
        )
        return Estimates(*parts)


class Search:
    """Tables are ratings × pairs."""

    def __init__(self, name: str, boundaries: int) -> None:
        self._name, form = name, FORMS[name]
        self._sides, self._boundaries = form.sides, boundaries
        # A symmetric rule is even in d′, and so flat at 0. In d′² it is not.
        self._power = 2 if form.is_symmetric else 1
        steps = np.kron(np.eye(form.sides), np.triu(np.ones((boundaries, boundaries))))
        lowest = np.zeros((form.sides, boundaries))
        if form.loosest == "sum":  # the first two are half the sum and half the difference
            steps[[0, boundaries]] = steps[0] + steps[boundaries], steps[0] - steps[boundaries]
            lowest[1, 0] = -np.inf
        elif form.loosest == "free":
            lowest[:, 0] = -np.inf
        self._to_criteria = steps
        self._lowest = np.append(1e-4**self._power, lowest)
        self._highest = np.append(MOST_D_PRIME**self._power, np.full(len(steps), np.inf))
        self._longest = np.append(1.5 * self._power**2, np.full(len(steps), 1.5))  # of one move
        # How d′ and each side's criterion move with each searched value, at each boundary
        self._chain = np.zeros((boundaries, 1 + form.sides, 1 + len(steps)))
        self._chain[:, 0, 0] = 1
        self._chain[:, 1:, 1:] = steps.reshape(len(steps), form.sides, boundaries).T

    def climb(self, tables: Array, d_prime: Array, criteria: Array) -> Estimates:
        """From these starts, one per table."""
        points = self._points(d_prime, criteria)
        heights, slopes, information = self._survey(tables, points)
        damping, rows = np.full(len(tables), 1e-3), np.arange(len(tables))
        for step in range(_MOST_STEPS):
            moves = self._move(points[rows], slopes[rows], information[rows], damping[rows])
            # A search that crawls along a flat ridge is let off sooner.
            promising = np.vecdot(moves, slopes[rows]) > _ENOUGH * (1 + step**2 / 4)
            going = promising | (damping[rows] > 1) & (damping[rows] < 1e4)
            rows, moves = rows[going], moves[going]
            if not len(rows):
                break
            trial = (points[rows] + moves).clip(self._lowest, self._highest)
            found = self._survey(tables[rows], trial)
            gain = found[0] - heights[rows]
            damping[rows] *= np.where(gain > 0.25 * np.vecdot(moves, slopes[rows]), 0.2, 6)
            better = gain > 0
            kept = rows[better]
            points[kept] = trial[better]
            heights[kept], slopes[kept], information[kept] = (each[better] for each in found)
        return Estimates(points[:, 0] ** (1 / self._power), self._criteria(points), heights)

    def standard_error(self, tables: Array, found: Estimates) -> Array:
        """Of d′, from the log likelihood's curvature. Criteria at a bound count as fixed."""
        points = self._points(found.d_prime, found.criteria)
        _, slopes, information = self._survey(tables, points)
        held, size = points - self._lowest < 1e-6, np.eye(points.shape[1])
        information = np.where(held[..., None] | held[:, None], size, information) + 1e-6 * size
        # The way in which the criteria follow d′. An error in it has only a second-order effect.
        ridge = np.linalg.solve(information, size[0])
        step = 1e-4 * ridge / abs(ridge).max(axis=1, keepdims=True)
        bend = np.vecdot(slopes - self._survey(tables, points + step)[1], step)
        spread = step[:, 0] / np.sqrt(np.where((bend > 0) & ~held[:, 0], bend, np.nan))
        return np.asarray(spread / (self._power * found.d_prime ** (self._power - 1)))

    def _points(self, d_prime: Array, criteria: Array) -> Array:
        steps = criteria.reshape(len(d_prime), -1) @ np.linalg.inv(self._to_criteria)
        return np.column_stack([d_prime**self._power, steps]).clip(self._lowest, self._highest)

    def _criteria(self, points: Array) -> Array:
        return (points[:, 1:] @ self._to_criteria).reshape(
            len(points), self._sides, self._boundaries
        )

    def _survey(self, tables: Array, points: Array) -> tuple[Array, Array, Array]:
        """The log likelihood, its gradient, and the information."""
        nudges = _NUDGE * np.eye(2 + self._sides, 1 + self._sides, -1)[:, :, None, None]
        d_prime = (points[:, :1] + nudges[:, 0]) ** (1 / self._power)
        criteria = [
            k + nudges[:, 1 + side]
            for side, k in enumerate(self._criteria(points).transpose(1, 0, 2))
        ]
        beyond = cumulative(self._name, d_prime, *criteria)
        cells = cell_probabilities(beyond[0])

        by_own = (beyond[1:] - beyond[0]).transpose(1, 2, 3, 0) / _NUDGE
        moved = by_own @ self._chain
        jacobian = np.concatenate([-moved[:, :1], moved], axis=1)
        jacobian[:, 1:-1] -= moved[:, 1:]
        jacobian = jacobian.reshape(len(points), -1, points.shape[1])
        ratios = tables / cells
        weights = tables.sum(axis=1, keepdims=True) / cells
        information = (jacobian * weights.reshape(len(points), -1, 1)).mT @ jacobian
        slopes = np.vecmat(ratios.reshape(len(points), -1), jacobian)
        return (tables * np.log(cells)).sum(axis=(1, 2)), slopes, information

    def _move(self, points: Array, slopes: Array, information: Array, damping: Array) -> Array:
        """A value that would cross its bound goes just to it, and the rest are solved for again."""
        size = np.eye(points.shape[1])
        system = (
            information
            + size * (damping[:, None] * (information.diagonal(0, 1, 2) / 100 + 10) + 1e-9)[:, None]
        )
        held = (points <= self._lowest) & (slopes < 0) | (points >= self._highest) & (slopes > 0)
        moves = np.zeros_like(points)
        for _ in range(2):
            pinned = np.where(held[..., None], size, system)
            moves = np.linalg.solve(pinned, np.where(held, moves, slopes)[..., None])[..., 0]
            reached = (points + moves).clip(self._lowest, self._highest)
            crossed = reached != points + moves
            moves, held = reached - points, held | crossed
            if not crossed.any():
                break
        return np.asarray(
            moves / np.maximum(abs(moves / self._longest).max(axis=1, keepdims=True), 1)
        )
