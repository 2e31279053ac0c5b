"""The whole rig check, printed as it goes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import typer

from analysis.frame_intervals import frame_interval_figure
from configs.protocol import Protocol
from configs.rig import RigSettings
from experiments.catalogue import experiment_of
from experiments.experiment import Experiment
from hardware.exercises import (
    button_findings,
    late_frames,
    loopback_findings,
    resting_findings,
)
from hardware.findings import Finding, computer_findings, judged, required
from hardware.peripherals import Peripherals
from hardware.refresh import FlipLog
from hardware.rig import DeviceLost, MenuRequested
from hardware.speaker import open_speaker, sound_finding
from hardware.suitability import require_fit
from hardware.worker import DeviceError
from records.errors import UserError
from records.study import Study
from stimuli.clips import PLAIN_LOOK, Tone

if TYPE_CHECKING:
    from hardware.station import Station

_COLOURS = {True: "green", False: "red", None: "yellow"}


class RigCheck:
    def __init__(self, settings: RigSettings, attended: bool) -> None:
        self._settings, self._attended = settings, attended
        self._findings: list[Finding] = []
        self._intervals_s: dict[str, np.ndarray] = {}

    def run(self, protocols: Sequence[Protocol], study: Study) -> None:
        settings = self._settings
        typer.echo(f"Checking rig {settings.name}. Escape stops.")
        self._say(*computer_findings(settings, study.data if study.data.exists() else study.root))
        experiments = [self._prepared(protocol) for protocol in protocols]
        with closing(Peripherals(settings)) as peripherals:
            try:
                self._devices(peripherals)
                self._on_screen(peripherals, experiments)
            except (DeviceError, DeviceLost) as error:
                self._say(Finding("devices", False, str(error)))
            except UserError as error:
                self._say(Finding("screen", False, str(error)))
            except MenuRequested:
                self._say(Finding("finished", False, "Escape was pressed. Run it to the end."))
        self._beep(experiments)
        if self._intervals_s:
            study.results.mkdir(exist_ok=True)
            path = study.results / f"check_{settings.name}_frame_intervals.png"
            frame_interval_figure(self._intervals_s, self._refresh_hz).savefig(path, dpi=120)
            typer.echo(f"Frame intervals: {path.resolve()}")

    def conclude(self) -> bool:
        count = Counter(finding.passed for finding in self._findings)
        verdict = "FAILED" if count[False] else "passed"
        typer.echo(
            f"Rig {self._settings.name} {verdict}: {count[True]} passed, {count[False]} failed, "
            f"{count[None]} not checked."
        )
        return not count[False]

    def _prepared(self, protocol: Protocol) -> Experiment[Any]:
        settings, experiment = self._settings, experiment_of(protocol)
        if not settings.assumed:
            found = "Needs {:.1f}° by {:.1f}°".format(*experiment.extent_deg)
            fits = partial(require_fit, settings, protocol.name, experiment.extent_deg)
            self._say(required(f"stimulus fit, {protocol.name}", found, fits))
        name = f"luminance, {protocol.name}"
        try:
            experiment = experiment_of(protocol, settings.luminance)
            self._say(Finding(name, True if settings.luminance else None, str(experiment.palette)))
        except UserError as error:
            self._say(Finding(name, False, str(error)))
        return experiment

    def _devices(self, peripherals: Peripherals) -> None:
        devices = peripherals.open
        for key, found in devices.found.items():
            self._say(Finding(key, True, ", ".join(f"{k}: {v}" for k, v in found.items())))
        self._say(*(Finding(key, False, cause) for key, cause in devices.missing.items()))
        self._say(*resting_findings(devices, self._settings.buttons))
        self._say(*loopback_findings(devices))

    def _on_screen(self, peripherals: Peripherals, experiments: list[Experiment[Any]]) -> None:
        from hardware.station import open_station

        with open_station(self._settings, peripherals, self._say) as station:
            self._refresh_hz = station.refresh_hz
            for experiment in experiments:
                name, flips = experiment.protocol.name, FlipLog(station.display)
                self._say(station.font_finding(experiment.protocol))
                screen = station.screen(name, experiment.extent_deg)
                with station.rig(screen, experiment.look, display=flips) as rig:
                    finding, self._intervals_s[name] = late_frames(
                        name, rig, flips, experiment.rehearsal()
                    )
                self._say(finding)
            if sync := peripherals.open.found.get("vpixx", {}).get("sync"):
                self._say(Finding("onsets", True, f"On the VIEWPixx's clock, by {sync} sync"))
            self._buttons(station)

    def _buttons(self, station: "Station") -> None:
        buttons = self._settings.buttons
        if buttons and not station.peripherals.open.box:
            return
        if not self._attended:
            self._say(Finding("each button", None, "Nobody is at a terminal to press them"))
            return
        with station.rig(station.screen(), PLAIN_LOOK) as rig:
            for finding in button_findings(rig, buttons):
                self._say(finding)

    def _beep(self, experiments: list[Experiment[Any]]) -> None:
        tones: list[Tone] = [each.tone for each in experiments if each.tone]
        if not tones or not self._settings.sound:
            return
        with open_speaker() as speaker:
            self._say(sound_finding(speaker))
            if speaker and not self._attended:
                self._say(Finding("beep", None, "Nobody is at a terminal to listen"))
            elif speaker:
                typer.prompt("Press Enter to play the beep", default="", show_default=False)
                heard = speaker.play(tones[0]) and typer.confirm(
                    "Did it reach the observer's seat?"
                )
                remedy = "Turn it up, and make that speaker the system's default output."
                self._say(judged("beep", heard, "Heard" if heard else "Not heard", remedy))

    def _say(self, *findings: Finding) -> None:
        for finding in findings:
            self._findings.append(finding)
            verdict = typer.style(f"{finding.verdict:<11}", _COLOURS[finding.passed])
            typer.echo(f"{verdict}  {finding.name:<30} {finding.detail}")
