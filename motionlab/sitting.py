"""A session on a real rig, as the experimenter's terminal shows it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from typing import Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from analysis.observers import ModelObserver
from configs.library import stored_rig
from configs.rig import RigSettings
from experiments.engine import Session
from experiments.pauses import Stopped
from experiments.schedule import Schedule
from hardware.findings import Finding, refuse
from hardware.peripherals import Peripherals
from hardware.rig import Rig
from hardware.speaker import open_speaker, sound_finding
from motionlab.commands import has_terminal
from records.errors import UserError


def describe(session: Session[Any], schedule: Schedule, settings: RigSettings) -> str:
    """Who and what, for the experimenter to confirm."""
    log, name = session.log, session.log.name
    where = f"viewed from {settings.distance_for(name.protocol):g} cm at {settings.refresh_hz:g} Hz"
    lines = [
        f"Session: {name}",
        f"Plan:    {session.plan.summary}; {_main_trials(session)} main trials",
        f"Rig:     {settings.name}, {'with assumed sizes' if settings.assumed else where}",
        f"Light:   {session.experiment.palette}",
    ]
    if name.observer not in schedule.observers:
        lines.append("This id is not in the ordering table, so the table's first row is used.")
    if settings.pacing == "software":
        lines.append("This rig is paced by software, so its frame timing is not assured.")
    if log.rows:
        lines.append(f"It resumes after trial {len(log.rows)}.")
        if session.experiment.protocol != schedule.protocol:
            lines.append("The protocol has changed since; this session keeps its own settings.")
        if (earlier := stored_rig(log.sidecar.sittings[-1].rig, log.path)) != settings:
            lines.append(f"The rig differs from last time's {earlier.name}; both are logged.")
    return "\n".join(lines)


def accept_fallback(peripherals: Peripherals, allowed: bool) -> None:
    if not peripherals.missing:
        return
    missing = "\n".join(peripherals.missing)
    offer = "go on without, taking answers from the keyboard and mouse where buttons are missing"
    if not allowed and not has_terminal():
        raise UserError(f"{missing}\nTo {offer}, add --allow-fallback.")
    typer.echo(missing)
    if allowed:
        typer.echo(f"As allowed, we {offer}.")
    else:
        typer.confirm(f"{offer.capitalize()}?", default=False, abort=True)
    peripherals.go_without_missing()


class QuickCheck:
    """Takes each finding before a session: refuses, or tells of a failure, and keeps them all."""

    def __init__(self, settings: RigSettings) -> None:
        self._quiet = settings.assumed  # such a rig is known to fail, and takes no real session
        self.findings: list[dict[str, object]] = []

    def __call__(self, finding: Finding) -> None:
        refuse(finding)
        self.findings.append(
            {"name": finding.name, "passed": finding.passed, "detail": finding.detail}
        )
        if finding.passed is False and not self._quiet:
            typer.echo(f"Check failed, {finding.name}: {finding.detail}")


@contextmanager
def open_rig(
    session: Session[Any],
    settings: RigSettings,
    peripherals: Peripherals,
    check: QuickCheck,
    observer: ModelObserver | None,
) -> Iterator[Rig]:
    from hardware.station import open_station

    experiment, log = session.experiment, session.log
    with ExitStack() as stack:
        station = stack.enter_context(open_station(settings, peripherals, check))
        speaker = None
        if experiment.tone and settings.sound:
            speaker = stack.enter_context(open_speaker())
            check(sound_finding(speaker))
        if experiment.tone and not speaker:
            typer.echo("This rig has no sound, so a mark replaces the beep. The rows say so.")
        screen = station.screen(log.name.protocol, experiment.extent_deg)
        model = observer.seeded(log.sidecar.seed) if observer else None
        rig = stack.enter_context(station.rig(screen, experiment.look, speaker, model))
        rig.found["checks"] = check.findings
        if settings.luminance and "vpixx" in peripherals.open.missing:
            rig.found["luminance"] = "unverified"  # the backlight may differ from the calibration's
        yield rig


def sit(
    session: Session[Any], rig: Rig, settings: RigSettings, operator: str, max_trials: int | None
) -> None:
    log = session.log
    # No refresh thread: the terminal is written only during the blank between trials.
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
    progress = Progress(*columns, auto_refresh=False, transient=True)
    progress.disable = not progress.console.is_terminal
    done = sum(row["phase"] == "main" for row in log.rows)
    task = progress.add_task("main trials", total=_main_trials(session), completed=done)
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
