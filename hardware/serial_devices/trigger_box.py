"""A trigger box that holds the last byte written on its eight lines."""

from functools import partial

from configs.devices import Triggers
from hardware.serial_devices.port import Port


class TriggerBox:
    def __init__(self, settings: Triggers) -> None:
        self.port = Port("trigger box", settings.port, settings.baud, timeout=0.2)
        self.worker, self._line = self.port.worker, self.port.line
        self._pulse_s = settings.pulse_s
        self._level = 0
        self.worker.submit(partial(self._write, 0))

    def send(self, code: int) -> None:
        self.worker.submit(partial(self._rise, code))

    def looped_back(self, codes: list[int]) -> list[int]:
        """What comes back for each code, where the port echoes."""

        def loop() -> list[int]:
            read: list[int] = []
            for code in codes:
                self._line.read(4096)  # waits out the pulse before, and drops earlier echoes
                self._write(code)
                read += self._line.read(1)
            self._write(0)
            return read

        return self.worker.call(loop, patience_s=10)

    def close(self) -> None:
        self.worker.submit(partial(self._write, 0))
        self.port.close()

    def _rise(self, code: int) -> None:
        self._write(self._level | code)
        self.worker.later(self._pulse_s, lambda: self._write(self._level & ~code))

    def _write(self, level: int) -> None:
        self._line.write(bytes([level]))
        self._level = level
