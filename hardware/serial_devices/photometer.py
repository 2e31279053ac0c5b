"""The Minolta LS-100 and LS-110 luminance meters."""

import re
import time

from hardware.serial_devices.port import Port
from hardware.worker import DeviceError

_REPLY_S = 5
_SWITCH_ON = "Switch it off, then on while holding its F key, and check the cable."
_REMEDIES = {
    "ER10": "The patch is beyond its range.",
    "ER19": "The patch is beyond its range.",
    "ER20": "Its memory is faulty, and it needs repair.",
    "ER30": "Replace its battery.",
}


class Photometer:
    def __init__(self, port: str) -> None:
        framing = {"bytesize": 7, "parity": "E", "stopbits": 2}
        self._port = Port("photometer", port, 4800, timeout=_REPLY_S, **framing)
        try:
            self._ask("MDS,04")  # absolute readings
        except BaseException:
            self.close()
            raise

    def cd_m2(self) -> float:
        reply = self._ask("MES")
        if not (reading := re.fullmatch(r"OK.*[ ,](\d+\.?\d*)", reply)):
            raise self._error(f"answered {reply!r}, which holds no reading. {_SWITCH_ON}")
        return float(reading[1])

    def close(self) -> None:
        self._port.close()

    def _ask(self, command: str) -> str:
        line = self._port.line

        def exchange() -> bytes:
            time.sleep(0.1)  # it misses a command that follows its last reply at once
            line.reset_input_buffer()
            line.write(f"{command}\r\n".encode())
            return bytes(line.read_until(b"\r\n", 256))

        raw = self._port.worker.call(exchange, patience_s=3 * _REPLY_S)
        if not (found := re.search(rb"(OK|ER)[ -~]*(?=\r\n)", raw)):
            raise self._error(f"gave no clear answer ({raw!r}). {_SWITCH_ON}")
        if (reply := found[0].decode().strip()).startswith("ER"):
            raise self._error(f"reports {reply}. {_REMEDIES.get(reply, _SWITCH_ON)}")
        return reply

    def _error(self, what: str) -> DeviceError:
        return DeviceError(f"The photometer on {self._port.line.port} {what}")
