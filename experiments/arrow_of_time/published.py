"""The paper's series for use outside a session."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from configs.arrow_of_time import ArrowProtocol, Series, check_exponent
from configs.library import Library
from experiments.arrow_of_time.planning import process_of
from records.columns import DIRECTIONS, NOISES
from records.errors import UserError
from records.tables import one_of


@cache
def _shipped_series() -> Series:
    protocol = Library().protocol("arrow-of-time")
    assert isinstance(protocol, ArrowProtocol)
    return protocol.series


def published_series(
    noise: str, exponent: float | None, count: int, length: int, direction: str, seed: int | None
) -> NDArray[np.float64]:
    try:
        noise, direction = one_of(NOISES)(noise), one_of(DIRECTIONS)(direction)
        if noise == "gaussian" and exponent is None:
            exponent = 1
        check_exponent(noise, exponent)
    except ValueError as error:
        raise UserError(str(error)) from None
    if count < 1 or length < 1:
        raise UserError(f"count and length must be at least 1, not {count} and {length}.")
    series = process_of(_shipped_series(), exponent).draw(
        np.random.default_rng(seed), count, length
    )
    return series if direction == "forward" else series[:, ::-1]
