"""`motionlab demo`"""

from itertools import count
from pathlib import Path

import typer

from motionlab.commands import PAPERS_PROTOCOLS, StudyOption, has_terminal
from motionlab.commands.analyze import analyze
from motionlab.commands.init import open_or_make
from motionlab.commands.run import run
from motionlab.commands.simulate import simulate
from records.names import Kind


def demo(study: StudyOption = Path("motionlab-demo")) -> None:
    """Try a few trials of each experiment, then simulate a cohort and write its report."""
    from analysis.observers import DEFAULT_MODELS
    from hardware.virtual_screen import ensure_screen

    # The shortened sessions get a study of their own, which keeps them out of the report.
    taken = open_or_make(try_out := open_or_make(study).root / "try-out").observers()
    observer = next(name for n in count(1) if (name := f"demo{n}") not in taken)
    unattended = ensure_screen() or not has_terminal()
    if unattended:
        typer.echo("There is no screen or no terminal, so a model observer plays.")
    for protocol in PAPERS_PROTOCOLS:
        autopilot = DEFAULT_MODELS[protocol] if unattended else None
        run(
            f"{protocol}-demo",
            observer,
            rig="desktop",
            pilot=True,
            autopilot=autopilot,
            yes=True,
            study=try_out,
        )
    for protocol in (*PAPERS_PROTOCOLS, "arrow-of-time-frozen"):
        simulate(protocol, study=study)
    analyze(Kind.SIMULATED, study)
