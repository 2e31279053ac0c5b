"""The paper's process outside a session: drawing its series, and judging any series."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Array
from analysis.arrow_of_time.algorithms import METHODS, Algorithms, Judge
from analysis.arrow_of_time.heuristic import heuristic_scores
from analysis.arrow_of_time.resdep import resdep_scores
from analysis.cache import Cache
from configs.arrow_of_time import ArrowProtocol, Series, check_exponent
from configs.library import Library
from records.cells import one_of
from records.columns import DIRECTIONS, NOISES
from records.errors import UserError
from stimuli.series import Process

# ResDep's work grows with the square of the length, and a network trains on 30,000 such series.
LONGEST = {"resdep": 5000, "network": 2000}


@cache
def _shipped_series() -> Series:
    protocol = Library().protocol("arrow-of-time")
    assert isinstance(protocol, ArrowProtocol)
    return protocol.series


def _process(noise: str, exponent: float | None) -> Process:
    if noise == "gaussian" and exponent is None:
        exponent = 1
    try:
        check_exponent(noise, exponent)
    except ValueError as error:
        raise UserError(str(error)) from None
    return Process.of(_shipped_series(), exponent)


def _chosen(name: str, choices: tuple[str, ...]) -> str:
    try:
        return one_of(choices)(str(name))
    except ValueError as error:
        raise UserError(str(error)) from None


def published_series(
    noise: str, exponent: float | None, count: int, length: int, direction: str, seed: int | None
) -> Array:
    process, direction = _process(_chosen(noise, NOISES), exponent), _chosen(direction, DIRECTIONS)
    if count < 1 or length < 1 or count * length > 10**9:
        raise UserError(
            "count and length must be at least 1, and their product within the limit of 10⁹. "
            f"They are {count} and {length}."
        )
    series = process.draw(np.random.default_rng(seed), count, length)
    return series if direction == "forward" else series[:, ::-1]


def classified(series: ArrayLike, method: str, noise: str | None, exponent: float | None) -> Array:
    method, values = _chosen(method, METHODS), _checked(series)
    if noise is None and exponent is not None:
        noise = "bimodal" if exponent < 1 else "super_gaussian" if exponent > 1 else "gaussian"
    noise = noise and _chosen(noise, NOISES)
    if values.shape[1] > LONGEST.get(method, np.inf):
        raise UserError(
            f"{values.shape[1]:,} points are over {method}'s limit of {LONGEST[method]:,}. Cut "
            "the series into pieces."
        )
    if method == "resdep":
        return resdep_scores(values)
    if method == "heuristic":
        return heuristic_scores(values, noise)
    if not noise:
        raise UserError(
            f"{method} assumes the paper's process, and needs its noise and exponent, such as "
            "bimodal and 0.5. For series of unknown origin, use resdep or heuristic."
        )
    return Algorithms(Cache()).scores(Judge(method), values, _process(noise, exponent))


def _checked(series: ArrayLike) -> Array:
    try:
        values = np.asarray(series)  # a column of lists, as from load_study, holds objects
        values = np.atleast_2d(
            np.asarray(values.tolist() if values.dtype == object else values, float)
        )
    except (TypeError, ValueError):
        values = np.empty((1, 0))
    if values.ndim != 2 or values.shape[1] < 2:
        raise UserError("Give one series per row: two or more numbers each, all equally long.")
    if not (usable := abs(values) < 1e15).all():
        row, point = np.argwhere(~usable)[0]
        raise UserError(
            f"Series {row + 1} holds {values[row, point]} at point {point + 1}. Fill the gap, or "
            "cut the series there."
        )
    return values
