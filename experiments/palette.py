"""A protocol's colours as code values for one monitor, with a record of what they came to."""

from typing import Any

from configs.devices import Luminance
from configs.settings import Shade
from records.errors import UserError
from stimuli.clips import Colour
from stimuli.luminance import Monitor


class Palette:
    def __init__(self, luminance: Luminance | None) -> None:
        self._monitor = Monitor(luminance.codes, luminance.curves) if luminance else None
        self._colours: dict[str, Colour] = {}

    def colour(self, name: str, shade: Shade) -> Colour:
        self._colours[name] = shade.codes
        if self._monitor and shade.cd_m2 is not None:
            try:
                self._colours[name] = self._monitor.colour_at(shade.cd_m2, like=shade.codes)
            except ValueError as error:
                raise UserError(
                    f"The {name} cannot be shown: {error}. Change the monitor's brightness and "
                    "calibrate its luminance again, or change cd_m2 in the protocol."
                ) from None
        return self._colours[name]

    def note(self, **colours: Colour) -> None:
        """Colours that the protocol states as code values."""
        self._colours |= colours

    @property
    def found(self) -> dict[str, Any]:
        """For the sidecar."""
        monitor = self._monitor
        return {
            "luminance": "calibrated" if monitor else "nominal",
            "colours": {
                name: {"codes": colour, "cd_m2": monitor and round(monitor.cd_m2(colour), 2)}
                for name, colour in self._colours.items()
            },
        }

    def __str__(self) -> str:
        if not self._monitor:
            return "nominal, since luminance is not calibrated"
        return ", ".join(
            f"{name.replace('_', ' ')} {list(colour)} is {self._monitor.cd_m2(colour):.1f} cd/m²"
            for name, colour in self._colours.items()
        )
