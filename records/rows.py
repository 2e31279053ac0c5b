"""Reading a session's rows, and mending a last line that a crash cut short."""

import os
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from records.columns import COLUMNS, END, Row
from records.errors import UserError
from records.files import set_aside
from records.names import likeness
from records.sidecar import Sidecar
from records.tables import Table, read_table


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


def read_columns(path: Path, sidecar: Sidecar) -> dict[str, list[Any]]:
    """The complete rows, by column. A torn last line is passed over, and the file left alone."""
    try:
        return _checked_columns(path, sidecar)
    except FileNotFoundError:
        problem = f"{path} is missing. Restore it from a backup."
    except UserError as error:
        problem = str(error)
    if (backup := backup_of(path)).exists():
        problem += f" {backup.name}, beside it, is a copy from when the session last stopped."
    raise UserError(problem)


def _checked_columns(path: Path, sidecar: Sidecar) -> dict[str, list[Any]]:
    table = read_table(path, [column.name for column in sidecar.columns])
    complete = [end.lower() == END for end in table.column(END, str)]
    lines_found = len(complete)
    if complete and not complete[-1] and not sidecar.finished_at:
        del table.rows[-1], complete[-1]
    if not all(complete):
        raise table.error(complete.index(False), "is cut short. Restore the file from a backup.")
    columns = {column.name: table.column(column.name, column.parse) for column in sidecar.columns}

    own = sidecar.observer  # a spreadsheet drops its leading zeros
    columns["observer"] = [
        own if likeness(id_) == likeness(own) else id_ for id_ in columns["observer"]
    ]
    for name, expected in sidecar.name._asdict().items():
        if wrong := [row for row, value in enumerate(columns[name]) if value != expected]:
            raise table.error(
                wrong[0],
                f"column {name}: '{columns[name][wrong[0]]}' is '{expected}' in the sidecar. A "
                "spreadsheet may have changed it. Correct it, or restore the file from a backup.",
            )
    for expected, trial in enumerate(columns["trial"], 1):
        if trial != expected:
            raise table.error(
                expected - 1,
                f"column trial: {trial} stands where {expected} belongs. Rows were sorted, doubled "
                "or removed. Sort by trial, or restore the file from a backup.",
            )
    for name in ("response", "correct", "rt_s"):
        for row, (outcome, value) in enumerate(zip(columns["outcome"], columns[name], strict=True)):
            if (outcome == "answered") == (value is None):
                raise table.error(
                    row,
                    f"column {name}: it must be filled exactly when the outcome is answered, "
                    f"and here that is {outcome}. Restore the file from a backup.",
                )
    _check_series(table, columns)
    if lines_found < sidecar.trials_saved:
        raise UserError(
            f"{path} holds {len(table.rows)} trials, but {sidecar.trials_saved} were saved. "
            "Restore it from a backup."
        )
    every = COLUMNS[sidecar.protocol["experiment"]]  # an older format lacks the later columns
    return {name: columns.get(name, [None] * len(table.rows)) for name, *_ in every}


def _check_series(table: Table, columns: dict[str, list[Any]]) -> None:
    names = ("series_px", "length", "positions_seen", "noise", "exponent")
    for row, (series_px, length, seen, noise, r) in enumerate(
        zip(*(columns.get(name, ()) for name in names), strict=True)
    ):
        if not 1 <= seen <= length == len(series_px) or (noise == "smoothed_uniform") != (
            r is None
        ):
            raise table.error(
                row, f"{', '.join(names)} do not fit together. Restore the file from a backup."
            )


def read_rows(path: Path, sidecar: Sidecar) -> list[Row]:
    columns = read_columns(path, sidecar)
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def header_line(sidecar: Sidecar) -> bytes:
    return ",".join(column.name for column in sidecar.columns).encode() + b"\n"


def make_appendable(path: Path, sidecar: Sidecar, complete_rows: int) -> None:
    """Copy a torn last line aside and cut it off. Call this only under the session's lock."""
    lines = path.read_bytes().splitlines(keepends=True)
    if lines[0].removeprefix(BOM_UTF8).rstrip() != header_line(sidecar).rstrip():
        raise UserError(
            f"{path} was saved by another program with a different header or separator, so rows "
            "cannot be added. Save it with commas and the original columns, or restore it."
        )
    filled = [index for index, line in enumerate(lines) if line.strip(b", \t\r\n")]
    if len(filled) > 1 + complete_rows:
        set_aside(path, "torn", lines[filled[-1]])
        os.truncate(path, sum(map(len, lines[: filled[-1]])))
    elif not lines[-1].endswith(b"\n"):
        with path.open("ab") as file:
            file.write(b"\n")
