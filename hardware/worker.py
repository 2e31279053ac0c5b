"""A thread for one device, so that the frame loop never waits for it."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread, Timer
from typing import Any, TypeVar

from records.errors import UserError

T = TypeVar("T")

PATIENCE_S = 2.0


class DeviceError(UserError):
    """A device is missing, or has stopped working. The message names it and the remedy."""


class Worker:
    """Runs jobs in order, and remembers the first that failed."""

    def __init__(self, device: str, remedy: str) -> None:
        self._device, self._remedy = device, remedy
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._failure: DeviceError | None = None
        self._busy_since_s: float | None = None
        # Unlike an executor's thread, a daemon lets the program end while a driver hangs.
        Thread(target=self._run, name=device, daemon=True).start()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()
        self._jobs.put((job, done))
        return done

    def later(self, delay_s: float, job: Callable[[], object]) -> None:
        Timer(delay_s, self.submit, [job]).start()

    def call(self, job: Callable[[], T], patience_s: float = PATIENCE_S) -> T:
        try:
            return self.submit(job).result(patience_s)
        except TimeoutError:
            raise self.error("it does not answer") from None

    def check(self) -> None:
        busy_since_s = self._busy_since_s
        if busy_since_s is not None and time.perf_counter() - busy_since_s > PATIENCE_S:
            raise self.error("it does not answer")
        if self._failure:
            raise self._failure

    def close(self, clean_up: Callable[[], object]) -> None:
        """A device that is gone cannot be cleaned up, and that must not hide why we are leaving."""
        try:
            self.call(clean_up)
        except DeviceError:
            pass
        finally:
            self._jobs.put(None)

    def error(self, cause: object) -> DeviceError:
        return DeviceError(f"{self._device} failed: {cause}. {self._remedy}")

    def _run(self) -> None:
        for job, done in iter(self._jobs.get, None):
            self._busy_since_s = time.perf_counter()
            try:
                done.set_result(job())
            except Exception as error:  # vendors' libraries raise all kinds
                failure = error if isinstance(error, DeviceError) else self.error(error)
                self._failure = self._failure or failure
                done.set_exception(failure)
            self._busy_since_s = None
