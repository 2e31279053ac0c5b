"""Same-different answers as counts, from any lab's table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from records.cells import count, is_number, whole_number
from records.columns import MOST_RATINGS, PAIRS
from records.counts_file import read_counts
from records.errors import UserError
from records.selection import Selection, meaning

_WORDS = dict.fromkeys(("same", "s", "identical", "equal"), 0) | dict.fromkeys(
    ("different", "diff", "d"), 1
)
_PAIRS = {pair.lower(): number for number, pair in enumerate(PAIRS)}

# A row may instead count the "different" answers and the trials of each pair.
TALLIES = [f"{what}_{pair}" for pair in _PAIRS for what in ("diff", "n")]


class RatingColumns(NamedTuple):
    first: str
    second: str
    pair: str | None  # in place of those two
    response: str
    trials: str | None  # how many each row stands for

    @property
    def used(self) -> list[str]:
        return [
            *([self.pair] if self.pair else self[:2]),
            *filter(None, (self.response, self.trials)),
        ]


def read_ratings(
    selection: Selection,
    columns: RatingColumns,
    groups: Sequence[list[int]],
    different: str | None,
    ratings: int | None,
) -> NDArray[np.int_]:
    """Groups × pairs × ratings. `different` is the answer, or end of the scale, that means so."""
    answers, size = _answers(selection, columns.response, different, ratings)
    weights = np.array(
        selection.column(columns.trials, count) if columns.trials else [1] * len(answers)
    )
    if columns.pair:
        cells = selection.column(columns.pair, str.lower)
        known = _PAIRS if cells[0] in _PAIRS else _WORDS
        if odd := [row for row, cell in enumerate(cells) if cell not in known]:
            raise selection.table.error(
                odd[0],
                f"column {columns.pair}: {cells[odd[0]]!r} is no pair. Write same and different, "
                "or AA, AB, BA and BB.",
            )
        pairs, kinds = np.array([known[cell] for cell in cells]), len(set(known.values()))
    else:
        pairs, kinds = np.zeros(len(answers), int), 4
        stimuli = [selection.column(name, meaning) for name in (columns.first, columns.second)]
        for rows in groups:
            both = sorted(
                {each[row] for each in stimuli for row in rows},
                key=lambda value: (type(value) is str, value),
            )
            if len(both) > 2:
                raise UserError(
                    f"{selection.table.path} has {len(both)} stimuli in one group, such as "
                    f"{', '.join(map(str, both[:3]))}, and the rules are for two. Split them with "
                    f"--by, or choose two: --where '{columns.first}=A|B' "
                    f"--where '{columns.second}=A|B'"
                )
            pairs[rows] = [
                2 * both.index(stimuli[0][row]) + both.index(stimuli[1][row]) for row in rows
            ]

    counts = np.zeros((len(groups), kinds, size), int)
    for own, rows in zip(counts, groups, strict=True):
        np.add.at(own, (pairs[rows], answers[rows]), weights[rows])
    return counts


def read_tallies(selection: Selection, groups: Sequence[list[int]]) -> NDArray[np.int_]:
    tallies = [read_counts(selection, f"diff_{pair}", f"n_{pair}", True) for pair in _PAIRS]
    counts = np.array([(total - different, different) for different, total in tallies])
    if (most := max(map(len, groups))) > 1:
        selection.remarks.append(f"Up to {most} rows are added up for one fit. --by splits them.")
    return np.array([counts[..., rows].sum(axis=-1) for rows in groups])


def _answers(
    selection: Selection, column: str, different: str | None, ratings: int | None
) -> tuple[NDArray[np.int_], int]:
    """From 0 for surely same; and how many there can be."""
    cells = selection.column(column, meaning)
    values, place = list(dict.fromkeys(cells)), f"{selection.table.path}, column {column}"
    listed = ", ".join(f"{each:g}" if isinstance(each, float) else each for each in values[:8])
    if different is None and all(value in _WORDS for value in values):
        return np.array([_WORDS[str(cell)] for cell in cells]), 2
    if len(values) <= 2 and not ratings:
        if different is None or (len(values) == 2 and meaning(different) not in values):
            raise UserError(
                f"{place}: the answers are {listed}. Say which means different, with "
                "--different VALUE."
            )
        return np.array([cell == meaning(different) for cell in cells], int), 2

    numbers = np.array(selection.column(column, _rating))
    lowest = min(1, numbers.min())
    span = int(numbers.max() - lowest + 1)
    size = ratings or span + span % 2
    if not span <= size <= MOST_RATINGS:
        raise UserError(
            f"{place}: the answers run from {lowest} to {numbers.max()}, which is more than "
            f"{min(size, MOST_RATINGS)} ratings."
        )
    is_reversed = (
        different is not None
        and is_number(different)
        and float(meaning(different)) < lowest + (size - 1) / 2
    )
    ends = lowest, lowest + (ratings or span) - 1
    same_end, different_end = ends[:: -1 if is_reversed else 1]
    answers = abs(numbers - same_end)
    selection.remarks.append(
        f"Ratings run from {same_end} (same) to {different_end} (different), and the middle split "
        f"is after {(size + 1) // 2} of them."
    )
    return answers, size


def _rating(cell: str) -> int:
    if not is_number(cell):
        raise ValueError(f"{cell!r} is no answer. Use same and different, or number the ratings.")
    return whole_number(cell)
