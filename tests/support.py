"""A study that tests use as an experimenter would: through its files and commands."""

import csv
import json
import os
import pty
import shlex
import subprocess
import sys
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from analysis.cache import Cache
from analysis.observers import model_observer
from configs.library import Library
from experiments.schedule import Schedule
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from motionlab.cli import app
from records.names import Kind
from records.sidecar import timestamp
from records.study import Study
from tests.forked import Forked

COMMAND = [sys.executable, "-m", "motionlab"]
WINDOWLESS = ("analyze", "classify", "fit", "power", "simulate")

REFERENCE = Path(__file__).with_name("reference")


def outside(name):
    """Other people's data, which are not part of the project."""
    beside = Path(__file__).parents[2] / "shared" / "outside"
    if not (path := Path(os.environ.get("MOTIONLAB_OUTSIDE_DATA", beside), name)).exists():
        pytest.skip(f"{name} is not here")
    return path


def in_process(line):
    """A command's JSON and its remarks, without the time that a new process takes to start."""
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    return json.loads(result.stdout), result.stderr


def wait_until(condition, what, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.003)


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def trials(lab):
    """Without what differs between two runs of the same session."""
    circumstances = ("started_at", "repeated", "frames_late", "overrun_s")
    return [{k: v for k, v in row.items() if k not in circumstances} for row in lab.rows()]


class Lab:
    def __init__(self, root, display=None):
        self.root, self.display, self.processes = root, display, []
        self.command = COMMAND
        self.study = Study.create(root)
        self.library = Library(self.study.configs)
        self.library.copy_shipped()
        self.home = root.with_name(f"{root.name}-home")
        self.home.mkdir()
        desktop = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
        self.env = {k: v for k, v in os.environ.items() if k not in desktop}
        self.env |= {"HOME": str(self.home)} | ({"DISPLAY": display} if display else {})
        # No sound reaches the developer's speakers, and none is found unless a test adds a device.
        (self.home / "alsa.conf").write_text("pcm.default { type hw; card 31 }")
        self.env["ALSA_CONFIG_PATH"] = str(self.home / "alsa.conf")
        self._usual = COMMAND, dict(self.env)

    def move_to(self, root):
        self.root, self.study = root, Study.open(root)
        self.library = Library(self.study.configs)

    def add_protocol(self, name, extends, **changes):
        path = self.study.configs / "protocols" / f"{name}.yaml"
        path.write_text(yaml.safe_dump({"extends": extends, **changes}))

    def shorten_arrow_of_time(self):
        """Fewer and shorter conditions, for which networks train in a moment."""
        for old, new in (
            ("4, 2, 1.8, 1.6, 1.41, 1.3", "2"),
            ("0.3, 0.5, 0.6, 0.7, 0.76, 0.8", "0.5"),
        ):
            self.edit("protocols/arrow-of-time.yaml", old, new)
        for _ in range(4):
            self.edit("protocols/arrow-of-time.yaml", "lengths: [100]", "lengths: [12]")
        self.edit("protocols/arrow-of-time-frozen.yaml", "100, 50, 25, 20, 16, 12, 8, ", "12, ")
        self.edit("protocols/arrow-of-time-frozen.yaml", "1002, 1003, 1004, 1005, 1006, 1007, ", "")

    def add_rig(self, name, **settings):
        """A measured rig that matches the virtual screen."""
        screen = {"size_px": [800, 600], "width_cm": 40, "distance_cm": 55, "refresh_hz": 60}
        path = self.study.configs / "rigs" / f"{name}.yaml"
        path.write_text(yaml.safe_dump(screen | {"calibrated_at": timestamp()} | settings))
        return self.library.rig(name)

    def edit(self, relative_path, old, new):
        path = self.study.configs / relative_path
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def start(self, line, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, **options):
        process = subprocess.Popen(
            self.command + shlex.split(line),
            cwd=self.root,
            env=self.env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            **options,
        )
        self.processes.append(process)
        return process

    def start_at_terminal(self, line, typed=""):
        terminal, keyboard = pty.openpty()
        os.write(terminal, typed.encode())
        return self.start(line, stdin=keyboard)

    def start_quickly(self, line, **options):
        """Forked, unless the test may depend on how the process starts."""
        arguments = shlex.split(line)
        if options or arguments[0] not in WINDOWLESS or (self.command, self.env) != self._usual:
            return self.start(line, **options)
        return Forked(arguments, self.root, self.env)

    def finish(self, process, code=0):
        output = "".join(filter(None, process.communicate(timeout=400)))
        assert process.returncode == code, output
        assert "Traceback" not in output
        return output

    def do(self, line, **options):
        return self.finish(self.start_quickly(line, **options))

    def as_json(self, line):
        process = Forked([*shlex.split(line), "--json"], self.root, self.env)
        output, errors = process.communicate(timeout=400)
        assert process.returncode == 0, errors
        return json.loads(output)

    def refused(self, line, **options):
        return self.finish(self.start_quickly(line, **options), code=1)

    def open(self, protocol, observer="1", kind=Kind.REAL, session=1, model=None, sync_each=False):
        schedule = Schedule(self.study, protocol)
        name = schedule.sessions(observer, kind, any_id=True)[session - 1]
        return schedule.open(name, model, sync_each=sync_each)

    def sit(self, protocol, observer="1", count=None, session=1, answers=None, kind=Kind.REAL):
        """That many trials on a virtual rig, logged as if a person had answered."""
        settings = self.library.rig("crt")
        with self.open(protocol, observer, kind, session) as sitting:
            model = model_observer(sitting.experiment.protocol, None, Cache())
            answers = answers or model.seeded(sitting.log.sidecar.seed)
            rig = VirtualRig(stated_screen(settings, protocol), answers)
            with closing(sitting.run(rig, settings, "tester")) as rows:
                return list(islice(rows, count))

    def csvs(self):
        return sorted(self.study.data.glob("*/*_data.csv"))

    @property
    def csv(self):
        (path,) = self.csvs()
        return path

    def rows(self):
        return [row for path in self.csvs() for row in read_csv(path) if row["end"] == "end"]

    def sidecar(self):
        return json.loads(self.csv.with_suffix(".json").read_bytes())

    def report(self):
        self.do("analyze")
        return (self.study.results / "report.html").read_text(encoding="utf-8")

    def snapshot(self):
        return {path: path.read_bytes() for path in self.study.data.glob("*/subject-*")}
