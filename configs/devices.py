"""The settings of a rig's devices: a VIEWPixx, a button box, triggers, and measured luminance."""

from itertools import combinations, pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from configs.settings import Code, Settings, Timestamp
from records.errors import suggestion

Baud = Annotated[int, Field(ge=50, le=10_000_000)]
BoxKind = Literal["responsepixx", "serial", "xid"]
TriggerKind = Literal["digital-out", "pixel-mode", "serial"]

RESPONSEPIXX_COLOURS = ("red", "yellow", "green", "blue", "white")  # from bit 0
BUTTON_NUMBERS = {"responsepixx": range(16), "serial": range(256), "xid": range(1, 9)}
BUTTON_ANSWERS = ("green", "red", "continue", *map(str, range(1, 9)))


class VPixx(Settings):
    scanning_backlight: bool = True
    backlight_intensity: Code | None = 255  # None leaves it as it is
    pixel_sync: bool = True

    @property
    def backlight(self) -> str:
        mode = "scanning" if self.scanning_backlight else "steady"
        level = "as found" if self.backlight_intensity is None else self.backlight_intensity
        return f"{mode}, intensity {level}"


class Buttons(Settings):
    device: BoxKind
    port: str | None = None
    baud: Baud | None = None
    answers: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by button
    labels: dict[Literal["green", "red"], str] = Field(default_factory=dict)  # for instructions
    pressed_level: Literal[0, 1] = 0
    brightness: float = Field(default=0, ge=0, le=1)

    @field_validator("answers", mode="before")
    @classmethod
    def _as_words(cls, answers: Any) -> Any:
        if not isinstance(answers, dict):
            return answers
        return {
            str(button).lower(): [
                str(each).lower() for each in (given if type(given) in (list, tuple) else [given])
            ]
            for button, given in answers.items()
        }

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.device != "responsepixx" and not self.port:
            raise ValueError("port is missing. Add it, like /dev/ttyUSB0 or COM3.")
        if len(self.answers_by_number) < len(self.answers):
            raise ValueError("answers names one button twice. Keep one.")
        for given in self.answers.values():
            for answer in set(given) - set(BUTTON_ANSWERS):
                raise ValueError(f"{answer!r} is no answer. {suggestion(answer, BUTTON_ANSWERS)}")
            if any(self.clash(*pair) for pair in combinations(given, 2)):
                raise ValueError(f"one button cannot answer {' and '.join(given)}. Keep one.")
        return self

    @staticmethod
    def clash(answer: str, other: str) -> bool:
        """Whether one trial can take both."""
        return {answer, other} == {"green", "red"} or (answer + other).isdigit()

    @property
    def answers_by_number(self) -> dict[int, tuple[str, ...]]:
        numbers = {str(number): number for number in BUTTON_NUMBERS[self.device]}
        known = f"{min(numbers.values())} to {max(numbers.values())}"
        if self.device == "responsepixx":
            numbers |= {colour: bit for bit, colour in enumerate(RESPONSEPIXX_COLOURS)}
            known += f", or {', '.join(RESPONSEPIXX_COLOURS)}"
        for button in self.answers.keys() - numbers.keys():
            raise ValueError(f"{button!r} is no button of this box, which has {known}.")
        return {numbers[button]: given for button, given in self.answers.items()}

    def button_name(self, number: int) -> str:
        coloured = self.device == "responsepixx" and number < len(RESPONSEPIXX_COLOURS)
        return RESPONSEPIXX_COLOURS[number] if coloured else str(number)


class TriggerCodes(Settings):
    """0 sends none."""

    stimulus: Code = 1
    second_stimulus: Code = 2
    scale: Code = 4
    response: Code = 8
    feedback: Code = 16

    @model_validator(mode="after")
    def _own_lines(self) -> Self:
        lines = 0
        for event, code in self:
            if lines & code:
                raise ValueError(
                    f"{event}: {code} shares a bit with another code, so overlapping pulses could "
                    "not be told apart. Choose from 1, 2, 4, 8, 16, 32, 64 and 128."
                )
            lines |= code
        return self


class Triggers(Settings):
    device: TriggerKind
    port: str | None = None
    baud: Baud = 115_200
    echo: bool = False  # the port sends each byte back, so it can be checked
    pulse_s: float = Field(default=0.01, ge=0.001, le=0.1)
    codes: TriggerCodes = TriggerCodes()

    @model_validator(mode="after")
    def _has_port(self) -> Self:
        if self.device == "serial" and not self.port:
            raise ValueError("port is missing. Add it, like /dev/ttyUSB0 or COM3.")
        return self


class Luminance(Settings):
    """Readings in cd/m² at each code value, with that channel alone or all three."""

    measured_at: Timestamp
    source: str
    backlight: str | None = None  # a VIEWPixx's, while measuring
    codes: tuple[Code, ...] = Field(min_length=4)
    grey: tuple[float, ...]
    red: tuple[float, ...]
    green: tuple[float, ...]
    blue: tuple[float, ...]

    @property
    def curves(self) -> dict[str, tuple[float, ...]]:
        return {"grey": self.grey, "red": self.red, "green": self.green, "blue": self.blue}

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if (self.codes[0], self.codes[-1]) != (0, 255) or list(self.codes) != sorted({*self.codes}):
            raise ValueError("codes must rise from 0 to 255.")
        for channel, curve in self.curves.items():
            if len(curve) != len(self.codes):
                raise ValueError(f"{channel} needs {len(self.codes)} readings, one per code.")
            for code, (below, reading) in zip(self.codes[1:], pairwise(curve), strict=True):
                if not 0 <= below <= reading or curve[0] == curve[-1]:
                    raise ValueError(
                        f"{channel} goes from {below:g} to {reading:g} cd/m² at code {code}, but "
                        "luminance must rise. Measure again, in a dark room."
                    )
        # Channels add up only roughly, but a slipped digit or a swapped row is far further off.
        for code, grey, *channels in zip(self.codes, *self.curves.values(), strict=True):
            together = sum(channels) - 2 * self.grey[0]
            if abs(together - grey) > 0.25 * grey + 0.3:
                raise ValueError(
                    f"at code {code}, red, green and blue add up to {together:.3g} cd/m², but grey "
                    f"is {grey:g}. Look for a slip among those four, or measure again."
                )
        return self
