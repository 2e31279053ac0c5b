"""`motionlab init`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from records.errors import UserError

if TYPE_CHECKING:
    from records.study import Study


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")]) -> None:
    """Make a new study, with editable copies of the configs."""
    from records.study import Study

    if Study.exists(folder):
        raise UserError(f"{folder} is already a study, and was left as it is. Name another folder.")
    open_or_make(folder)
    typer.echo("In that folder, describe your screen next: motionlab calibrate lab")


def open_or_make(folder: Path) -> "Study":
    from configs.library import Library
    from records.study import Study

    if not Study.exists(folder):
        Library(Study(folder).configs).copy_shipped()
        Study.create(folder)
        typer.echo(f"Made the study {folder.resolve()}")
    return Study.open(folder)
