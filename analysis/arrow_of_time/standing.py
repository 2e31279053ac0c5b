"""One observer's screen and bonus, from their rows so far: supplement A.2.2."""

import math
from collections.abc import Sequence
from typing import Any

from configs.arrow_of_time import ArrowProtocol
from records.columns import Row

PENDING = "not yet known"
PASSED, FLAGGED = "passed", "flagged"
EARNED, MISSED = "earned", "not earned"


def screens(protocol: ArrowProtocol, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """One for each family with several exponents."""
    rule, found = protocol.screening, []
    for family in protocol.families:
        if len(family.exponents) > 1:
            done, answered, accuracy = _tally(
                protocol, rows, family.exponents[: rule.easiest_levels]
            )
            result = PENDING if not done else PASSED if accuracy >= rule.accuracy else FLAGGED
            found.append(
                {
                    "noise": family.noise,
                    "answered": answered,
                    "accuracy": accuracy,
                    "result": result,
                }
            )
    return found


def bonus(protocol: ArrowProtocol, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """One, or none if the protocol lacks any of its conditions."""
    rule = protocol.bonus
    shown = {exponent for family in protocol.families for exponent in family.exponents}
    if not rule.exponents or not shown >= set(rule.exponents):
        return []
    tallies = {
        f"r = {r:g}" if r else "smoothed_uniform": _tally(protocol, rows, [r])
        for r in rule.exponents
    }
    accuracies = {name: accuracy for name, (_, _, accuracy) in tallies.items()}
    result = EARNED if all(each > rule.accuracy for each in accuracies.values()) else MISSED
    return [
        {
            **accuracies,
            "result": result if all(done for done, _, _ in tallies.values()) else PENDING,
        }
    ]


def _tally(
    protocol: ArrowProtocol, rows: Sequence[Row], exponents: Sequence[float | None]
) -> tuple[bool, int, float]:
    """Whether those conditions are done, their answered trials, and the accuracy on these."""
    conditions = [r for family in protocol.families for r, _ in family.conditions if r in exponents]
    planned = len(conditions) * protocol.blocks_per_condition * protocol.trials_per_block
    correct = [
        row["correct"] for row in rows if row["phase"] == "main" and row["exponent"] in exponents
    ]
    answered = [each for each in correct if each is not None]
    return (
        len(correct) >= planned,
        len(answered),
        sum(answered) / len(answered) if answered else math.nan,
    )
