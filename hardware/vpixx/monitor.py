"""Opening a VIEWPixx, setting it up, and leaving it clean.

Setters change a copy of the registers on the host and getters read that copy; only a write or an
update reaches the device. No call raises: errors stay in the library until they are cleared. Its
state is global, so every call is made on one worker.
"""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from configs.devices import VPixx
from hardware.vpixx.clock import ClockLink
from hardware.worker import DeviceError, Worker

ALL_OUTPUTS = 0xFFFFFF
_FIRMWARE = 31  # the first with Pixel Mode and a settable backlight intensity
_OPENING_S = 15


class Video(NamedTuple):
    """The signal that the monitor receives."""

    size_px: tuple[int, int]
    refresh_hz: float
    direct: bool  # it drives the panel as it is
    top_row: NDArray[np.int_]  # pixels × channels


class Viewpixx:
    dpx: Any
    model: str
    firmware: int | None = None

    def __init__(self, settings: VPixx) -> None:
        self.worker = Worker(
            "The VIEWPixx",
            "Check its power and USB cable, that VPixx's device server is running, and that no "
            "other program, such as MATLAB, holds it.",
        )
        self.clock = ClockLink()
        self.undo = ExitStack()
        try:
            self.worker.call(partial(self._open, settings), _OPENING_S)
        except BaseException:
            self.close()
            raise

    @property
    def has_registers(self) -> bool:
        """The /EEG has no inputs or settings, and is always in Pixel Mode."""
        return self.model != "VIEWPixx/EEG"

    def close(self) -> None:
        self.worker.close(self.undo.close)

    def update(self) -> None:
        """Write the registers and read them back. After a failure the copy would be stale."""
        before_s = time.perf_counter()
        self.dpx.DPxUpdateRegCache()
        after_s = time.perf_counter()
        self.require_success()
        self.clock.note(before_s, self.dpx.DPxGetTime(), after_s)

    def require_success(self) -> None:
        if (error := self.dpx.DPxGetError()) != "DPX_SUCCESS":
            raise self.worker.error(error)

    def video(self) -> Video:
        def read() -> Video:
            self.update()
            dpx = self.dpx
            size_px = dpx.DPxGetVidHActive(), dpx.DPxGetVidVActive()
            direct = bool(dpx.DPxIsVidDviActive() and dpx.DPxIsVidDviLockable())
            video = Video(size_px, dpx.DPxGetVidVFreq(), direct, np.transpose(dpx.DPxGetVidLine()))
            self.require_success()
            return video

        return self.worker.call(read)

    def require_pixel_mode(self) -> None:
        if self.firmware is not None and self.firmware < _FIRMWARE:
            raise self._too_old("Pixel Mode", "send triggers by digital-out")

    def set_pixel_mode(self, on: bool) -> None:
        def switch() -> None:
            self._switch("DoutPixelMode", on)
            self.update()

        if self.has_registers:
            self.worker.call(switch)

    def looped_back(self, codes: list[int]) -> list[int]:
        """What the inputs read for each code, with the outputs routed to them inside the device."""

        def loop() -> list[int]:
            dpx, read = self.dpx, []
            dpx.DPxEnableDoutDinLoopback()
            for code in [*codes, 0]:
                dpx.DPxSetDoutValue(code, ALL_OUTPUTS)
                self.update()
                time.sleep(0.04)  # outlasts any debouncing
                self.update()
                read.append(dpx.DPxGetDinValue() & 0xFFFF)
            dpx.DPxDisableDoutDinLoopback()
            self.update()
            return read[:-1]

        return self.worker.call(loop)

    def _open(self, settings: VPixx) -> None:
        try:
            from pypixxlib import _libdpx as dpx
        except Exception as error:  # it loads a native library as it is imported
            raise DeviceError(
                f"The VIEWPixx cannot be driven, since pypixxlib did not load ({error}). Install "
                "it with pip, from the archive that comes with VPixx Software Tools."
            ) from None
        self.dpx = dpx
        dpx.DPxClearError()
        dpx.DPxOpen()
        self.undo.callback(dpx.DPxClose)
        self.require_success()  # first, because DPxIsReady clears the error
        if not (dpx.DPxIsReady() and dpx.DPxSelectDevice("VIEWPixx")):
            raise self.worker.error("none was found")
        self.update()
        is_eeg, is_3d = dpx.DPxIsViewpixxEeg(), dpx.DPxIsViewpixx3D()
        self.model = "VIEWPixx/EEG" if is_eeg else "VIEWPixx/3D" if is_3d else "VIEWPixx"
        if self.has_registers:
            self.undo.callback(dpx.DPxUpdateRegCache)  # closing does not write
            self._set_up(settings)

    def _set_up(self, settings: VPixx) -> None:
        dpx = self.dpx
        self.firmware = dpx.DPxGetFirmwareRev()
        self._silence_outputs()  # a killed program cannot have done so
        self.undo.callback(self._silence_outputs)
        # Any other video mode would reinterpret our 8-bit code values.
        self._set("video mode", dpx.DPxGetVidMode, dpx.DPxSetVidMode, "C24")
        self._set(
            "scanning backlight",
            lambda: bool(dpx.DPxIsVidScanningBacklight()),
            partial(self._switch, "VidScanningBacklight"),
            settings.scanning_backlight,
        )
        if settings.backlight_intensity is not None:
            if self.firmware < _FIRMWARE:
                raise self._too_old("a backlight intensity", "set backlight_intensity: null")
            self._set(
                "backlight intensity",
                dpx.DPxGetVidBacklightIntensity,
                dpx.DPxSetVidBacklightIntensity,
                settings.backlight_intensity,
            )
        self.update()

    def _set(self, what: str, get: Callable[[], Any], put: Callable[[Any], None], to: Any) -> None:
        if (found := get()) != to:
            self.undo.callback(put, found)
            put(to)
            self.update()
            if get() != to:
                raise self.worker.error(f"its {what} stays at {get()}, not {to}")

    def _switch(self, feature: str, on: bool) -> None:
        getattr(self.dpx, f"DPx{'Enable' if on else 'Disable'}{feature}")()

    def _silence_outputs(self) -> None:
        if self.firmware and self.firmware >= _FIRMWARE:
            self.dpx.DPxDisableDoutPixelMode()
        self.dpx.DPxDisableDoutDinLoopback()
        self.dpx.DPxSetDoutValue(0, ALL_OUTPUTS)

    def _too_old(self, what: str, instead: str) -> DeviceError:
        return DeviceError(
            f"The VIEWPixx has firmware {self.firmware}, and {what} needs {_FIRMWARE}. Update it, "
            f"or {instead} in the rig file."
        )
