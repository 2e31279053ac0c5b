"""A session's plan: everything that will be shown, decided and stored before a window opens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import Template
from typing import Generic, Literal, TypeVar

import numpy as np

T = TypeVar("T")  # an experiment's trial: a dataclass whose fields are columns of the CSV
Phase = Literal["training", "practice", "main"]


@dataclass(frozen=True)
class Block(Generic[T]):
    phase: Phase
    number: int  # from 1 within its phase
    trials: list[T]
    page_before: str | None = None
    page_after: str | None = None  # may name $accuracy, $response_time and $timeouts
    # Set for a practice stage that the experimenter ends. Its trials are drawn like `trials[0]`,
    # and a model observer does this many.
    simulated_trials: int | None = None
    series_redrawn: int = 0


@dataclass(frozen=True)
class Plan(Generic[T]):
    summary: str  # for the experimenter
    blocks: list[Block[T]]
    closing_pages: list[str] = field(default_factory=list)


def fill(text: str, **values: object) -> str:
    """Put values in for $names, and leave any other dollar sign as it is."""
    return Template(text).safe_substitute(values)


def draw_block(
    options: Sequence[T], count: int, balanced: bool, random: np.random.RandomState
) -> list[T]:
    """Each trial's option: drawn independently, or shuffled with each as often as the others."""
    if balanced:
        picks = random.permutation(count).tolist()
    else:
        picks = random.randint(len(options), size=count, dtype=np.int32).tolist()
    return [options[pick % len(options)] for pick in picks]
