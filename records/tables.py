"""The one reader of tables, as programs, spreadsheets and people save them."""

import csv
import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TypeVar

from records.cells import is_number, keyword
from records.errors import UserError
from records.files import read_bytes, refuse_size
from records.workbook import sheet_as_csv

T = TypeVar("T")

_LIMIT_MB = 100
_LIMIT_LINES = 2**20  # as in Excel, which may save all its empty rows
_LIMIT_LINE_MB = 10
_LIMIT_CELLS = 20_000_000
_SEPARATORS = ",;\t|"
_TITLE_LINES = 100  # how far down the header may stand


class MissingColumn(UserError):  # noqa: N818
    pass


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    header_line: int
    separator: str
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each row in the file, from 1

    def cells(self, name: str) -> list[str]:
        if self.header.count(name) > 1:
            problem = f"two columns are called {name}. Keep or rename one."
            raise UserError(f"{self.path}, row {self.header_line}: {problem}")
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def column(self, name: str, parse: Callable[[str], T]) -> list[T]:
        """A column's cells, trimmed and parsed. `parse` raises ValueError with the remedy."""
        cells, parsed = self.cells(name), {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse(cell.strip())
            except ValueError as error:
                raise self.error(cells.index(cell), f"column {name}: {error}") from None
        return list(map(parsed.__getitem__, cells))

    def refuse_thousands(self, name: str) -> None:
        """1,250 may be over 1000 or under 2, unless another cell shows which."""
        mark, cells = "." if self.separator == ";" else ",", self.cells(name)
        marked = [cell for cell in dict.fromkeys(cells) if mark in cell]
        pattern = rf"\s*-?[1-9]\d{{0,2}}[{mark}]\d{{3}}\s*"
        if marked and all(re.fullmatch(pattern, cell) for cell in marked):
            raise self.error(
                cells.index(marked[0]),
                f"column {name}: the {mark!r} in {marked[0]!r} may mark thousands or decimals. "
                "Save the numbers without a thousands separator, or with four decimals.",
            )

    def error(self, row: int, problem: str) -> UserError:
        return UserError(f"{self.path}, row {self.lines[row]}, {problem}")


def read_table(
    path: Path, required: Sequence[str], sheet: str | None = None, most_rows: int = _LIMIT_LINES
) -> Table:
    """Read the table whose header names the required columns, in any case and order.

    With none required, the header is found by its text, and without one columns go by number.
    """
    content, suffix = read_bytes(path, _LIMIT_MB), path.suffix.lower()
    try:
        if suffix == ".gz":
            with gzip.open(io.BytesIO(content)) as file:
                content = file.read(_LIMIT_MB * 2**20 + 1)
            refuse_size(path, len(content), _LIMIT_MB)
        if suffix in (".xlsx", ".xlsm"):
            content = sheet_as_csv(path, content, sheet).encode()
        return _parse(path, content, required, most_rows)
    except UnicodeDecodeError:
        raise UserError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except csv.Error as error:
        raise UserError(f"{path} is not a table ({error}). Look for an unclosed quote.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path} cannot be unpacked ({error}). Copy it again.") from None


def _parse(path: Path, content: bytes, required: Sequence[str], most_rows: int) -> Table:
    lines = max(content.count(b"\n"), content.count(b"\r"))
    too_long = UserError(f"{path} is over the limit of {most_rows:,} rows. Split it.")
    if lines > _LIMIT_LINES:
        raise too_long
    file = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    top = list(islice(file, _TITLE_LINES))
    if max(map(len, top), default=0) > _LIMIT_LINE_MB * 2**20:
        raise UserError(f"{path} has a row over the limit of {_LIMIT_LINE_MB} MB. Use columns.")
    header_line, separator, header = (
        _find_header(path, top, required) if required else _find_layout(path, top)
    )
    if max(content.count(separator.encode()), lines * len(header)) > _LIMIT_CELLS:
        raise UserError(f"{path} is over the limit of {_LIMIT_CELLS:,} cells. Split it.")
    reader = csv.reader(chain(top[header_line:], file), delimiter=separator, skipinitialspace=True)
    table = Table(path, header, header_line, separator)
    for cells in reader:
        if any(map(str.strip, cells)):
            if separator == " " and not cells[-1]:
                cells.pop()
            table.rows.append(list(map(sys.intern, cells)))  # most cells repeat
            table.lines.append(header_line + reader.line_num)
            if len(table.lines) > most_rows:
                raise too_long
    if (
        table.rows
        and re.search("[\r\n]", last := table.rows[-1][-1].strip())
        and content.count(b'"') % 2
    ):
        raise UserError(f"{path}: the quote before {last[:30]!r} is never closed. Remove it.")
    _align(table, "".join(top[header_line:]))
    return table


def _align(table: Table, first_lines: str) -> None:
    """Give each row one cell for each column."""
    header, rows = table.header, table.rows
    widths = set(map(len, rows))
    if widths == {len(header) + 1} and all(row[-1] for row in rows):
        # R's write.table has no heading over its row names: quoted, or counted from 1.
        counted = table.separator != "," and all(r[0] == str(n) for n, r in enumerate(rows, 1))
        if counted or (first_lines.startswith('"') and len({r[0] for r in rows}) == len(rows)):
            header.insert(0, "")
    elif table.separator == " " and not header[0] and widths == {len(header) - 1}:
        del header[0]  # it was a comment sign
    for index, row in enumerate(rows if widths != {len(header)} else ()):
        row += [""] * (len(header) - len(row))
        if extra := [cell for cell in row[len(header) :] if cell.strip()]:
            raise table.error(
                index,
                f"{extra[0]!r:.60} stands under no column. Name that column, or look for a stray "
                f"{table.separator!r} such as a decimal comma.",
            )


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _find_header(path: Path, top: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    missing, found = list(required), ""
    for number, line in enumerate(top, 1):
        for separator in f"{_SEPARATORS} ":
            header = list(map(keyword, _split(line[:100_000], separator)))
            if not (lacking := [name for name in required if name not in header]):
                while not header[-1]:
                    header.pop()
                return number, separator, header
            if len(lacking) < len(missing):
                missing, found = lacking, f" Row {number} has: {', '.join(header):.400}."
    raise MissingColumn(
        f"{path} has no column {', '.join(missing)}.{found} Add it to the header row."
    )


def _find_layout(path: Path, top: list[str]) -> tuple[int, str, list[str]]:
    """The last of the top lines is data, and shows the separator. A comma may be a decimal one."""
    filled = {n: line.rstrip(" \r\n") for n, line in enumerate(top, 1)}
    filled = {n: line for n, line in filled.items() if line.strip(f"{_SEPARATORS} ")}
    if not filled:
        raise UserError(f"{path} is empty.")
    unquoted = re.sub('"[^"]*"', "x", filled[max(filled)]).strip(" ")
    separator = next((each for each in "\t;|, " if each in unquoted), ";")
    rows = {n: _split(line, separator) for n, line in filled.items()}
    numeric = [index for index, cell in enumerate(rows[max(rows)]) if _holds_numbers(cell)]

    def is_text(n: int) -> bool:
        return not any(map(_holds_numbers, rows[n][numeric[-1] : numeric[-1] + 1]))

    above = max(takewhile(is_text, rows), default=0) if numeric else 0
    names = list(map(keyword, rows.get(above, [])))
    if separator == " " and names and rows[above][0] in "#%" and len(names) > len(rows[max(rows)]):
        del names[0]
    if names and filled[above].startswith('"') and len(names) == len(rows[max(rows)]) - 1:
        names.insert(0, "")  # over R's row names
    if numeric and len(names) > numeric[-1] and any(names[index] for index in numeric):
        times = Counter(names)
        header = [name if name and times[name] == 1 else str(n) for n, name in enumerate(names, 1)]
        return above, separator, header
    return above, separator, [str(n + 1) for n in range(max(map(len, rows.values())))]


def _holds_numbers(cell: str) -> bool:
    return is_number(cell) or bool(re.match(r"\[ *-?\d", cell))
