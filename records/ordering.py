"""Ordering tables: one row per observer, saying what they do."""

from collections.abc import Sequence
from pathlib import Path

from records.errors import UserError
from records.names import likeness, observer_id
from records.tables import Table, read_table

_MOST_OBSERVERS = 10_000


def read_ordering(path: Path, required: Sequence[str]) -> tuple[list[str], Table]:
    """The observers, in order, and the table for the experiment to read its own columns from."""
    table = read_table(path, ["observer", *required], most_rows=_MOST_OBSERVERS)
    observers = table.column("observer", observer_id)
    if not observers:
        raise UserError(f"{path} lists no observer. Add a row below the header.")
    seen: dict[str, int] = {}
    for row, observer in enumerate(observers):
        if (first := seen.setdefault(likeness(observer), row)) != row:
            raise table.error(
                row,
                f"observer {observer!r} repeats {observers[first]!r} of row {table.lines[first]}. "
                "Give each observer one row and a clearly different id.",
            )
    return observers, table
