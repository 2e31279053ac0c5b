"""Choosing rows and columns from any lab's table."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from pathlib import Path
from typing import TypeVar

from records.cells import is_number, keyword, number
from records.errors import UserError
from records.names import natural_order
from records.tables import read_table

T = TypeVar("T")

_BLANK = {"", "na", "nan", "n/a", "none", "null", "undefined", "[]", ".", "--", "#n/a"}
_OUR_SESSION = {"kind", "phase", "outcome", "end"}


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANK


class Selection:
    """Columns go by name or by number. `remarks` says which rows were left out, and why."""

    def __init__(
        self, path: Path, columns: Sequence[str], where: Iterable[str], sheet: str | None
    ) -> None:
        conditions = [_condition(text) for text in where]
        names = [keyword(name) for name in (*columns, *(name for name, _, _ in conditions))]
        self.table = read_table(path, [name for name in names if not name.isdigit()], sheet)
        self.remarks: list[str] = []
        self._skip_headers()
        if set(self.table.header) >= _OUR_SESSION and "phase" not in names:
            conditions.append(("phase", True, "main"))
        for name, equal, value in conditions:
            cells = self.column(name, str)
            kept = self.column(name, partial(_matches, value, equal))
            if cells and not any(kept):
                values = ", ".join(list(dict.fromkeys(cells))[:12])
                raise UserError(
                    f"{path}: no row is left by {name} and {value!r}. It has: {values}."
                )
            self._keep(kept, f"where {name} is{' not' * equal} {value}")
        self.require(*columns)

    def require(self, *columns: str) -> None:
        """Leave out the rows that do not fill these."""
        for name in columns:
            self._keep(self.column(name, lambda cell: not is_blank(cell)), f"without {name}")
            self.table.refuse_thousands(self.name(name))
        if not self.table.rows:
            raise UserError(f"{self.table.path} has no row that fills all the columns to be used.")

    def name(self, column: str) -> str:
        """As the table's header has it."""
        header, name = self.table.header, keyword(column)
        if name in header:
            return name
        if name.isdigit() and 1 <= int(name) <= len(header) and header[int(name) - 1]:
            return header[int(name) - 1]
        raise UserError(f"{self.table.path} has no column {column}. It has: {', '.join(header)}.")

    def column(self, column: str, parse: Callable[[str], T]) -> list[T]:
        return self.table.column(self.name(column), parse)

    def groups(self, by: Sequence[str]) -> dict[tuple[str, ...], list[int]]:
        """The rows of each combination of values, as text. Letter case makes no new group."""
        if not by:
            return {(): list(range(len(self.table.rows)))}
        spelling: dict[tuple[str, ...], tuple[str, ...]] = {}
        groups: dict[tuple[str, ...], list[int]] = {}
        columns = [self.column(name, str) for name in by]
        for row, *values in zip(range(len(self.table.rows)), *columns, strict=True):
            key = spelling.setdefault(tuple(map(_folded, values)), tuple(values))
            groups.setdefault(key, []).append(row)
        in_order = sorted(spelling, key=lambda folded: list(map(natural_order, folded)))
        return {spelling[folded]: groups[spelling[folded]] for folded in in_order}

    def _skip_headers(self) -> None:
        """Those of files that were joined end to end."""
        header = self.table.header
        names = {n: name for n, name in enumerate(header) if name and not name.isdigit()}
        if not names:
            return
        word, (place, name) = cache(keyword), next(iter(names.items()))
        kept = [
            word(row[place]) != name or any(word(row[n]) != names[n] for n in names)
            for row in self.table.rows
        ]
        self._keep(kept, "which repeat the header")

    def _keep(self, kept: list[bool], why_not: str) -> None:
        table = self.table
        if skipped := kept.count(False):
            self.remarks.append(f"Skipped {skipped:,} of {len(kept):,} rows, {why_not}.")
            rows, lines = list(compress(table.rows, kept)), list(compress(table.lines, kept))
            self.table = replace(table, rows=rows, lines=lines)


def _condition(text: str) -> tuple[str, bool, str]:
    if not (found := re.fullmatch(r"(.+?)(!=|==?)(.*)", text)):
        raise UserError(f"--where {text} is no condition. Write it like phase=main or block!=1.")
    return found[1].strip(), found[2] != "!=", found[3].strip()


def _matches(values: str, equal: bool, cell: str) -> bool:
    return (meaning(cell) in map(meaning, values.split("|"))) == equal


def meaning(cell: str) -> float | str:
    """The same for 4 and 4.0, and in any letter case."""
    return number(cell.strip()) if is_number(cell) else _folded(cell.strip())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
