"""`motionlab calibrate`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from motionlab.commands import StudyOption, has_terminal
from records.errors import UserError

Port = Annotated[str | None, typer.Option(metavar="PORT", help="Like /dev/ttyUSB0 or COM3.")]


def calibrate(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call this rig.")],
    screen: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="From 0. Default: as before, or 0.")
    ] = None,
    width_cm: Annotated[float | None, typer.Option(help="Of the lit picture, by ruler.")] = None,
    height_cm: Annotated[float | None, typer.Option(help="Checks that pixels are square.")] = None,
    distance_cm: Annotated[float | None, typer.Option(help="From the eyes to the screen.")] = None,
    paced_hz: Annotated[
        float | None,
        typer.Option(help="If the display gives no sync, accept that and pace by software."),
    ] = None,
    vpixx: Annotated[bool | None, typer.Option(help="Whether to drive a VIEWPixx.")] = None,
    buttons: Annotated[
        Literal["none", "responsepixx", "serial", "xid"] | None,
        typer.Option(case_sensitive=False, help="The box, which you then map by pressing."),
    ] = None,
    buttons_port: Port = None,
    buttons_baud: Annotated[
        int | None, typer.Option(help="Default: 115200; XID tries all.")
    ] = None,
    triggers: Annotated[
        Literal["none", "digital-out", "pixel-mode", "serial"] | None,
        typer.Option(case_sensitive=False, help="How triggers are sent."),
    ] = None,
    triggers_port: Port = None,
    luminance: Annotated[
        Literal["none", "typed", "ls100"] | None,
        typer.Option(case_sensitive=False, help="Type readings, or take them from a Minolta."),
    ] = None,
    photometer_port: Port = None,
    readings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Luminance from a table: code, grey, red, green, blue."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Describe this machine as a rig, and make it the study's default.

    With no options it asks about everything. Given a device or luminance option alone, it changes
    just that in a rig that exists.
    """
    from configs.library import Library
    from motionlab.calibration import Calibration, choose
    from records.study import Study

    rig = Calibration(Library(Study.open(study).configs), name)
    chosen = any(option is not None for option in (vpixx, buttons, triggers, luminance, readings))
    for option, given, needed in (
        ("--buttons", buttons_port or buttons_baud, buttons),
        ("--triggers", triggers_port, triggers),
        ("--luminance", photometer_port, luminance),
    ):
        if given and not needed:
            raise UserError(f"A port or baud rate was given without its device. Add {option}.")
    if luminance and readings:
        raise UserError("--readings takes the place of --luminance. Give one of them.")
    if luminance == "typed" and not has_terminal():
        raise UserError("There is no terminal to type readings in. Give --readings FILE.")

    sized = any(option is not None for option in (screen, width_cm, distance_cm, paced_hz))
    if sized or not (chosen and rig.exists):
        rig.measure_screen(screen, width_cm, height_cm, distance_cm, paced_hz)
    if width_cm is None and not chosen:
        vpixx = {"yes": True, "no": False}.get(choose("Drive a VIEWPixx?", "yes", "no") or "")
        buttons = choose("Button box", "none", "responsepixx", "serial", "xid")
        triggers = choose("Triggers", "none", "digital-out", "pixel-mode", "serial")
        luminance = choose("Measure luminance", "none", "typed", "ls100")
    rig.choose_devices(vpixx, buttons, buttons_port, buttons_baud, triggers, triggers_port)
    if readings:
        rig.read_luminance(readings)
    elif luminance:
        rig.measure_luminance(luminance, photometer_port)
    rig.describe()
