"""What all settings models share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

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
