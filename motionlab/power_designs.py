"""From a protocol and its ordering table to a power analysis."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import pandas as pd

from analysis.cache import Progress
from analysis.power.rules import rule_power
from analysis.power.thresholds import threshold_power, truths_of
from analysis.same_different.typical import DIRECTION_NOISE_DEG
from configs.arrow_of_time import ArrowProtocol
from configs.same_different import SameDifferentProtocol
from experiments.same_different.planning import read_assignments
from experiments.schedule import Schedule
from records.errors import UserError
from records.study import Study

_LIMITS = {"trials": (4, 100_000), "observers": (1, 1000), "studies": (2, 100_000)}


def power_table(
    study: Path,
    name: str,
    trials: Sequence[int],
    observers: Sequence[int],
    studies: int,
    truth: float | None,
    rules: Sequence[str] | None,
    seed: int,
    progress: Progress,
) -> pd.DataFrame:
    schedule = Schedule(Study(study), name)
    protocol = schedule.protocol
    for (what, (least, most)), numbers in zip(
        _LIMITS.items(), (trials, observers, [studies]), strict=True
    ):
        if not all(least <= number <= most for number in numbers):
            raise UserError(f"The number of {what} must be from {least} to {most:,}.")

    def designs(blocks: int) -> list[tuple[int, int]]:
        planned = trials or [blocks * protocol.trials_per_block]
        return list(dict.fromkeys(product(planned, observers or [len(schedule.observers)])))

    if isinstance(protocol, ArrowProtocol):
        if rules:
            raise UserError(f"{name} has no decision rules. Leave them out.")
        truths = truths_of(protocol, truth)
        return threshold_power(
            truths, designs(protocol.blocks_per_condition), studies, seed, progress
        )
    assert isinstance(protocol, SameDifferentProtocol)
    assigned = read_assignments(schedule.library.find("orderings", protocol.ordering), protocol)
    d_primes = [each.difference_deg / DIRECTION_NOISE_DEG for each in assigned.values()]
    ratings = len(protocol.texts.labels)
    return rule_power(
        d_primes if truth is None else [truth],
        ratings,
        rules,
        designs(protocol.blocks),
        studies,
        seed,
        progress,
    )
