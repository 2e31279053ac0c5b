"""pypixxlib's `DPx…` calls, in front of the emulated VIEWPixx.

It follows VPixx's C header and the help of their MATLAB driver, and imports nothing of motionlab.
"""

# ruff: noqa: N802, N803

import sys
import threading
import time
from types import ModuleType

SUCCESS = "DPX_SUCCESS"


class Library:
    """pypixxlib._libdpx: a copy of the registers, and one error that stays until it is cleared."""

    def __init__(self, device, read_s=lambda: 0.00025):
        self.device, self.read_s = device, read_s
        self.error, self.is_open = "DPX_ERR_USB_REG_BULK_READ", False  # left by an earlier call
        self.cache, self.changes = {}, {}
        self.threads = set()  # that have talked to the device
        self.calls_before_flip = 0  # made while a write waited for a flip still to come
        self._waiting_since_frame = None

    def install(self, modules=sys.modules):
        package = ModuleType("pypixxlib")
        package._libdpx = self
        modules.update({"pypixxlib": package, "pypixxlib._libdpx": self})

    def _get(self, register):
        return self.cache.get(register, 0)

    def _set(self, **changes):
        self.cache |= changes
        self.changes |= changes

    def _send(self, waits_for=None):
        self.threads.add(threading.current_thread())
        self.calls_before_flip += self._waiting_since_frame == self.device.flips and bool(
            self.device.inbox
        )
        self._waiting_since_frame = self.device.flips if waits_for else None
        if not (self.is_open and self.device.plugged):
            self.error = "DPX_ERR_USB_REG_BULK_WRITE"
            return False
        changes, self.changes = self.changes, {}
        self.device.receive(changes, waits_for)
        return True

    def _needs_firmware_31(self):
        if self.device.firmware < 31:
            self.error = "DPX_ERR_FIRMWARE"
        return self.device.firmware >= 31

    def DPxOpen(self):
        self.is_open, self.cache, self.changes = self.device.plugged, {}, {}
        if not self.is_open:
            self.error = "DPX_ERR_USB_NO_DATAPIXX"

    def DPxClose(self):
        self.is_open = False

    def DPxIsReady(self):
        if not self.is_open:
            self.error = SUCCESS
        return int(self.is_open)

    def DPxSelectDevice(self, name):
        return int({"VIEWPixx": self.is_open, "DATAPixx": False, "PROPixx": False}[name])

    def DPxGetError(self):
        return self.error

    def DPxClearError(self):
        self.error = SUCCESS

    def DPxWriteRegCache(self):
        self._send()

    def DPxWriteRegCacheAfterVideoSync(self):
        self._send("video")

    def DPxWriteRegCacheAfterPixelSync(self, pixelData, timeout):
        assert len(pixelData) in range(3, 25, 3)
        self._send((bytes(pixelData), timeout))

    def DPxUpdateRegCacheAfterVideoSync(self):
        self.DPxUpdateRegCache("video")

    def DPxUpdateRegCache(self, waits_for=None):
        if self._send(waits_for):
            snapshot = self.device.snapshot()
            time.sleep(self.read_s())
            self.cache = snapshot
        else:
            self.error = "DPX_ERR_USB_REG_BULK_READ"

    def DPxSetMarker(self):
        self.changes["latch"] = True

    def DPxSetDoutValue(self, bit_value, bit_mask):
        self._set(dout=self._get("dout") & ~bit_mask | bit_value & bit_mask)

    def DPxSetVidMode(self, mode):
        self._set(mode={name: name for name in ("C24", "L48", "M16", "C48")}[mode])

    def DPxSetVidBacklightIntensity(self, intensity):
        if self._needs_firmware_31():
            self._set(intensity=intensity)

    def DPxSetDinDataDir(self, mask):
        self._set(din_direction=mask)

    def DPxSetDinDataOut(self, value):
        self._set(din_out=value)

    def DPxSetDinDataOutStrength(self, strength):
        self._set(din_strength=max(1, round(16 * strength)) / 16)

    def DPxSetDinLog(self, bufferBaseAddress=12_000_000, numBufferFrames=1000):
        self.changes["new_log"], self.cache["log_written"] = numBufferFrames, 0
        return {"numBufferFrames": numBufferFrames, "currentReadFrame": 0}

    def DPxGetDinStatus(self, status):
        status["debounce"], status["logRunning"] = self._get("debounce"), self._get("logging")
        status["newLogFrames"] = self._get("log_written") - status["currentReadFrame"]

    def DPxReadDinLog(self, status, numFrames):
        self.threads.add(threading.current_thread())
        first = status["currentReadFrame"]
        status["currentReadFrame"] += numFrames
        if not self.device.plugged:
            self.error = "DPX_ERR_RAM_READ_USB_ERROR"
        places = [frame % self.device.log_size for frame in range(first, first + numFrames)]
        return [self.device.log.get(place, [0.0, 0]) for place in places]

    def DPxGetVidLine(self):
        self.device.advance()
        return self.device.row.T.tolist()


def _add(name, function):
    setattr(Library, f"DPx{name}", function)


for _name, _register in {
    "GetTime": "time",
    "GetMarker": "marker",
    "IsPsyncTimeout": "psync_timeout",
    "GetDinValue": "din",
    "GetVidMode": "mode",
    "IsVidScanningBacklight": "scanning",
    "GetVidBacklightIntensity": "intensity",
}.items():
    _add(_name, lambda self, register=_register: self._get(register))

for _name, _fact in {
    "IsViewpixx3D": lambda device: device.model == "VIEWPixx/3D",
    "IsViewpixxEeg": lambda device: device.model == "VIEWPixx/EEG",
    "GetFirmwareRev": lambda device: device.firmware,
    "GetVidHActive": lambda device: device.size_px[0],
    "GetVidVActive": lambda device: device.size_px[1],
    "GetVidVFreq": lambda device: device.refresh_hz / (1 + device.drift),
    "GetVidVPeriod": lambda device: round(1e9 * device.period_s * (1 + device.drift)),
    "IsVidDviActive": lambda device: True,
    "IsVidDviLockable": lambda device: device.lockable,
}.items():
    _add(_name, lambda self, fact=_fact: fact(self.device) if self.cache else 0)

for _on, _off, _register in (
    ("EnableVidScanningBacklight", "DisableVidScanningBacklight", "scanning"),
    ("EnableDinDebounce", "DisableDinDebounce", "debounce"),
    ("EnableDoutDinLoopback", "DisableDoutDinLoopback", "loopback"),
    ("EnableDoutPixelMode", "DisableDoutPixelMode", "pixel_mode"),
    ("StartDinLog", "StopDinLog", "logging"),
):
    for _name, _state in ((_on, True), (_off, False)):

        def _switch(self, register=_register, state=_state):
            if register != "pixel_mode" or self._needs_firmware_31():
                self._set(**{register: state})

        _add(_name, _switch)


class LibraryOf2017(Library):
    """Its wrapper hands over a pointer to the pointer, so the device waits for other pixels."""

    def DPxWriteRegCacheAfterPixelSync(self, nPixels, pixelData, timeout):
        assert isinstance(pixelData, bytes)
        self._send((bytes(range(7, 7 + 3 * nPixels)), timeout))


class LibraryWithCount(Library):
    """The C function's own arguments."""

    def DPxWriteRegCacheAfterPixelSync(self, nPixels, pixelData, timeout):
        self._send((bytes(pixelData[: 3 * nPixels]), timeout))
