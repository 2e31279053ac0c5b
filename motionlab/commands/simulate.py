"""`motionlab simulate`"""

from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import ProtocolArgument, StudyOption, cache_of
from motionlab.commands.init import open_or_make
from records.errors import UserError
from records.names import Kind


def simulate(
    protocol: ProtocolArgument,
    observers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The first N of the table. Default: all.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: heuristic or DF2, by experiment.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Default: the protocol's.")
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Let a model observer do whole sessions on a virtual copy of the paper's rig."""
    from analysis.observers import model_observer
    from experiments.schedule import Schedule
    from hardware.rig import stated_screen
    from hardware.virtual import VirtualRig
    from records.study import Study

    schedule = Schedule(Study(study), protocol, seed)
    observer = model_observer(schedule.protocol, model, cache_of(study))
    if observers and observers > len(schedule.observers):
        raise UserError(
            f"The ordering table of {protocol} lists only {len(schedule.observers)} observers. "
            "Ask for fewer, or add rows to it."
        )
    settings = schedule.library.rig(schedule.protocol.paper_rig)
    screen = stated_screen(settings, protocol)
    names = [
        name
        for each in schedule.observers[:observers]
        for name in schedule.sessions(each, Kind.SIMULATED)
    ]
    waiting = [name for name in names if not schedule.is_simulated(name, observer.name)]

    open_or_make(study)
    trials = 0
    for name in waiting:
        with schedule.open(name, observer.name, settings.luminance, sync_each=False) as session:
            rig = VirtualRig(screen, observer.seeded(session.log.sidecar.seed))
            trials += sum(1 for _ in session.run(rig, settings, operator="simulate"))
    kept = f"; {len(names) - len(waiting)} were there already" if len(waiting) < len(names) else ""
    typer.echo(
        f"Simulated {len(waiting)} sessions of {protocol} with the model {observer.name} "
        f"({trials} trials){kept}."
    )
