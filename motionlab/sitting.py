"""A session on a real rig, as the experimenter's terminal shows it."""

from contextlib import closing, suppress
from itertools import islice
from typing import Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from analysis.observers import ModelObserver
from configs.rig import RigSettings
from experiments.engine import Session, Stopped
from experiments.schedule import Schedule


def describe(session: Session[Any], schedule: Schedule, settings: RigSettings) -> str:
    """Who and what, for the experimenter to confirm."""
    log, name = session.log, session.log.name
    where = f"viewed from {settings.distance_for(name.protocol):g} cm at {settings.refresh_hz:g} Hz"
    lines = [
        f"Session: {name}",
        f"Plan:    {session.plan.summary}; {_main_trials(session)} main trials",
        f"Rig:     {settings.name}, {'with assumed sizes' if settings.assumed else where}",
    ]
    if name.observer not in schedule.observers:
        lines.append("This id is not in the ordering table, so the table's first row is used.")
    if settings.pacing == "software":
        lines.append("This rig is paced by software, so its frame timing is not assured.")
    if log.rows:
        lines.append(f"It resumes after trial {len(log.rows)}.")
        if session.experiment.protocol != schedule.protocol:
            lines.append("The protocol has changed since; this session keeps its own settings.")
        if (earlier := log.sidecar.sittings[-1].rig) != settings.model_dump(mode="json"):
            lines.append(f"The rig differs from last time's {earlier['name']}; both are logged.")
    return "\n".join(lines)


def sit(
    session: Session[Any],
    settings: RigSettings,
    observer: ModelObserver | None,
    operator: str,
    max_trials: int | None,
) -> None:
    from hardware.real import open_rig

    experiment, log = session.experiment, session.log
    opened = open_rig(
        settings,
        log.name.protocol,
        experiment.look,
        experiment.extent_deg,
        wants_sound=experiment.wants_sound,
        model=observer.seeded(log.sidecar.seed) if observer else None,
    )
    # No refresh thread: the terminal is written only during the blank between trials.
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
    progress = Progress(*columns, auto_refresh=False, transient=True)
    progress.disable = not progress.console.is_terminal
    done = sum(row["phase"] == "main" for row in log.rows)
    task = progress.add_task("main trials", total=_main_trials(session), completed=done)
    with opened as rig:
        if experiment.wants_sound and not rig.has_sound:
            typer.echo("This rig has no sound, so a mark replaces the beep. The rows say so.")
        try:
            rows = session.run(rig, settings, operator)
            with progress, closing(rows), suppress(Stopped):
                for row in islice(rows, max_trials):
                    now = f"main trials; now {row['phase']} {row['block']}, trial {row['trial']}"
                    progress.update(task, advance=row["phase"] == "main", description=now)
                    progress.refresh()
        finally:
            state = "Finished." if log.sidecar.finished_at else "Run the same command to resume."
            typer.echo(f"Trials saved: {len(log.rows)}, in {log.path}\n{state}")


def _main_trials(session: Session[Any]) -> int:
    return sum(len(block.trials) for block in session.plan.blocks if block.phase == "main")
