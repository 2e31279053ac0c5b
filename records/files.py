"""Reading within a limit, and writing so that a crash leaves the old file or the new one."""

import os
import sys
import time
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from records.errors import UserError


def read_bytes(path: Path, limit_mb: int) -> bytes:
    with path.open("rb") as file:
        content = b"".join(islice(iter(lambda: file.read(2**20), b""), limit_mb + 1))
    refuse_size(path, len(content), limit_mb)
    return content


def refuse_size(path: Path, size: int, limit_mb: int) -> None:
    if size > limit_mb * 2**20:
        raise UserError(f"{path} holds over the limit of {limit_mb} MB. Is it the right file?")


def replace_file(path: Path, content: bytes, *, sync: bool = True) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if sync:
                file.flush()
                sync_file(file.fileno())
        _rename(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    if sync:
        sync_folder(path.parent)


def set_aside(path: Path, why: str, content: bytes) -> Path:
    """Keep that content beside the file, under a name that is still free."""
    asides = (path.with_name(f"{path.stem}.{why}{number}.txt") for number in count(1))
    replace_file(aside := next(aside for aside in asides if not aside.exists()), content)
    return aside


def sync_file(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):  # network drives lack it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Make new names in it survive a power cut. Windows and some network drives cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _rename(draft: Path, path: Path) -> None:
    """Windows refuses while anyone reads the old file, as another station or a scanner may."""
    for _ in range(10):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)
