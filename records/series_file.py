"""The user's own time series, from a table."""

import re
from pathlib import Path

import numpy as np

from records.cells import is_number, number, numbers
from records.errors import UserError
from records.selection import Selection, is_blank
from records.tables import Table

_CLOCK = r"t|time(_m?s|stamp)?|index|sample|frame|year|date"


def read_series(
    path: Path, columns: list[str], in_rows: bool | None, sheet: str | None = None
) -> tuple[dict[str, list[float]], list[str]]:
    """Each series by name, and remarks on how the table was read."""
    selection = Selection(path, [], [], sheet)
    table, remarks = selection.table, selection.remarks
    names = [selection.name(column) for column in columns] or table.header
    if lists := [name for name in names if table.column(name, str)[0].startswith("[")]:
        labels = table.column("trial", "trial {}".format) if "trial" in table.header else []
        labels = (
            labels if len(set(labels)) == len(table.rows) else [f"row {n}" for n in table.lines]
        )
        return dict(zip(labels, table.column(lists[0], numbers), strict=True)), remarks

    if (
        table.separator == ","
        and table.header == ["1", "2"]
        and all(re.fullmatch(r"-?\d+,\d*", ",".join(row).strip()) for row in table.rows)
    ):
        raise UserError(
            f"{path} may hold one column with decimal commas, or two. Add a header row."
        )
    if not columns:
        names = [name for name in names if any(map(is_number, table.column(name, str)))]
    if not names:
        raise UserError(f"{path} holds no numbers. Give one series per column or per row.")
    for name in names:
        table.refuse_thousands(name)
    cells = [table.column(name, _number_or_gap) for name in names]
    if in_rows is None:
        in_rows = not columns and _runs_along_rows(path, np.transpose(cells), names)
        remarks += ["Each row is read as a series."] * in_rows
    if in_rows:
        rows = zip(table.lines, np.transpose(cells).tolist(), strict=True)
        return {
            f"row {line}": _whole(table, values, row=n) for n, (line, values) in enumerate(rows)
        }, remarks

    series = {
        name: _whole(table, values, column=name) for name, values in zip(names, cells, strict=True)
    }
    clocks = [
        name for name, values in series.items() if re.fullmatch(_CLOCK, name) or _counts_up(values)
    ]
    if not columns and 0 < len(clocks) < len(series):
        remarks.append(f"Skipped what only counts time: column {', '.join(clocks)}.")
        series = {name: values for name, values in series.items() if name not in clocks}
    return {
        f"column {name}" if name.isdigit() else name: values for name, values in series.items()
    }, remarks


def _number_or_gap(cell: str) -> float:
    return np.nan if is_blank(cell) else number(cell)


def _counts_up(values: list[float]) -> bool:
    steps = np.diff(values)
    return len(steps) > 2 and steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.05)


def _runs_along_rows(path: Path, matrix: np.ndarray, names: list[str]) -> bool:
    """Named columns are series. Otherwise time is the way in which neighbours are alike."""
    if 1 in matrix.shape:
        return len(matrix) == 1
    stems = {name.rstrip("0123456789") for name in names}
    if len(stems) > 1 or _counts_up(matrix[:, 0].tolist()):
        return False
    filled = np.nan_to_num(matrix - np.nanmean(matrix))
    down, along = (abs((m[1:] * m[:-1]).sum()) / ((m * m).sum() or 1) for m in (filled, filled.T))
    if max(down, along) < max(0.25, 2.5 * min(down, along)):
        raise UserError(
            f"{path} has {len(matrix)} rows and {len(names)} columns of numbers, and either could "
            "be the series. Add --rows or --columns."
        )
    return bool(along > down)


def _whole(
    table: Table, values: list[float], row: int | None = None, column: str = ""
) -> list[float]:
    """A series may end early, but not have a gap."""
    present = np.flatnonzero(~np.isnan(values))
    values = values[: present[-1] + 1] if len(present) else []
    if len(present) < len(values):
        gap = int(np.isnan(values).argmax())
        where = f"column {column}" if column else f"point {gap + 1}"
        raise table.error(
            gap if row is None else row, f"{where}: the series has a gap. Fill it, or cut it there."
        )
    return values
