"""Slow results, kept on disk as plain arrays. Unlike pickles, a colleague's are safe to open."""

import hashlib
import inspect
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeVar
from zipfile import BadZipFile

import numpy as np

from records.files import replace_file

T = TypeVar("T")
Arrays = Sequence[np.ndarray]


class Progress(Protocol):
    def __call__(self, steps: Iterable[T], description: str, total: int) -> Iterable[T]: ...


def silently(steps: Iterable[T], description: str, total: int) -> Iterable[T]:
    return steps


class Cache:
    """A result is known by its function, the code around that, and the `repr` of its arguments."""

    def __init__(self, folder: Path | None = None, progress: Progress = silently) -> None:
        self._folder = folder or Path.home() / ".cache" / "motionlab"
        self.progress = progress
        self._loaded: dict[Path, Arrays] = {}

    def __repr__(self) -> str:
        return "Cache"

    def get(self, function: Callable[..., Arrays], *arguments: Any) -> Arrays:
        path = self._path(function, arguments)
        if not self._load(path):
            self._store(path, function(*arguments))
        return self._loaded[path]

    def fill(
        self, function: Callable[..., Arrays], jobs: Iterable[tuple[Any, ...]], description: str
    ) -> None:
        """Compute those that are missing, on all cores."""
        by_path = {self._path(function, arguments): arguments for arguments in jobs}
        if missing := [path for path in by_path if not self._load(path)]:
            from joblib import Parallel, cpu_count, delayed

            parallel = Parallel(min(len(missing), cpu_count()), return_as="generator")
            results = parallel(delayed(function)(*by_path[path]) for path in missing)
            for arrays, path in zip(
                self.progress(results, description, len(missing)), missing, strict=True
            ):
                self._store(path, arrays)

    def _path(self, function: Callable[..., Arrays], arguments: tuple[Any, ...]) -> Path:
        code = _code_in(Path(inspect.getfile(function)).parent)
        key = hashlib.sha256(code + repr(arguments).encode()).hexdigest()
        return self._folder / f"{function.__name__}_{key[:24]}.npz"

    def _load(self, path: Path) -> bool:
        if path not in self._loaded:
            with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as file:
                self._loaded[path] = list(file.values())
        return path in self._loaded

    def _store(self, path: Path, arrays: Arrays) -> None:
        self._loaded[path] = arrays
        np.savez(content := io.BytesIO(), *arrays)
        with suppress(OSError):  # then it is only computed again next time
            self._folder.mkdir(parents=True, exist_ok=True)
            replace_file(path, content.getvalue(), sync=False)


@cache
def _code_in(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).digest()
