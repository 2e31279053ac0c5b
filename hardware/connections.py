"""Opens the devices that a rig file names, and says which of them are missing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from configs.devices import Buttons, Triggers, VPixx
from configs.rig import RigSettings
from hardware.interfaces import Box
from hardware.serial_devices.boxes import ByteBox, XidBox
from hardware.serial_devices.trigger_box import TriggerBox
from hardware.vpixx.buttons import ResponsePixx
from hardware.vpixx.monitor import Viewpixx
from hardware.vpixx.sync import Sync
from hardware.worker import DeviceError, Worker


class Connections:
    """Devices go by their keys in the rig file: `vpixx`, `buttons` and `triggers`."""

    monitor: Viewpixx | None = None
    sync: Sync | None = None
    box: Box | None = None
    trigger_box: TriggerBox | None = None
    triggers: Triggers | None = None  # if they can be sent

    def __init__(self, settings: RigSettings | None) -> None:
        self.missing: dict[str, str] = {}
        self.workers: dict[str, Worker] = {}
        self.found: dict[str, Any] = {}  # for the sidecar
        with ExitStack() as self._stack:
            if settings and settings.vpixx:
                with self._trying("vpixx"):
                    self._open_monitor(settings.vpixx, settings.triggers)
            if settings and settings.buttons:
                with self._trying("buttons"):
                    self._open_box(settings.buttons)
            if settings and settings.triggers:
                with self._trying("triggers"):
                    self._open_triggers(settings.triggers)
            self.close = self._stack.pop_all().close

    @contextmanager
    def _trying(self, key: str) -> Iterator[None]:
        try:
            yield
        except DeviceError as error:
            self.missing[key] = str(error)

    def _open_monitor(self, settings: VPixx, triggers: Triggers | None) -> None:
        self.monitor = monitor = Viewpixx(settings)
        self._stack.callback(monitor.close)
        self.workers["vpixx"] = monitor.worker
        self.found["vpixx"] = {"model": monitor.model, "firmware": monitor.firmware}
        if monitor.has_registers:
            self.sync = Sync(monitor, settings.pixel_sync, triggers.pulse_s if triggers else 0)
            self._stack.callback(self.sync.abandon_flip)

    def _open_box(self, settings: Buttons) -> None:
        if settings.device != "responsepixx":
            self.box = box = (XidBox if settings.device == "xid" else ByteBox)(settings)
            self._stack.callback(box.close)
            self.workers["buttons"] = box.worker
            self.found["buttons"] = {"device": settings.device, "low_latency": box.port.low_latency}
        elif self.monitor and self.sync:
            self.box = ResponsePixx(self.monitor, self.sync, settings)
            self.found["buttons"] = {"device": settings.device}
        elif self.monitor:
            raise DeviceError(
                "The VIEWPixx/EEG has no input for a RESPONSEPixx. Choose other buttons with "
                "motionlab calibrate."
            )
        else:
            raise DeviceError("The RESPONSEPixx cannot be read without the VIEWPixx.")

    def _open_triggers(self, settings: Triggers) -> None:
        if settings.device == "serial":
            self.trigger_box = TriggerBox(settings)
            self._stack.callback(self.trigger_box.close)
            self.workers["triggers"] = self.trigger_box.worker
        elif "vpixx" in self.missing:
            raise DeviceError("Triggers cannot be sent without the VIEWPixx.")
        elif settings.device == "digital-out" and not self.sync:
            raise DeviceError("The VIEWPixx/EEG has no digital-out. Send triggers by pixel-mode.")
        elif settings.device == "pixel-mode" and self.monitor:
            self.monitor.require_pixel_mode()
        self.triggers = settings
        self.found["triggers"] = {"device": settings.device}
