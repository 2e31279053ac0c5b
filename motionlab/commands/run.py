"""`motionlab run`"""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import ProtocolArgument, StudyOption, has_terminal
from records.errors import UserError
from records.names import Kind


def run(
    protocol: ProtocolArgument,
    observer: Annotated[str, typer.Option(metavar="ID", help="As in the ordering table.")],
    session: Annotated[
        int | None, typer.Option(metavar="N", help="Default: the first that is not finished.")
    ] = None,
    rig: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the last one calibrated.")
    ] = None,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Log as pilot data. Takes any id and any rig.")
    ] = False,
    max_trials: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N more trials.")
    ] = None,
    autopilot: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="heuristic or DF2 answers; logged as simulated."),
    ] = None,
    operator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who runs it. Default: the login name.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask to confirm who and what.")] = False,
    study: StudyOption = Path(),
) -> None:
    """Run or resume an observer's next session."""
    from analysis.observers import model_observer
    from experiments.schedule import Schedule
    from hardware.suitability import require_fit
    from motionlab.sitting import describe, sit
    from records.study import Study

    kind = Kind.SIMULATED if autopilot else Kind.PILOT if pilot else Kind.REAL
    schedule = Schedule(Study.open(study), protocol)
    model = model_observer(schedule.protocol.experiment, autopilot) if autopilot else None
    name = schedule.choose(schedule.sessions(observer, kind, any_id=pilot), session)
    settings = schedule.library.rig(rig)
    if settings.assumed and kind is Kind.REAL:
        raise UserError(
            f"Rig {settings.name} only assumes its sizes, so the stimulus would be wrong. Measure "
            "this screen with: motionlab calibrate lab. To try things out, add --pilot."
        )
    must_ask = not (yes or autopilot)
    if must_ask and not has_terminal():
        raise UserError(f"There is no terminal to confirm {name}. Add --yes.")

    with schedule.open(name, model.name if model else None) as opened:
        if not settings.assumed:
            require_fit(settings, protocol, opened.experiment.extent_deg)
        typer.echo(describe(opened, schedule, settings))
        if must_ask:
            typer.confirm("Start?", default=True, abort=True)
        sit(opened, settings, model, operator or getpass.getuser(), max_trials)
