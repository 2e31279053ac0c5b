"""One analysis, as the report shows it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure


class Headline(NamedTuple):
    """A finding that the report opens with."""

    found: str
    published: str = ""


class Item(NamedTuple):
    name: str  # in the names of its files
    title: str
    caption: str
    table: pd.DataFrame
    draw: Callable[[], Figure] | None = None
    findings: Sequence[str] = ()
    summary: pd.DataFrame | None = None  # a short table to show open, where the whole one is long
    headlines: Sequence[Headline] = ()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * int(number != 1)
