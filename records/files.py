"""Reading within a limit, and writing so that a crash leaves the old file or the new one."""

import os
from pathlib import Path

from records.errors import UserError


def read_bytes(path: Path, limit_mb: int) -> bytes:
    refuse_size(path, path.stat().st_size, limit_mb)
    return path.read_bytes()


def refuse_size(path: Path, size: int, limit_mb: int) -> None:
    if size > limit_mb * 2**20:
        raise UserError(f"{path} holds over the limit of {limit_mb} MB. Is it the right file?")


def replace_file(path: Path, content: bytes, *, sync: bool = True) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
    if sync:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make new names in it survive a power cut. Windows cannot open a folder to do so."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
