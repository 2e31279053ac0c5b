"""`motionlab enrol`"""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import OperatorOption, ProtocolArgument, StudyOption
from records.errors import UserError

_SEXES = {"f": "female", "m": "male"}


def enrol(
    protocol: ProtocolArgument,
    observer: Annotated[
        str | None, typer.Option(metavar="ID", help="Default: the table's next unused id.")
    ] = None,
    replaces: Annotated[
        str | None, typer.Option(metavar="ID", help="The excluded observer whose row to take.")
    ] = None,
    age: Annotated[float | None, typer.Option(metavar="YEARS")] = None,
    sex: Annotated[str | None, typer.Option(metavar="TEXT", help="Such as female, or f.")] = None,
    acuity: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Such as normal, corrected or 20/20.")
    ] = None,
    operator: OperatorOption = None,
    study: StudyOption = Path(),
) -> None:
    """Add an observer or a replacement to a protocol, or correct their details."""
    from experiments.enrolment import Enrolment
    from experiments.schedule import Schedule
    from records.study import Study

    if age is not None and not 0 < age <= 120:
        raise UserError(f"--age {age:g} will not do. Give it in years.")
    sex = sex and _SEXES.get(sex.strip().lower(), sex.strip().lower())
    enrolment = Enrolment(Schedule(Study.open(study), protocol))
    now = enrolment.enrol(
        observer, replaces, operator or getpass.getuser(), age=age, sex=sex, acuity=acuity
    )
    typer.echo(f"Observer {now.observer} is enrolled in {protocol}, on row {now.row}: {now.group}.")
