"""Opening a serial port for this process alone."""

from contextlib import suppress
from typing import Any

import serial
from serial.tools import list_ports

from hardware.worker import DeviceError, Worker


class Port:
    def __init__(self, device: str, name: str | None, baud: int, **framing: Any) -> None:
        try:
            self.line = serial.Serial(name, baud, write_timeout=1, exclusive=True, **framing)
        except (OSError, ValueError) as error:
            ports = ", ".join(port.device for port in list_ports.comports()) or "none"
            raise DeviceError(
                f"The {device} on {name} did not open ({error}). Plug it in, and close other "
                f"programs that use it. On Linux, join the group dialout. Ports here: {ports}."
            ) from None
        # USB adapters otherwise hold bytes back for up to 16 ms. Only Linux lets us ask.
        self.low_latency = False
        with suppress(AttributeError, NotImplementedError, ValueError):
            self.line.set_low_latency_mode(True)
            self.low_latency = True
        self.worker = Worker(f"The {device} on {name}", "Check its cable and power.")

    def close(self) -> None:
        self.worker.close(self.line.close)
