"""`motionlab exclude`"""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import OperatorOption, ProtocolArgument, StudyOption
from records.errors import UserError


def exclude(
    protocol: ProtocolArgument,
    observer: Annotated[str, typer.Option(metavar="ID")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The report lists it.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take an exclusion back.")] = False,
    operator: OperatorOption = None,
    study: StudyOption = Path(),
) -> None:
    """Leave an observer out of the analysis. Nothing is deleted."""
    from experiments.enrolment import Enrolment
    from experiments.schedule import Schedule
    from records.study import Study

    if not reason.strip():
        raise UserError("The reason is empty. Say why, for the paper's readers.")
    enrolment = Enrolment(Schedule(Study.open(study), protocol))
    now = enrolment.exclude(observer, reason.strip(), operator or getpass.getuser(), undo=undo)
    typer.echo(f"Observer {observer} is now {now.state} in {protocol}. Their files are kept.")
    if not undo:
        typer.echo(
            f"To replace them: motionlab enrol {protocol} --observer ID --replaces {observer}"
        )
