"""The steps of calibrating a rig. Each is saved as it ends, so a later failure loses nothing."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import typer

from configs.devices import Luminance
from configs.library import Library
from configs.rig import RigSettings, this_computer
from configs.yaml_file import Document
from experiments.catalogue import experiment_of
from hardware.serial_devices.photometer import Photometer
from hardware.suitability import NO_SYNC_REMEDY, require_fit, require_square_pixels
from hardware.survey import PATCHES, curves_of, survey_buttons, survey_luminance, survey_screen
from motionlab.commands import PAPERS_PROTOCOLS, has_terminal
from records.cells import keyword, number, one_of, whole_number
from records.errors import UserError
from records.names import config_name, refuse_lookalike
from records.sidecar import timestamp
from records.tables import read_table

T = TypeVar("T")

_NO_TERMINAL = "There is no terminal to ask in."


class Calibration:
    def __init__(self, library: Library, name: str) -> None:
        refuse_lookalike("rig", config_name(name), library.files("rigs"))
        self._library, self._name = library, name
        self.exists = name in library.files("rigs")
        self._fields: dict[str, Any] = (
            library.rig(name).model_dump() if self.exists else {"name": name}
        )
        if self._fields.get("assumed"):
            raise UserError(
                f"{name} stands for any screen. Give this rig a name of its own, like lab."
            )

    def measure_screen(
        self,
        screen: int | None,
        width_cm: float | None,
        height_cm: float | None,
        distance_cm: float | None,
        paced_hz: float | None,
    ) -> None:
        if None in (width_cm, distance_cm) and not has_terminal():
            raise UserError(f"{_NO_TERMINAL} Give --width-cm and --distance-cm.")
        before = self._fields
        screen = int(before.get("screen", 0)) if screen is None else screen
        size_px, measured_hz = survey_screen(screen, with_ruler=width_cm is None)
        if not measured_hz and not paced_hz:
            raise UserError(
                f"Screen {screen} gives no sync, so frames would tear and their timing be unknown. "
                f"{NO_SYNC_REMEDY} To accept it all the same, add --paced-hz 60."
            )
        if width_cm is None:
            width_cm, height_cm = _ask_cm("Width of the picture"), _ask_cm("Height of the picture")
        if distance_cm is None:
            distance_cm = _ask_cm("Distance from the eyes to the screen")

        rig = self._with(
            screen=screen,
            size_px=size_px,
            width_cm=width_cm,
            distance_cm=distance_cm,
            refresh_hz=round(measured_hz, 2) if measured_hz else paced_hz,
            pacing="display" if measured_hz else "software",
            calibrated_at=timestamp(),
            computer=this_computer(),
        )
        if height_cm is not None:
            require_square_pixels(size_px, width_cm, height_cm)
        if rig.luminance and (
            (screen, size_px, round(rig.refresh_hz))
            != (before["screen"], before["size_px"], round(before["refresh_hz"]))
        ):
            typer.echo("The screen or its mode has changed, so its luminance is nominal again.")
            rig = rig.model_copy(update={"luminance": None})
        self._save(rig)

    def choose_devices(
        self,
        vpixx: bool | None,
        buttons: str | None,
        buttons_port: str | None,
        buttons_baud: int | None,
        triggers: str | None,
        triggers_port: str | None,
    ) -> None:
        """None keeps a device as it is."""
        changes: dict[str, Any] = {}
        if vpixx is None and (buttons == "responsepixx" or triggers == "digital-out"):
            vpixx = True
        if vpixx is not None:
            changes["vpixx"] = (self._fields["vpixx"] or {}) if vpixx else None
        if triggers:
            changes["triggers"] = self._device("triggers", triggers, triggers_port)
        if buttons:
            changes["buttons"] = box = self._device("buttons", buttons, buttons_port)
            if box and buttons_baud:
                box["baud"] = buttons_baud
        rig = self._with(**changes)
        if buttons and rig.buttons:
            if not has_terminal():
                raise UserError(f"{_NO_TERMINAL} Write the box into the rig file by hand.")
            rig = rig.model_copy(update={"buttons": survey_buttons(rig, rig.buttons)})
        if changes:
            self._save(rig)

    def measure_luminance(self, how: str, port: str | None) -> None:
        if how == "none":
            self._save(self._with(luminance=None))
        elif how == "ls100":
            with closing(Photometer(port or _ask_port("photometer"))) as photometer:
                readings = survey_luminance(self._with(), photometer.cd_m2)
            typer.echo(f"Readings in cd/m²: {' '.join(f'{each:g}' for each in readings)}")
            self._save_luminance("Minolta LS-100/110", curves_of(readings))
        else:
            survey_luminance(self._with(), None)
            self._type_luminance()

    def read_luminance(self, path: Path) -> None:
        table = read_table(path, ["code", "grey", "red", "green", "blue"])
        codes = table.column("code", whole_number)
        order = sorted(range(len(codes)), key=codes.__getitem__)
        curves = {"codes": sorted(codes)} | {
            channel: [column[row] for row in order]
            for channel in ("grey", "red", "green", "blue")
            if (column := table.column(channel, number))
        }
        self._save_luminance(path.name, curves)

    def describe(self) -> None:
        rig = self._with()
        assert rig.size_px
        devices = ["VIEWPixx"] * bool(rig.vpixx)
        devices += [
            f"{part.device} {key}" for key in ("buttons", "triggers") if (part := getattr(rig, key))
        ]
        typer.echo(
            f"Rig {rig.name} is now the default: {rig.size_px[0]}×{rig.size_px[1]} px, "
            f"{rig.width_cm:g} cm wide, viewed from {rig.distance_cm:g} cm, at {rig.refresh_hz:g} "
            f"Hz paced by {rig.pacing}.\nDevices: {', '.join(devices) or 'keyboard and mouse'}\n"
            f"Saved in {self._library.find('rigs', rig.name)}"
        )
        for protocol in PAPERS_PROTOCOLS:
            try:
                experiment = experiment_of(self._library.protocol(protocol), rig.luminance)
                typer.echo(f"Light in {protocol}: {experiment.palette}")
                require_fit(rig, protocol, experiment.extent_deg)
            except UserError as error:
                typer.echo(f"Note: {error}")
        typer.echo("Test it next: motionlab check")

    def _type_luminance(self) -> None:
        readings: list[float | None] = [None] * len(PATCHES)
        while True:
            typed = [
                _ask(f"{place}: {channel} {code}, in cd/m²", number, default=before)
                for place, ((channel, code), before) in enumerate(
                    zip(PATCHES, readings, strict=True), 1
                )
            ]
            try:
                return self._save_luminance("typed", curves_of(typed))
            except UserError as error:
                typer.echo(f"{error}\nEnter keeps a reading; Ctrl-C gives up.")
                readings = list(typed)

    def _save_luminance(self, source: str, curves: Mapping[str, Sequence[float]]) -> None:
        vpixx = self._with().vpixx
        about = {
            "measured_at": timestamp(),
            "source": source,
            "backlight": vpixx and vpixx.backlight,
        }
        luminance = Document(about | dict(curves), {(): f"Readings ({source})"}).validate(Luminance)
        self._save(self._with(luminance=luminance))

    def _device(self, key: str, device: str, port: str | None) -> dict[str, Any] | None:
        """The settings made by hand stay, if the device does."""
        if device == "none":
            return None
        before = self._fields[key] or {}
        fields = dict(before) if before.get("device") == device else {"device": device}
        if device in ("serial", "xid"):
            fields["port"] = port or fields.get("port") or _ask_port(key)
        return fields

    def _with(self, **changes: Any) -> RigSettings:
        return Document(self._fields | changes, {(): f"Rig {self._name}"}).validate(RigSettings)

    def _save(self, rig: RigSettings) -> None:
        self._library.save_default_rig(rig)
        self._fields = rig.model_dump()


def choose(question: str, *options: str) -> Any:
    """One of the options, or None to keep things as they are."""
    by_keyword = {keyword(option): option for option in options}
    parse = one_of([*by_keyword, "keep"])
    return by_keyword.get(_ask(f"{question} ({', '.join(options)})", parse, default="keep"))


def _ask(question: str, parse: Callable[[str], T], default: object = None) -> T:
    while True:
        try:
            return parse(typer.prompt(question, default=None if default is None else str(default)))
        except ValueError as error:
            typer.echo(error)


def _ask_cm(what: str) -> float:
    return _ask(f"{what}, in cm", lambda text: number(text.lower().strip().removesuffix("cm")))


def _ask_port(what: str) -> str:
    if not has_terminal():
        raise UserError(f"{_NO_TERMINAL} Give --{what}-port.")
    return _ask(f"Serial port of the {what}, like /dev/ttyUSB0 or COM3", str.strip)
