"""`motionlab run`"""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import (
    OperatorOption,
    ProtocolArgument,
    RigOption,
    StudyOption,
    has_terminal,
)
from records.errors import UserError


def run(
    protocol: ProtocolArgument,
    observer: Annotated[str, typer.Option(metavar="ID", help="As in the ordering table.")],
    session: Annotated[
        int | None, typer.Option(metavar="N", help="Default: the first that is not finished.")
    ] = None,
    rig: RigOption = None,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Log as pilot data. Takes any id and any rig.")
    ] = False,
    max_trials: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N more trials.")
    ] = None,
    autopilot: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="This model answers; logged as simulated."),
    ] = None,
    operator: OperatorOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask to confirm who and what.")] = False,
    allow_fallback: Annotated[
        bool,
        typer.Option("--allow-fallback", help="If a device is missing, go on without asking."),
    ] = False,
    study: StudyOption = Path(),
) -> None:
    """Run or resume an observer's next session."""
    from motionlab.sitting import Booking, conduct

    def confirm(summary: str, question: str) -> bool:
        typer.echo(summary)
        if yes or autopilot:
            return True
        return typer.confirm(question, default=True)

    def accept(missing: str, question: str) -> bool:
        if not (allow_fallback or has_terminal()):
            raise UserError(f"{missing}\n{question} To accept that, add --allow-fallback.")
        typer.echo(missing)
        return allow_fallback or typer.confirm(question, default=False)

    booking = Booking.of(study, protocol, observer, session, rig, pilot=pilot, autopilot=autopilot)
    if not (yes or autopilot or has_terminal()):
        raise UserError(f"There is no terminal to confirm {booking.name}. Add --yes.")
    if not conduct(booking, operator or getpass.getuser(), confirm, accept, max_trials):
        raise typer.Abort
