"""What all settings models share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from records.errors import suggestion
from records.names import config_name

Name = Annotated[str, AfterValidator(config_name)]
Code = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Code, Code, Code]
Seconds = Annotated[float, Field(gt=0, le=10)]
SecondsOrNone = Annotated[float, Field(ge=0, le=60)]
Degrees = Annotated[float, Field(gt=0, le=90)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Distance = Annotated[float, Field(ge=10, le=500)]


class UnknownKeyError(ValueError):
    def __init__(self, key: str, known: list[str]) -> None:
        super().__init__(f"there is no such setting. {suggestion(key, known)}")
        self.key = key


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, fields: Any) -> Any:
        """A misspelt key must not leave a default silently in force."""
        if isinstance(fields, dict):
            for key in fields:
                if key not in cls.model_fields:
                    raise UnknownKeyError(str(key), list(cls.model_fields))
        return fields
