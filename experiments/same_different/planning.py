"""Which pairs of directions an observer sees."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from configs.same_different import SameDifferentProtocol
from experiments.plan import Block, Plan, draw_block, fill
from records.cells import number
from records.columns import PAIRS
from records.ordering import read_ordering
from stimuli.seeds import derive_seed, stream


class Assignment(NamedTuple):
    reference_deg: float
    difference_deg: float

    def __str__(self) -> str:
        return f"{self.difference_deg:g}° apart, around {self.reference_deg:+g}°"


@dataclass(frozen=True)
class Trial:
    reference_deg: float
    difference_deg: float
    first: str
    second: str
    first_deg: float
    second_deg: float
    dot_seed: int


def make_trial(reference_deg: float, difference_deg: float, pair: str, dot_seed: int) -> Trial:
    """A and B lie half the difference to either side of the reference, A at the smaller angle."""
    deg = {"A": reference_deg - difference_deg / 2, "B": reference_deg + difference_deg / 2}
    first, second = pair[0], pair[1]
    return Trial(reference_deg, difference_deg, first, second, deg[first], deg[second], dot_seed)


def practice_trial(like: Trial, seed: int) -> Trial:
    pair = PAIRS[derive_seed(seed, "pair") % len(PAIRS)]
    return make_trial(like.reference_deg, like.difference_deg, pair, seed)


def plan_session(protocol: SameDifferentProtocol, assigned: Assignment, seed: int) -> Plan[Trial]:
    texts, size = protocol.texts, protocol.trials_per_block
    stages = [stage for stage in protocol.practice if stage.group_deg == assigned.difference_deg]
    blocks = [
        Block(
            "practice",
            index,
            [make_trial(assigned.reference_deg, stage.difference_deg, PAIRS[0], 0)],
            page_before=fill(texts.practice, stage=index, stages=len(stages)),
            simulated_trials=stage.simulated_trials,
        )
        for index, stage in enumerate(stages, 1)
    ]
    random = stream(seed)
    opening = fill(texts.main, blocks=protocol.blocks, trials=size)
    for index in range(1, protocol.blocks + 1):
        pairs = draw_block(PAIRS, size, protocol.balanced_blocks, random)
        dot_seeds = random.randint(2**31, size=size, dtype=np.int64).tolist()
        rest = fill(texts.block_end, block=index, blocks=protocol.blocks)
        blocks.append(
            Block(
                "main",
                index,
                [make_trial(*assigned, *drawn) for drawn in zip(pairs, dot_seeds, strict=True)],
                page_before=opening if index == 1 else None,
                page_after=rest if index < protocol.blocks else None,
            )
        )
    return Plan(str(assigned), blocks, [texts.goodbye, *texts.debriefing])


def read_assignments(path: Path, protocol: SameDifferentProtocol) -> dict[str, Assignment]:
    observers, table = read_ordering(path, Assignment._fields)
    groups = {stage.group_deg for stage in protocol.practice}

    def reference(cell: str) -> float:
        if abs(value := number(cell)) > 360:
            raise ValueError(f"{cell!r} is out of range. Give −360 to 360 degrees.")
        return value

    def difference(cell: str) -> float:
        if not 0 < (value := number(cell)) <= 180:
            raise ValueError(
                f"{cell!r} is out of range. Give the whole angle, over 0 and up to 180."
            )
        if groups and value not in groups:
            raise ValueError(
                f"{cell!r} has no practice stage. Correct it, or add a stage with group_deg: "
                f"{value:g} to the protocol."
            )
        return value

    references = table.column("reference_deg", reference)
    differences = table.column("difference_deg", difference)
    return dict(zip(observers, map(Assignment, references, differences), strict=True))
