"""Levels with their counts of correct answers, from a table of single trials or of counts."""

import numpy as np
from numpy.typing import NDArray

from records.errors import UserError
from records.selection import Selection
from records.tables import is_number, number, whole_number

_WORDS = dict.fromkeys(("true", "t", "yes", "y", "correct", "wahr", "vrai"), 1) | dict.fromkeys(
    ("false", "f", "no", "n", "incorrect", "wrong", "falsch", "faux"), 0
)


def read_counts(
    selection: Selection, level: str, correct: str, trials: str | None, incorrect: str | None
) -> NDArray[np.float64]:
    """Three rows: the levels, the correct answers, and the trials."""
    levels = selection.column(level, number)
    if not (other := trials or incorrect):
        if set(selection.column(correct, _number_or_word)) - {1} == {2}:
            raise UserError(
                f"{selection.table.path}, column {correct}: answers are coded 1 and 2, and either "
                "could mean correct. Recode them as 1 for correct and 0 for wrong."
            )
        return np.array(
            [levels, selection.column(correct, _right_or_wrong), [1] * len(levels)], float
        )

    right, others = (np.array(selection.column(name, _count)) for name in (correct, other))
    total = others if trials else right + others
    if (right > total).any():
        row = int((right > total).argmax())
        raise selection.table.error(
            row, f"{right[row]} correct is more than {total[row]} trials. Are the columns swapped?"
        )
    return np.array([levels, right, total], float)


def _number_or_word(cell: str) -> float | None:
    return number(cell) if is_number(cell) else _WORDS.get(cell.lower())


def _right_or_wrong(cell: str) -> float:
    if (value := _number_or_word(cell)) is None or value not in (0, 1):
        raise ValueError(f"{cell!r} is neither 1 nor 0. If the column holds counts, add --trials.")
    return value


def _count(cell: str) -> int:
    count = _WORDS[cell.lower()] if cell.lower() in _WORDS else whole_number(cell)
    if count < 0:
        raise ValueError(f"{cell!r} is no count. Write it like 3.")
    return count
