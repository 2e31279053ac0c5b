"""The settings of a rig: one computer with its screen."""

import platform
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from configs.devices import Buttons, Luminance, Triggers, VPixx
from configs.settings import Distance, Name, Settings, Timestamp

Pixels = Annotated[int, Field(ge=200, le=16_384)]


def this_computer() -> str:
    """Without its domain, which changes with the network."""
    return platform.node().partition(".")[0].lower()


class RigSettings(Settings):
    name: Name
    screen: int = Field(default=0, ge=0)
    size_px: tuple[Pixels, Pixels] | None = None
    width_cm: float = Field(ge=10, le=300)
    distance_cm: Distance
    distance_cm_by_protocol: dict[Name, Distance] = Field(default_factory=dict)
    refresh_hz: float = Field(ge=20, le=500)
    pacing: Literal["display", "software"] = "display"
    sound: bool = True
    assumed: bool = False  # nothing was measured: take any screen and scale to fit
    calibrated_at: Timestamp | None = None
    computer: str | None = None  # on which it was calibrated
    vpixx: VPixx | None = None
    buttons: Buttons | None = None
    triggers: Triggers | None = None
    luminance: Luminance | None = None

    @model_validator(mode="after")
    def _has_size(self) -> Self:
        if self.size_px is None and not self.assumed:
            raise ValueError("size_px is missing. Add the resolution, like [1920, 1080].")
        return self

    @model_validator(mode="after")
    def _has_monitor(self) -> Self:
        named = {part.device for part in (self.buttons, self.triggers) if part}
        for device in named & {"responsepixx", "digital-out"} if not self.vpixx else ():
            raise ValueError(f"{device} needs a VIEWPixx. Add the line vpixx: {{}}")
        return self

    def without(self, keys: Collection[str]) -> Self:
        """The rig without these of vpixx, buttons and triggers, nor what depends on them."""
        gone = set(keys)
        if "vpixx" in gone and self.buttons and self.buttons.device == "responsepixx":
            gone.add("buttons")
        if "vpixx" in gone and self.triggers and self.triggers.device != "serial":
            gone.add("triggers")
        return self.model_copy(update=dict.fromkeys(gone))

    def distance_for(self, protocol: str) -> float:
        return self.distance_cm_by_protocol.get(protocol, self.distance_cm)


class StudySettings(Settings):
    default_rig: Name = "desktop"
