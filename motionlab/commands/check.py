"""`motionlab check`"""

from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import PAPERS_PROTOCOLS, RigOption, StudyOption, has_terminal


def check(
    rig: RigOption = None,
    protocol: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Whose stimulus to try. Default: both experiments'."),
    ] = None,
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Ask nobody to press buttons or to listen.")
    ] = False,
    study: StudyOption = Path(),
) -> None:
    """Test the rig, and say what to do about each fault."""
    from configs.library import Library
    from motionlab.checking import RigCheck
    from records.study import Study

    folder = Study.open(study)
    library = Library(folder.configs)
    protocols = [library.protocol(name) for name in protocol or PAPERS_PROTOCOLS]
    checking = RigCheck(library.rig(rig), attended=has_terminal() and not unattended)
    checking.run(protocols, folder)
    if not checking.conclude():
        raise typer.Exit(1)
