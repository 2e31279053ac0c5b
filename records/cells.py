"""What the text of one cell means. Each parser raises ValueError with the remedy."""

import math
import re
from collections.abc import Callable, Collection
from typing import TypeVar

from records.errors import suggestion

T = TypeVar("T")


def keyword(text: str) -> str:
    """`Super-Gaussian` and ` super gaussian ` both give `super_gaussian`."""
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_")


def one_of(choices: Collection[str]) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if keyword(cell) not in choices:
            raise ValueError(f"{cell!r} is not known. {suggestion(cell, choices)}")
        return keyword(cell)

    return parse


def number(cell: str) -> float:
    """A comma is a decimal one. `Table.refuse_thousands` finds where it may not be."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in cell:
        raise ValueError(f"{cell!r} is not a number. Write it like 4 or -4.5.")
    return value


def is_number(cell: str) -> bool:
    try:
        number(cell.strip())
    except ValueError:
        return False
    return True


def whole_number(cell: str) -> int:
    if not (value := number(cell)).is_integer():
        raise ValueError(f"{cell!r} is not a whole number. Write it like 3.")
    return int(value)


def count(cell: str) -> int:
    if not 0 <= (value := whole_number(cell)) < 2**32:
        raise ValueError(f"{cell!r} is no count. Write it like 3.")
    return value


def numbers(cell: str) -> list[float]:
    """A list such as `[1.5, -2]`, with or without brackets and commas."""
    parts = cell.strip("[]").replace(",", " ").split()
    if not parts:
        raise ValueError("the list is empty. Write it like [1.5, -2].")
    return [number(part) for part in parts]


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda cell: parse(cell) if cell else None
