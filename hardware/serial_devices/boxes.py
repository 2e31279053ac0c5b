"""Button boxes: one byte per press, or Cedrus's XID packets."""

import struct
import time
from collections import deque
from concurrent.futures import Future

from configs.devices import Buttons
from hardware.interfaces import HOST_CLOCK, Push, take_all
from hardware.serial_devices.port import Port
from hardware.worker import DeviceError

_READ_S = 0.002  # the longest that a job waits behind a read
_XID_BAUDS = (115_200, 19_200, 9600, 57_600, 38_400)
_XID_PACKET = struct.Struct("<cBI")  # k, the key's bits, and ms since the timer's reset


class ByteBox:
    """Each byte is a press of the button with that number, stamped as it arrives."""

    device = "serial button box"

    def __init__(self, settings: Buttons) -> None:
        self.port = Port(self.device, settings.port, settings.baud or 115_200, timeout=_READ_S)
        self.worker, self._line = self.port.worker, self.port.line
        self._pushes: deque[Push] = deque()
        try:
            self.worker.call(lambda: self._greet(settings), patience_s=10)
        except BaseException:
            self.close()
            raise
        self.worker.submit(self._keep_reading)

    def poll(self, listening: bool) -> list[Push]:
        return take_all(self._pushes)

    def start_timer(self) -> None:
        """It has none."""

    def catch_up(self) -> Future[None]:
        return self.worker.submit(self._read)

    def close(self) -> None:
        self.port.close()

    def _greet(self, settings: Buttons) -> None:
        """It says nothing until a button is pressed."""

    def _keep_reading(self) -> None:
        self._read()
        self.worker.submit(self._keep_reading)

    def _read(self) -> None:
        for byte in self._line.read(max(1, self._line.in_waiting)):
            self._pushes.extend(self._decode(byte, time.perf_counter()))

    def _decode(self, byte: int, arrived_s: float) -> list[Push]:
        return [Push(byte, arrived_s, HOST_CLOCK)]


class XidPackets:
    """Finds key presses in a stream that may be split anywhere and hold noise."""

    def __init__(self) -> None:
        self._last: deque[int] = deque(maxlen=_XID_PACKET.size)

    def press(self, byte: int, since_reset_s: float) -> tuple[int, float] | None:
        """The key, from 1, and the timer in seconds, if this byte completes a press."""
        self._last.append(byte)
        if len(self._last) < _XID_PACKET.size:
            return None
        mark, bits, timer_ms = _XID_PACKET.unpack(bytes(self._last))
        port, pressed, key = bits & 0x0F, bits & 0x10, bits >> 5
        # There is no checksum, but a timer cannot have run for longer than since its reset.
        if mark != b"k" or port > 3 or timer_ms / 1000 > 1.002 * since_reset_s + 0.005:
            return None
        self._last.clear()
        return (key or 8, timer_ms / 1000) if pressed and port == 0 else None


class XidBox(ByteBox):
    """The box times each press itself. Its timer drifts, so it is reset at every onset."""

    device = "Cedrus XID box"

    def start_timer(self) -> None:
        self.worker.submit(self._reset_timer)

    def _greet(self, settings: Buttons) -> None:
        self._packets = XidPackets()
        self._line.timeout = 0.25
        for baud in [settings.baud] if settings.baud else _XID_BAUDS:
            self._line.baudrate = baud
            if b"_xid" in self._mode():
                self._command(b"c10")
                time.sleep(0.05)
                if self._mode().endswith(b"_xid0"):
                    self._line.timeout = _READ_S
                    return self._reset_timer()
        raise DeviceError(
            f"No Cedrus XID box answers on {settings.port}. Check the port in the rig file, and "
            "that the box's switches are set to XID."
        )

    def _mode(self) -> bytes:
        self._line.reset_input_buffer()
        self._command(b"_c1")
        return bytes(self._line.read_until(b"_xid", 256) + self._line.read(1))

    def _reset_timer(self) -> None:
        self._command(b"e5")
        self._reset_s = time.perf_counter()

    def _command(self, command: bytes) -> None:
        for byte in command[:-1]:
            self._line.write(bytes([byte]))
            time.sleep(0.001)  # older boxes lose bytes without it
        self._line.write(command[-1:])

    def _decode(self, byte: int, arrived_s: float) -> list[Push]:
        press = self._packets.press(byte, arrived_s - self._reset_s)
        return [Push(press[0], self._reset_s + press[1], "xid_timer")] if press else []
