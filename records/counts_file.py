"""Levels with their counts of correct answers, from a table of single trials or of counts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from records.cells import count, is_number, number
from records.errors import UserError
from records.selection import Selection, meaning

_WORDS = dict.fromkeys(("true", "t", "yes", "y", "correct", "wahr", "vrai"), 1) | dict.fromkeys(
    ("false", "f", "no", "n", "incorrect", "wrong", "falsch", "faux"), 0
)

# Given a question and the two possible answers, it returns one or raises UserError.
Ask = Callable[[str, list[str]], str]


def read_levels(selection: Selection, columns: Sequence[str]) -> NDArray[np.float64]:
    """Of several columns, such as one for each side, the value that is farthest from 0."""
    levels = np.array([selection.column(name, _level) for name in columns])
    if len(columns) > 1:
        selection.remarks.append(f"The level is the larger of {' and '.join(columns)}.")
    if any("%" in "".join(selection.column(name, str)) for name in columns):
        selection.remarks.append("Levels such as 5% are read as 0.05.")
    return np.asarray(levels[abs(levels).argmax(axis=0), range(levels.shape[1])])


def read_trials(selection: Selection, column: str, code: str | None, ask: Ask) -> list[int]:
    """1 for each right answer, and 0 for each wrong one. `code` is the value that means right."""
    values = selection.column(column, meaning)
    spelling = dict(zip(values, selection.column(column, str), strict=True))
    if code is None and (len(spelling) != 2 or {_WORDS.get(str(v), v) for v in spelling} == {0, 1}):
        return selection.column(column, _right_or_wrong)
    place, codes = f"{selection.table.path}, column {column}", sorted(spelling.values())
    if code is None:
        code = ask(f"{place}: answers are coded {' and '.join(codes)}. Which means correct?", codes)
    if len(codes) > 2 or (len(codes) == 2 and meaning(code) not in spelling):
        raise UserError(
            f"{place} holds {', '.join(codes[:8])}, but needs {code} and one other value. Check "
            f"--correct-is, or leave rows out with --where '{column}!=VALUE'."
        )
    right = meaning(code)
    return [int(value == right) for value in values]


def read_counts(
    selection: Selection, correct: str, other: str, other_is_total: bool
) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """The right answers and the trials. The other column counts trials, or wrong answers."""
    right, others = (np.array(selection.column(name, _count)) for name in (correct, other))
    total = others if other_is_total else right + others
    if (right > total).any():
        row = int((right > total).argmax())
        raise selection.table.error(
            row, f"{right[row]} is more than the {total[row]} trials. Are the columns swapped?"
        )
    return right, total


def _level(cell: str) -> float:
    """Excel writes 0.05 as 5% if it was shown so."""
    return number(cell[:-1]) / 100 if cell.endswith("%") else number(cell)


def _right_or_wrong(cell: str) -> int:
    value = number(cell) if is_number(cell) else _WORDS.get(cell.lower())
    if value is None or value not in (0, 1):
        raise ValueError(
            f"{cell!r} is neither 1 nor 0. If the column holds counts, add --trials. If that "
            "marks a trial without an answer, leave it out with --where."
        )
    return int(value)


def _count(cell: str) -> int:
    return _WORDS[cell.lower()] if cell.lower() in _WORDS else count(cell)
