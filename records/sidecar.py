"""The JSON file beside each session's CSV: everything about it that is not a trial."""

import json
import platform
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    Field,
    PositiveInt,
    StrictFloat,
    TypeAdapter,
    field_validator,
    model_validator,
)

from records.columns import COLUMNS, Column
from records.errors import UserError
from records.files import read_bytes
from records.names import Kind, SessionName, config_name

FORMAT_VERSION = 2


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now()).astimezone().isoformat(timespec="milliseconds")


@cache
def software_versions() -> dict[str, str]:
    packages = ("motionlab", "psychopy", "pyglet", "psychtoolbox", "numpy", "scipy")
    versions = {package: version(package) for package in packages}
    return versions | {"python": platform.python_version(), "system": platform.platform()}


class _Colour(BaseModel):
    cd_m2: float


class _Check(BaseModel):
    name: str
    passed: bool | None


class _Needed(BaseModel):
    """What the report and `replay` read from a sitting's mappings."""

    motionlab: str
    psychopy: str
    name: str
    assumed: bool
    size_px: tuple[PositiveInt, PositiveInt]
    width_cm: StrictFloat
    distance_cm: StrictFloat
    refresh_hz: StrictFloat
    pacing: str
    luminance: str = ""
    measured_refresh_hz: StrictFloat | None = None
    devices: dict[str, Any] = {}
    fallbacks: list[str] = []
    checks: list[_Check] = []


class Sitting(BaseModel):
    """One start or resumption. The rig and the software can differ between sittings."""

    first_trial: int
    started_at: str = Field(default_factory=timestamp)
    ended_at: str | None = None
    operator: str
    software: dict[str, str] = Field(default_factory=software_versions)
    rig: dict[str, Any]  # its file, resolved
    screen: dict[str, Any]  # the geometry and refresh rate that the stimuli were computed for
    found: dict[str, Any]  # what opening the rig found, such as the measured refresh rate
    stimulus: dict[str, float]  # the protocol's degrees and seconds, in pixels and frames

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        rig = {key: self.rig[key] for key in ("name", "assumed")}
        _Needed.model_validate(self.software | rig | self.screen | self.found)
        if self.found.get("luminance") == "calibrated":
            TypeAdapter(dict[str, _Colour]).validate_python(self.found["colours"])
        return self


class Interruption(BaseModel):
    after_trial: int
    reason: str


class Sidecar(BaseModel):
    format_version: int = Field(default=FORMAT_VERSION, ge=1)
    observer: str
    session: int
    kind: Kind
    protocol: dict[str, Any]  # resolved, texts included
    seed: int
    model: str | None  # the model observer, in a simulated session
    sittings: list[Sitting] = []
    interruptions: list[Interruption] = []
    practice_ended: list[int] = []  # the stages that the experimenter has ended
    trials_saved: int = 0  # as of this file's writing; the CSV holds at least as many
    finished_at: str | None = None

    @field_validator("protocol")
    @classmethod
    def _is_named(cls, protocol: dict[str, Any]) -> dict[str, Any]:
        if protocol.get("experiment") not in list(COLUMNS):
            raise ValueError("no known experiment")
        config_name(protocol["name"])
        return protocol

    @property
    def name(self) -> SessionName:
        return SessionName(self.observer, self.protocol["name"], self.session, self.kind)

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those in its CSV. A session keeps its format when it is resumed."""
        columns = COLUMNS[self.protocol["experiment"]]
        return tuple(column for column in columns if column.since_format <= self.format_version)

    def sitting_of(self, trial: int) -> Sitting:
        return [sitting for sitting in self.sittings if sitting.first_trial <= trial][-1]


def read_sidecar(csv_path: Path) -> Sidecar:
    path = csv_path.with_suffix(".json")
    if not path.is_file():
        raise UserError(f"{csv_path} has no sidecar. Put {path.name} back beside it.")
    content = read_bytes(path, limit_mb=10)
    try:
        fields = json.loads(content)
        if fields["format_version"] <= FORMAT_VERSION:
            return Sidecar.model_validate(fields)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path) from None
    raise UserError(f"{path} was written by a newer motionlab. Upgrade to read it.")


def damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged or was edited. Restore it from a backup.")
