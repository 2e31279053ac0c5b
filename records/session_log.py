"""The files of one session while it runs: locked, append-only, and safe against a crash."""

import csv
import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from records.columns import END, Row
from records.errors import UserError
from records.files import replace_file, set_aside, sync_file, sync_folder
from records.names import SessionName
from records.rows import backup_of, header_line, make_appendable, read_rows
from records.sidecar import Interruption, Sidecar, Sitting, damaged, read_sidecar, timestamp


class SessionLog:
    """Get one from `lock_session`. With `sync_each` off, only the finished session is synced."""

    sidecar: Sidecar

    def __init__(self, path: Path, name: SessionName, sync_each: bool) -> None:
        self.path = path
        self.plan_path = path.with_name(f"{name.stem}_plan.json")
        self.name = name
        self.rows: list[Row] = []
        self._sync_each = sync_each
        self._stored = path.exists() or path.with_suffix(".json").exists()
        if self._stored:
            self._load()

    def _load(self) -> None:
        self.sidecar = read_sidecar(self.path)
        if self.sidecar.name != self.name:
            raise UserError(
                f"{self.path} belongs to {self.sidecar.name}. Use exactly those names, or "
                "clearly different ones."
            )
        if self.sidecar.finished_at:
            raise UserError(f"{self.name} is finished, and is never overwritten: {self.path}")
        if self.sidecar.sittings:
            # Read first: a file that is refused must stay exactly as it is.
            self.rows = read_rows(self.path, self.sidecar)
            if len(self.rows) < self.sidecar.trials_saved:  # it counted the line to be cut off
                self._save_sidecar()
            make_appendable(self.path, self.sidecar, len(self.rows))
            if not self.sidecar.sittings[-1].ended_at:
                self._note_interruption("ended without notice: killed, power cut or full disk")
        elif self.path.exists() and read_rows(self.path, self.sidecar):
            raise damaged(self.path.with_suffix(".json"))

    @property
    def resumed(self) -> bool:
        return len(self.sidecar.sittings) > 1

    def store_plan(self, sidecar: Sidecar, plan: bytes) -> None:
        """Set up a session that has no trial yet. Only the history of earlier tries is kept."""
        assert not self.rows
        if self._stored:
            history = ("sittings", "interruptions", "practice_ended")
            sidecar = sidecar.model_copy(update={k: getattr(self.sidecar, k) for k in history})
        self.sidecar = sidecar
        replace_file(self.plan_path, plan, sync=self._sync_each)
        self._save_sidecar()
        replace_file(self.path, header_line(sidecar), sync=self._sync_each)
        if self._sync_each:
            sync_folder(self.path.parent.parent)

    @contextmanager
    def sitting(self, sitting: Sitting) -> Iterator[None]:
        """Take rows until the block is left, and record why an unfinished session was."""
        self._names = [column.name for column in self.sidecar.columns]
        self._file = self.path.open("ab")
        self._content = bytearray(self.path.read_bytes())  # as it must be on the disk
        reason = "stopped between trials"
        try:
            self.sidecar.sittings.append(sitting)
            self._save_sidecar()
            yield
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                reason = "Ctrl-C"
            elif not isinstance(error, GeneratorExit):
                reason = str(error) or repr(error)
            raise
        finally:
            # On a full disk these fail too, and the next sitting notes the interruption.
            with suppress(OSError):
                self._put_back()
            with suppress(OSError), self._file:
                if not self.sidecar.finished_at:
                    sync_file(self._file.fileno())
            if self._sync_each:  # a spreadsheet that is still open may yet save its older rows
                with suppress(OSError):
                    replace_file(backup_of(self.path), bytes(self._content))
            if not self.sidecar.finished_at:
                sitting.ended_at = timestamp()
                self._note_interruption(reason)
                with suppress(OSError):
                    self._save_sidecar()

    def append(self, row: Row) -> None:
        """Hand the row to the system, which keeps it even if this process is killed."""
        row[END] = END
        cells = [json.dumps(v) if type(v) is list else v for v in map(row.__getitem__, self._names)]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerow(cells)
        try:
            self._file.write(line := text.getvalue().encode())
            self._file.flush()
        except OSError as error:
            raise self._unsaved(error.strerror) from error
        self._content += line
        self.rows.append(row)

    def sync(self) -> None:
        """Put the rows on the disk itself. It can take a while, so it belongs in a blank."""
        if not self._sync_each:
            return
        try:
            sync_file(self._file.fileno())
            self._put_back()
        except OSError as error:
            self.rows.pop()
            raise self._unsaved(error.strerror) from error

    def end_practice(self, stage: int) -> None:
        self.sidecar.practice_ended.append(stage)
        self._save_sidecar()

    def note_pause(self, reason: str) -> None:
        self._note_interruption(reason)
        self._save_sidecar()

    def note_fallback(self, cause: str) -> None:
        found = self.sidecar.sittings[-1].found
        found["fallbacks"] = [*found.get("fallbacks", []), f"After trial {len(self.rows)}: {cause}"]
        self._save_sidecar()

    def finish(self) -> None:
        if not self.sidecar.finished_at:
            sync_file(self._file.fileno())
            self.sidecar.finished_at = self.sidecar.sittings[-1].ended_at = timestamp()
            self._save_sidecar()

    def _put_back(self) -> None:
        """If another program saved over the file or removed it, write our rows again."""
        found = None
        with suppress(FileNotFoundError):
            now, ours = self.path.stat(), os.fstat(self._file.fileno())
            if os.path.samestat(now, ours) and now.st_size == len(self._content):
                return
            found = self.path.read_bytes()
            if os.path.samestat(now, ours) and found.startswith(self._content):
                return  # we were stopped in the middle of adding a row
        self._file.close()
        try:
            if found != (content := bytes(self._content)):
                aside = set_aside(self.path, "changed", found or b"")
                replace_file(self.path, content)
                self.note_pause(f"another program changed the file; its version is {aside.name}")
        finally:
            self._file = self.path.open("ab")

    def _unsaved(self, cause: str | None) -> UserError:
        return UserError(
            f"Trial {len(self.rows) + 1} could not be saved to {self.path}: {cause}. Earlier "
            "trials are safe. Put that right, then run the same command to resume."
        )

    def _note_interruption(self, reason: str) -> None:
        self.sidecar.interruptions.append(Interruption(after_trial=len(self.rows), reason=reason))

    def _save_sidecar(self) -> None:
        self.sidecar.trials_saved = len(self.rows)
        content = self.sidecar.model_dump_json(indent=2).encode()
        sync = self._sync_each or bool(self.sidecar.finished_at)
        replace_file(self.path.with_suffix(".json"), content, sync=sync)


@contextmanager
def lock_session(path: Path, name: SessionName, *, sync_each: bool = True) -> Iterator[SessionLog]:
    """The system drops the lock with the process, so a crash never leaves a session locked."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{name.stem}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"{name} is already running in another process. Let it finish, or stop it first."
        ) from None
    try:
        yield SessionLog(path, name, sync_each)
    finally:
        lock.release()
