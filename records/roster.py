"""Who was enrolled in a protocol and who was excluded: a log that only grows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from records.errors import UserError
from records.files import read_bytes, replace_file
from records.sidecar import timestamp


class Entry(BaseModel):
    format_version: Literal[1] = 1
    at: str = Field(default_factory=timestamp)
    action: Literal["enrol", "exclude", "include"]
    observer: str
    operator: str
    row: str | None = None  # of the ordering table, by the id that stands there
    extra: bool = False  # the row is only copied, and keeps its own observer
    age: float | None = None
    sex: str | None = None
    acuity: str | None = None
    reason: str | None = None


class Roster:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.enrolled: dict[str, Entry] = {}
        self.excluded: dict[str, Entry] = {}
        self._holders: dict[str, str] = {}
        self._content = read_bytes(path, limit_mb=10) if path.exists() else b""
        for number, line in enumerate(self._content.splitlines(), 1):
            try:
                if line.strip():
                    self._apply(Entry.model_validate_json(line))
            except ValidationError:
                raise UserError(
                    f"{path}, line {number} is damaged, or from a newer motionlab. Restore the "
                    "file from a backup, or upgrade."
                ) from None

    def holder(self, row: str) -> str:
        return self._holders.get(row, row)

    def row_of(self, observer: str) -> str:
        entry = self.enrolled.get(observer)
        return entry.row if entry and entry.row else observer

    def replacement(self, observer: str) -> str | None:
        """Who has that observer's row now."""
        entry, holder = self.enrolled.get(observer), self.holder(self.row_of(observer))
        return None if holder == observer or (entry and entry.extra) else holder

    def add(self, entry: Entry) -> None:
        """Only inside `editing`. The file is replaced, so that a crash cannot tear a line."""
        self._content = b"\n".join(
            [*self._content.splitlines(), entry.model_dump_json().encode(), b""]
        )
        replace_file(self.path, self._content)
        self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        if entry.action == "exclude":
            self.excluded[entry.observer] = entry
        elif entry.action == "include":
            self.excluded.pop(entry.observer, None)
        else:
            if entry.observer not in self.enrolled and entry.row and not entry.extra:
                self._holders[entry.row] = entry.observer
            self.enrolled[entry.observer] = entry


@contextmanager
def editing(path: Path) -> Iterator[Roster]:
    """Another station waits, so that two cannot give away the same row."""
    path.parent.mkdir(exist_ok=True)
    with FileLock(path.with_name(f".{path.stem}.lock")):
        yield Roster(path)
