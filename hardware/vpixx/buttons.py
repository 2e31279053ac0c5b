"""The RESPONSEPixx: presses from the VIEWPixx's log of its digital inputs."""

import math
from collections import deque
from concurrent.futures import Future

from configs.devices import RESPONSEPIXX_COLOURS, Buttons
from hardware.interfaces import HOST_CLOCK, Push, take_all
from hardware.vpixx.monitor import Viewpixx
from hardware.vpixx.sync import Sync
from hardware.worker import DeviceError

_INPUTS = 0xFFFF  # the log holds these bits
_LOG_ADDRESS, _LOG_FRAMES = 12_000_000, 10_000
_LAMPS, _FIRST_LAMP = 0x1F0000, 16
_BOUNCE_S = 0.03


class BoxError(DeviceError):
    """The box is at fault, and the monitor is not."""


class Edges:
    """Finds presses in successive states of the inputs, bit by bit.

    The device's own debouncing can swallow a release or another button's press, so it is off, and
    a press counts here only after its own line has been still for a while.
    """

    def __init__(self, state: int, pressed_level: int) -> None:
        self._inversion = 0 if pressed_level else _INPUTS
        self.down = (state ^ self._inversion) & _INPUTS
        self._changed_s = [-math.inf] * _INPUTS.bit_length()

    def presses(self, time_s: float, state: int) -> list[int]:
        down = (state ^ self._inversion) & _INPUTS
        changed, self.down = down ^ self.down, down
        pressed = []
        for bit in range(changed.bit_length()):
            if changed >> bit & 1:
                if down >> bit & 1 and time_s - self._changed_s[bit] >= _BOUNCE_S:
                    pressed.append(bit)
                self._changed_s[bit] = time_s
        return pressed


class ResponsePixx:
    def __init__(self, monitor: Viewpixx, sync: Sync, settings: Buttons) -> None:
        self._monitor, self._sync, self._settings = monitor, sync, settings
        self._dpx, self.worker = monitor.dpx, monitor.worker
        self._pushes: deque[Push] = deque()
        self._reading: Future[None] | None = None
        self.worker.call(self._start)

    def held(self) -> list[int]:
        return [bit for bit in range(_INPUTS.bit_length()) if self._edges.down >> bit & 1]

    def poll(self, listening: bool) -> list[Push]:
        """Reads only while an answer is awaited, so that the device is free for each onset."""
        if listening and not self._pushes and (not self._reading or self._reading.done()):
            self._reading = self.worker.submit(self._read)
        return take_all(self._pushes)

    def start_timer(self) -> None:
        """The onset was marked as it was flipped."""

    def catch_up(self) -> Future[None]:
        return self.worker.submit(self._read)

    def close(self) -> None:
        """The monitor undoes our settings with its own."""

    def _start(self) -> None:
        dpx, undo, settings = self._dpx, self._monitor.undo, self._settings
        self._status = dpx.DPxSetDinLog(_LOG_ADDRESS, _LOG_FRAMES)
        dpx.DPxGetDinStatus(self._status)
        if self._status["debounce"]:
            undo.callback(dpx.DPxEnableDinDebounce)
        dpx.DPxDisableDinDebounce()
        undo.callback(dpx.DPxStopDinLog)
        dpx.DPxStartDinLog()
        undo.callback(self._light, [], 1)
        coloured = [bit for bit in settings.answers_by_number if bit < len(RESPONSEPIXX_COLOURS)]
        self._light(coloured if settings.brightness else [], settings.brightness or 1)
        self._monitor.update()
        self._edges = Edges(dpx.DPxGetDinValue(), settings.pressed_level)

    def _light(self, bits: list[int], strength: float) -> None:
        self._dpx.DPxSetDinDataDir(_LAMPS if bits else 0)
        self._dpx.DPxSetDinDataOut(sum(1 << _FIRST_LAMP + bit for bit in bits))
        self._dpx.DPxSetDinDataOutStrength(strength)

    def _read(self) -> None:
        self._monitor.update()
        self._dpx.DPxGetDinStatus(self._status)
        if not self._status["logRunning"]:
            raise self.worker.error("it has stopped logging buttons, as after a power cut")
        if not (waiting := self._status["newLogFrames"]):
            return
        if not 0 < waiting < 0.9 * _LOG_FRAMES:  # it wraps round without a word
            raise BoxError(
                "The RESPONSEPixx's log is nearly full, so presses may be lost. An input is "
                "chattering: check the box and its cable."
            )
        records = self._dpx.DPxReadDinLog(self._status, waiting)
        self._monitor.require_success()
        for device_s, state in records:
            pressed = self._edges.presses(device_s, int(state))
            if len(pressed) > 3 and self._edges.down == _INPUTS:  # open inputs read high
                raise BoxError("The RESPONSEPixx is unplugged. Check its cable.")
            self._pushes.extend(self._stamped(bit, device_s) for bit in pressed)

    def _stamped(self, bit: int, device_s: float) -> Push:
        """As far from the flip on the host's clock as it is from the onset on the device's."""
        if onset := self._sync.onset:
            return Push(bit, onset.flipped_s + device_s - onset.device_s, onset.sync)
        return Push(bit, self._monitor.clock.host_s(device_s), HOST_CLOCK)
