import os
import subprocess
import tempfile
from contextlib import suppress

import pytest
from hypothesis import settings

from tests.support import Lab

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# PsychoPy writes to the home folder, and no test may take over the developer's own screen.
_HOME = tempfile.TemporaryDirectory()
os.environ["HOME"] = _HOME.name
os.environ.pop("DISPLAY", None)
# Each lab has a home of its own, but need not list the fonts and compile the shaders again.
os.environ["XDG_CACHE_HOME"] = f"{_HOME.name}/cache"


_NICENESS = {"real-time": 0, "waiting": 8, "computing": 16, "fitting": 16}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A process each for tests that keep time, wait on a window, fit models, and the rest."""
    for item in items:
        if item.path.parent.name == "devices" or item.path.name == "test_window_sessions.py":
            group = "real-time"
        elif "screen_lab" in item.fixturenames:
            group = "waiting"
        else:
            fits = item.path.parent.name in ("arrow_of_time", "same_different")
            group = "fitting" if fits else "computing"
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_runtest_setup(item):
    wanted = _NICENESS.get(item.nodeid.rpartition("@")[2], 0)
    os.nice(max(0, wanted - os.nice(0)))
    if wanted == max(_NICENESS.values()):
        with suppress(OSError):  # a sandbox may forbid it; unlike niceness, it gives way at once
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


@pytest.fixture
def lab(tmp_path):
    """A new study, on a computer without a screen."""
    return Lab(tmp_path / "study")


@pytest.fixture
def screen_lab(tmp_path):
    """A new study, on a computer with a virtual screen of its own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        lab = Lab(tmp_path / "study", display=f":{server.stdout.readline().decode().strip()}")
        yield lab
        for process in lab.processes:
            process.kill()
            process.communicate()
        server.terminate()
