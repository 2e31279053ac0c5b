"""The one reader of tables, as spreadsheets and people save them."""

import csv
import io
import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import TypeVar

from records.errors import UserError, suggestion
from records.files import read_bytes

T = TypeVar("T")

_LIMIT_MB = 50
_SEPARATORS = ",;\t|"
_TITLE_LINES = 30  # how far down the header may stand


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # of each row in the file, from 1
    separator: str

    def column(self, name: str, parse: Callable[[str], T]) -> list[T]:
        """A column's cells, trimmed and parsed. `parse` raises ValueError with the remedy."""
        index = self.header.index(name)
        cells = [row[index] for row in self.rows]
        parsed = {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse(cell.strip())
            except ValueError as error:
                raise self.error(cells.index(cell), f"column {name}: {error}") from None
        return [parsed[cell] for cell in cells]

    def error(self, row: int, problem: str) -> UserError:
        return UserError(f"{self.path}, row {self.lines[row]}, {problem}")


def read_table(path: Path, required: Sequence[str]) -> Table:
    """Read the table whose header names the required columns, in any case and order.

    With none required, the header is found by its text, and without one columns go by number.
    """
    try:
        text = read_bytes(path, _LIMIT_MB).decode("utf-8-sig")
        return _parse(path, text, required)
    except UnicodeDecodeError:
        raise UserError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except csv.Error as error:
        raise UserError(f"{path} is not a table ({error}). Look for an unclosed quote.") from None


def _parse(path: Path, text: str, required: Sequence[str]) -> Table:
    file = io.StringIO(text, newline="")
    top = list(islice(file, _TITLE_LINES))
    header_line, separator, header = (
        _find_header(path, top, required) if required else _find_layout(path, top)
    )
    file.seek(sum(map(len, top[:header_line])))
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
    table = Table(path, header, [], [], separator)
    for cells in reader:
        if not any(map(str.strip, cells)):
            continue
        table.rows.append(cells + [""] * (len(header) - len(cells)))
        table.lines.append(header_line + reader.line_num)
        if extra := [cell for cell in cells[len(header) :] if cell.strip()]:
            raise table.error(
                -1,
                f"{extra[0]!r} stands under no column. Name that column, or look for a stray "
                f"{separator!r} such as a decimal comma.",
            )
    return table


def _find_header(path: Path, top: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    candidates = [
        (number, separator, [keyword(cell) for cell in cells])
        for number, line in enumerate(top, 1)
        for separator in f"{_SEPARATORS} "
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]
    number, separator, header = max(
        candidates,
        key=lambda candidate: len(set(required) & set(candidate[2])),
        default=(0, "", []),
    )
    if missing := [name for name in required if name not in header]:
        found = f" Row {number} has: {', '.join(header)}." if missing != list(required) else ""
        raise UserError(
            f"{path} has no column {', '.join(missing)}.{found} Add it to the header row."
        )
    while not header[-1]:
        header.pop()
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise UserError(f"{path}, row {number}: two columns are called {twice[0]}. Keep one.")
    return number, separator, header


def _find_layout(path: Path, top: list[str]) -> tuple[int, str, list[str]]:
    """The last of the top lines is data, and shows the separator. A comma may be a decimal one."""
    if not (
        filled := [(n, line) for n, line in enumerate(top, 1) if line.strip(f"{_SEPARATORS} \r\n")]
    ):
        raise UserError(f"{path} is empty.")
    separator = next((each for each in "\t;|, " if each in filled[-1][1].strip(" \r\n")), ";")
    reader = csv.reader(
        (line.rstrip(" \r\n") for _, line in filled), delimiter=separator, skipinitialspace=True
    )
    rows = [(n, cells) for (n, _), cells in zip(filled, reader, strict=False)]
    last = rows[-1][1]
    numeric = [index for index, cell in enumerate(last) if is_number(cell)]
    above = list(
        takewhile(
            lambda row: not any(is_number(row[1][i]) for i in numeric[-1:] if i < len(row[1])), rows
        )
    )
    if (
        above
        and numeric
        and len(above[-1][1]) > numeric[-1]
        and any(above[-1][1][i] for i in numeric)
    ):
        line, names = above[-1][0], [keyword(cell) for cell in above[-1][1]]
        return (
            line,
            separator,
            [
                name if name and names.count(name) == 1 else str(n)
                for n, name in enumerate(names, 1)
            ],
        )
    widest = max(len(cells) for _, cells in rows)
    return above[-1][0] if above and numeric else 0, separator, [str(n + 1) for n in range(widest)]


def keyword(text: str) -> str:
    """`Super-Gaussian` and ` super gaussian ` both give `super_gaussian`."""
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_")


def one_of(choices: Collection[str]) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if keyword(cell) not in choices:
            raise ValueError(f"{cell!r} is not known. {suggestion(cell, choices)}")
        return keyword(cell)

    return parse


def number(cell: str) -> float:
    """No quantity of ours is written with a thousands separator, so a comma is a decimal one."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{cell!r} is not a number. Write it like 4 or -4.5.")
    return value


def is_number(cell: str) -> bool:
    try:
        number(cell.strip())
    except ValueError:
        return False
    return True


def whole_number(cell: str) -> int:
    if not (value := number(cell)).is_integer():
        raise ValueError(f"{cell!r} is not a whole number. Write it like 3.")
    return int(value)


def numbers(cell: str) -> list[float]:
    """A list such as `[1.5, -2]`, with or without brackets and commas."""
    parts = cell.strip("[]").replace(",", " ").split()
    if not parts:
        raise ValueError("the list is empty. Write it like [1.5, -2].")
    return [number(part) for part in parts]


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda cell: parse(cell) if cell else None
