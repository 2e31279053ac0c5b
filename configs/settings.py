"""What all settings models share."""

from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_serializer,
    model_validator,
)

from records.errors import suggestion
from records.names import config_name

Name = Annotated[str, AfterValidator(config_name)]
Code = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Code, Code, Code]
Seconds = Annotated[float, Field(gt=0, le=10)]
SecondsOrZero = Annotated[float, Field(ge=0, le=60)]
Degrees = Annotated[float, Field(gt=0, le=90)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Distance = Annotated[float, Field(ge=10, le=500)]
Timestamp = Annotated[str, BeforeValidator(str)]  # YAML reads one without quotes as a date


class SettingError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, fields: Any) -> Any:
        """A misspelt key must not leave a default in force, nor `yes` pass for the number 1."""
        for key, value in fields.items() if isinstance(fields, dict) else ():
            if key not in cls.model_fields:
                advice = suggestion(str(key), cls.model_fields)
                raise SettingError(str(key), f"there is no such setting. {advice}")
            if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                raise SettingError(key, f"{value} will not do: this is no yes-or-no setting.")
        return fields


class Shade(Settings):
    """Code values. With `cd_m2`, a rig of measured luminance scales them to reach that."""

    codes: Colour
    cd_m2: float | None = Field(default=None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_codes(cls, given: Any) -> Any:
        return given if isinstance(given, dict | Shade) else {"codes": given}

    @model_serializer
    def _as_given(self) -> Any:
        codes = list(self.codes)
        return codes if self.cd_m2 is None else {"codes": codes, "cd_m2": self.cd_m2}
