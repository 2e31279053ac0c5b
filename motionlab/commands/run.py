"""`motionlab run`"""

import getpass
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import ProtocolArgument, RigOption, StudyOption, cache_of, has_terminal
from records.errors import UserError
from records.names import Kind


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
    operator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who runs it. Default: the login name.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask to confirm who and what.")] = False,
    allow_fallback: Annotated[
        bool,
        typer.Option("--allow-fallback", help="If a device is missing, go on without asking."),
    ] = False,
    study: StudyOption = Path(),
) -> None:
    """Run or resume an observer's next session."""
    from analysis.observers import model_observer
    from experiments.schedule import Schedule
    from hardware.exercises import resting_findings
    from hardware.findings import computer_findings
    from hardware.peripherals import Peripherals
    from hardware.suitability import require_fit
    from motionlab.sitting import QuickCheck, accept_fallback, describe, open_rig, sit
    from records.study import Study

    kind = Kind.SIMULATED if autopilot else Kind.PILOT if pilot else Kind.REAL
    schedule = Schedule(Study.open(study), protocol)
    model = model_observer(schedule.protocol, autopilot, cache_of(study)) if autopilot else None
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

    with ExitStack() as stack:
        opened = stack.enter_context(
            schedule.open(name, model.name if model else None, settings.luminance)
        )
        if not settings.assumed:
            require_fit(settings, protocol, opened.experiment.extent_deg)
        typer.echo(describe(opened, schedule, settings))
        peripherals = stack.enter_context(closing(Peripherals(settings)))
        accept_fallback(peripherals, allow_fallback)
        check = QuickCheck(settings)
        for finding in (
            *computer_findings(settings, opened.log.path.parent),
            *resting_findings(peripherals.open, settings.buttons),
        ):
            check(finding)
        if must_ask:
            typer.confirm("Start?", default=True, abort=True)
        shown_on = stack.enter_context(open_rig(opened, settings, peripherals, check, model))
        sit(opened, shown_on, settings, operator or getpass.getuser(), max_trials)
