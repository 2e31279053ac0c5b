"""A session on a real rig, as the experimenter's terminal shows it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import typer

from analysis.observers import ModelObserver, model_observer
from configs.library import stored_rig
from configs.rig import RigSettings
from experiments.engine import Session
from experiments.pauses import Stopped
from experiments.schedule import Schedule
from hardware.exercises import resting_findings
from hardware.findings import Finding, computer_findings, refuse
from hardware.peripherals import Peripherals
from hardware.rig import Rig
from hardware.speaker import open_speaker, sound_finding
from hardware.suitability import require_fit
from motionlab.commands import cache_of
from motionlab.live import LiveView, main_trials
from records.errors import UserError
from records.names import Kind, SessionName
from records.study import Study

Ask = Callable[[str, str], bool]  # shows a text, and asks a question
_FALL_BACK = "Go on without, with the keyboard and mouse in place of any missing buttons?"


class Booking(NamedTuple):
    """A session that may be run."""

    schedule: Schedule
    name: SessionName
    settings: RigSettings
    model: ModelObserver | None

    @classmethod
    def of(
        cls,
        study: Path,
        protocol: str,
        observer: str,
        session: int | None,
        rig: str | None,
        *,
        pilot: bool,
        autopilot: str | None = None,
    ) -> Self:
        kind = Kind.SIMULATED if autopilot else Kind.PILOT if pilot else Kind.REAL
        schedule = Schedule(Study.open(study), protocol)
        name = schedule.choose(schedule.sessions(observer, kind, any_id=pilot), session)
        settings = schedule.library.rig(rig)
        if settings.assumed and kind is Kind.REAL:
            raise UserError(
                f"Rig {settings.name} only assumes its sizes, so the stimulus would be wrong. "
                "Measure this screen with: motionlab calibrate lab. To try things out, run a "
                "pilot (--pilot)."
            )
        model = model_observer(schedule.protocol, autopilot, cache_of(study)) if autopilot else None
        return cls(schedule, name, settings, model)


def describe(session: Session[Any], schedule: Schedule, settings: RigSettings) -> str:
    """Who and what, for the experimenter to confirm."""
    log, name = session.log, session.log.name
    where = f"viewed from {settings.distance_for(name.protocol):g} cm at {settings.refresh_hz:g} Hz"
    lines = [
        f"Session: {name}",
        f"Plan:    {session.plan.summary}; {main_trials(session)} main trials",
        f"Rig:     {settings.name}, {'with assumed sizes' if settings.assumed else where}",
        f"Light:   {session.experiment.palette}",
    ]
    if not schedule.is_listed(name.observer):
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
        check(station.font_finding(experiment.protocol))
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


def conduct(
    booking: Booking, operator: str, confirm: Ask, accept: Ask, max_trials: int | None = None
) -> bool:
    """False if the experimenter declined the session, or a fallback."""
    schedule, name, settings, model = booking
    with ExitStack() as stack:
        session = stack.enter_context(schedule.open(name, model and model.name, settings.luminance))
        log = session.log
        if not settings.assumed:
            require_fit(settings, name.protocol, session.experiment.extent_deg)
        peripherals = stack.enter_context(closing(Peripherals(settings)))
        if peripherals.missing and not accept("\n".join(peripherals.missing), _FALL_BACK):
            return False
        peripherals.go_without_missing()
        check = QuickCheck(settings)
        for finding in (
            *computer_findings(settings, log.path.parent),
            *resting_findings(peripherals.open, settings.buttons),
        ):
            check(finding)
        if not confirm(describe(session, schedule, settings), "Start?"):
            return False

        view = LiveView(session, schedule)
        rig = stack.enter_context(open_rig(session, settings, peripherals, check, model))
        try:
            rows = session.run(rig, settings, operator, view.closing_news)
            with view.showing(), closing(rows), suppress(Stopped):
                for row in islice(rows, max_trials):
                    view.update(row)
        finally:
            state = "Finished." if log.sidecar.finished_at else "Run the same command to resume."
            typer.echo(f"Trials saved: {len(log.rows)}, in {log.path}\n{state}")
    return True
