"""Which series an observer sees, and in what order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from configs.arrow_of_time import ArrowProtocol, Family
from experiments.plan import Block, Phase, Plan, draw_block, fill
from records.columns import DIRECTIONS
from records.errors import UserError
from stimuli.seeds import derive_seed, stream
from stimuli.series import BoundTooTightError, Process

Condition = tuple[str, float | None, int]  # noise, exponent, length


@dataclass(frozen=True)
class Trial:
    noise: str
    exponent: float | None
    length: int
    direction: str
    series_px: list[float]


def plan_session(
    protocol: ArrowProtocol,
    families: Sequence[Family],
    supplied: Mapping[Condition, list[Trial]],
    is_last: bool,
    seed: int,
) -> Plan[Trial]:
    """For each family: training, any warm-up, then its conditions in the protocol's order."""
    texts, size = protocol.texts, protocol.trials_per_block
    main_blocks = protocol.blocks_per_condition * sum(len(f.conditions) for f in families)
    blocks: list[Block[Trial]] = []
    numbers: Counter[Phase] = Counter()

    def add(phase: Phase, trials: list[Trial], redrawn: int, before: str | None) -> None:
        numbers[phase] += 1
        after = fill(texts.block_end, block=numbers[phase], blocks=main_blocks)
        blocks.append(
            Block(
                phase,
                numbers[phase],
                trials,
                page_before=before,
                page_after=after if phase == "main" else None,
                series_redrawn=redrawn,
            )
        )

    for index, family in enumerate(families):
        # Frozen seeds decide the training and warm-up too, so that nothing differs by observer.
        family_seed = derive_seed(*family.seeds) if family.seeds else derive_seed(seed, index)
        noise, longest = family.noise, max(family.lengths)

        if count := protocol.training_trials:
            easiest = noise, (*family.warm_up_exponents, *family.exponents)[0], longest
            drawn = _draw(protocol, easiest, count, True, derive_seed(family_seed, "training"))
            add("training", *drawn, fill(texts.training, trials=count))

        for stage, r in enumerate(family.warm_up_exponents):
            count, own_seed = protocol.warm_up_trials, derive_seed(family_seed, "warm-up", stage)
            drawn = _draw(protocol, (noise, r, longest), count, False, own_seed)
            total = count * len(family.warm_up_exponents)
            add("practice", *drawn, None if stage else fill(texts.warm_up, trials=total))

        for level, (exponent, length) in enumerate(family.conditions):
            condition = noise, exponent, length
            own_seed = family.seeds[level] if family.seeds else derive_seed(family_seed, level)
            for part in range(protocol.blocks_per_condition):
                if supplied:
                    drawn = supplied[condition][part * size : (part + 1) * size], 0
                else:
                    drawn = _draw(
                        protocol, condition, size, protocol.balanced_blocks, own_seed, part
                    )
                add("main", *drawn, None if level or part else texts.main)

    summary = ", then ".join(family.noise for family in families)
    return Plan(summary, blocks, [texts.goodbye, *(texts.debriefing if is_last else ())])


def _draw(
    protocol: ArrowProtocol, condition: Condition, count: int, balanced: bool, *seed: int
) -> tuple[list[Trial], int]:
    """Fresh series, of which the backward ones are then reversed; and how many were redrawn."""
    _, exponent, length = condition
    random, bound_px = stream(seed), protocol.series.bound_px
    directions = draw_block(DIRECTIONS, count, balanced, random)
    try:
        process = Process.of(protocol.series, exponent)
        series, redrawn = process.draw_within(bound_px, random, count, length)
    except BoundTooTightError:
        raise UserError(
            f"Protocol {protocol.name}: hardly any {condition[0]} series stays within "
            f"series.bound_px, {bound_px:g}. Raise it, or lower series.noise_variance_px2."
        ) from None
    trials = [
        Trial(*condition, direction, values if direction == "forward" else values[::-1])
        for direction, values in zip(directions, series.tolist(), strict=True)
    ]
    return trials, redrawn
