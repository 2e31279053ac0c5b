"""`motionlab calibrate`"""

from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import StudyOption, has_terminal
from records.errors import UserError
from records.names import config_name, refuse_lookalike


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
    study: StudyOption = Path(),
) -> None:
    """Describe this machine as a rig, and make it the study's default."""
    from configs.library import Library
    from configs.rig import RigSettings
    from configs.yaml_file import Document
    from hardware.suitability import NO_SYNC_REMEDY, require_square_pixels
    from hardware.survey import survey_screen
    from records.sidecar import timestamp
    from records.study import Study

    library = Library(Study.open(study).configs)
    refuse_lookalike("rig", config_name(name), library.files("rigs"))
    kept = library.rig(name).model_dump() if name in library.files("rigs") else {"name": name}
    if kept.get("assumed"):
        raise UserError(f"{name} stands for any screen. Give this rig a name of its own, like lab.")
    if None in (width_cm, distance_cm) and not has_terminal():
        raise UserError("There is no terminal to ask in. Give --width-cm and --distance-cm.")

    screen = int(kept.get("screen", 0)) if screen is None else screen
    size_px, measured_hz = survey_screen(screen, with_ruler=width_cm is None)
    if not measured_hz and not paced_hz:
        raise UserError(
            f"Screen {screen} gives no sync, so frames would tear and their timing be unknown. "
            f"{NO_SYNC_REMEDY} To accept it all the same, add --paced-hz 60."
        )
    if width_cm is None:
        width_cm, height_cm = _ask("Width of the picture"), _ask("Height of the picture")
    if distance_cm is None:
        distance_cm = _ask("Distance from the eyes to the screen")

    measured = {
        "screen": screen,
        "size_px": size_px,
        "width_cm": width_cm,
        "distance_cm": distance_cm,
        "refresh_hz": round(measured_hz, 2) if measured_hz else paced_hz,
        "pacing": "display" if measured_hz else "software",
        "calibrated_at": timestamp(),
    }
    rig = Document(kept | measured, {(): f"Rig {name}"}).validate(RigSettings)
    if height_cm is not None:
        require_square_pixels(size_px, width_cm, height_cm)
    path = library.save_default_rig(rig)
    typer.echo(
        f"Rig {name} is now the default: {size_px[0]}×{size_px[1]} px, {width_cm:g} cm wide, "
        f"viewed from {distance_cm:g} cm, at {rig.refresh_hz:g} Hz paced by {rig.pacing}.\n"
        f"Saved in {path}"
    )

    from experiments.catalogue import experiment_of
    from hardware.suitability import require_fit

    for protocol in ("arrow-of-time", "same-different"):
        try:
            require_fit(rig, protocol, experiment_of(library.protocol(protocol)).extent_deg)
        except UserError as error:
            typer.echo(f"Note: {error}")


def _ask(what: str) -> float:
    from records.tables import number

    while True:
        try:
            return number(typer.prompt(f"{what}, in cm").lower().strip().removesuffix("cm"))
        except ValueError as error:
            typer.echo(error)
