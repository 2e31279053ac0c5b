"""The settings of a rig: one computer with its screen."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from configs.settings import Distance, Name, Settings

Pixels = Annotated[int, Field(ge=200, le=16_384)]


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
    calibrated_at: str | None = None

    @model_validator(mode="after")
    def _has_size(self) -> Self:
        if self.size_px is None and not self.assumed:
            raise ValueError("size_px is missing. Add the resolution, like [1920, 1080].")
        return self

    def distance_for(self, protocol: str) -> float:
        return self.distance_cm_by_protocol.get(protocol, self.distance_cm)


class StudySettings(Settings):
    default_rig: Name = "desktop"
