"""`check` names each fault that can be staged."""

import random
import re
import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest
from PIL import Image

from hardware.exercises import loopback_findings
from hardware.findings import computer_findings
from hardware.peripherals import Peripherals
from hardware.refresh import measure_refresh
from hardware.suitability import refresh_findings
from tests.devices.serial_emulators import Echo, Wire
from tests.devices.vpixx_emulator import LEFT_BEHIND
from tests.person import Person
from tests.stage import Stage

CHECK = "check --rig booth --protocol brief"


@pytest.fixture
def lab_to_check(screen_lab):
    screen_lab.add_protocol("brief", "same-different", timing={"motion_s": 0.1})
    return screen_lab


def lines_of(output, verdict):
    return dict(re.findall(rf"^{verdict} +(\S.*?\S)  +(.*)$", output, re.MULTILINE))


def failures(output):
    """Late frames aside, which a busy computer has by itself."""
    return {name: text for name, text in lines_of(output, "FAIL").items() if "late" not in name}


def test_a_good_rig_passes_with_someone_to_press_and_listen(lab_to_check, emulated):
    lab = lab_to_check
    (lab.home / "alsa.conf").write_text("pcm.default { type null }")
    lab.add_protocol("short", "arrow-of-time", timing={"position_s": 0.05})
    lab.add_rig("booth", extends="viewpixx", triggers={"device": "digital-out"})
    checking = lab.start_at_terminal(f"{CHECK} --protocol short", "\ny\n")
    Person(lab).presses_through(*(lambda b=b: emulated.do(b) for b in ("green", "red", "white")))
    output, _ = checking.communicate(timeout=60)

    assert not failures(output)
    assert checking.returncode == bool(lines_of(output, "FAIL"))
    assert lines_of(output, "pass").keys() >= {
        *("screen and resolution", "VIEWPixx scaling", "sync to refresh", "refresh rate", "jitter"),
        *("stimulus fit, brief", "stimulus fit, short", "keyboard backend", "Wayland"),
        *("button green", "button red", "button white", "trigger loopback", "sound device"),
        *("free disk", "calibration age", "VIEWPixx refresh", "VIEWPixx pixels"),
    }
    assert re.search("pass +beep", output)
    assert re.search(r"late frames, short +\d+ of 63", output)
    assert Image.open(lab.study.results / "check_booth_frame_intervals.png").width > 500
    assert emulated.happened()["registers"] == LEFT_BEHIND


def test_faults_of_the_screen_and_computer(lab_to_check):
    lab = lab_to_check
    lab.env["XDG_SESSION_TYPE"] = "wayland"
    (lab.home / "psychtoolbox.py").write_text("raise ImportError('no libjack')")
    lab.env["PYTHONPATH"] = str(lab.home)
    lab.add_rig(
        "booth",
        extends="viewpixx",
        size_px=[1920, 1200],
        distance_cm=200,
        calibrated_at="2020-01-31",
    )
    found = failures(lab.refused(CHECK))
    for name, cause in {
        "Wayland": "choose an X11",
        "calibration age": "calibrate booth",
        "stimulus fit, brief": "viewing distance of 107 cm",
        "vpixx": "pypixxlib did not load",
        "buttons": "without the VIEWPixx",
        "screen and resolution": "shows 800×600 px",
        "sync to refresh": "Switch on vertical sync",
        "keyboard backend": "install libportaudio2",
        "sound device": "Choose a default output",
    }.items():
        assert cause in found.pop(name)
    assert not found
    lab.add_rig("booth", screen=1)
    assert "Screen 1 is absent" in failures(lab.refused(CHECK))["screen"]


def test_faults_of_the_viewpixx_its_buttons_and_the_beep(lab_to_check, emulated):
    lab = lab_to_check
    (lab.home / "alsa.conf").write_text("pcm.default { type null }")
    lab.add_rig("booth", extends="viewpixx", refresh_hz=100, triggers={"device": "digital-out"})
    emulated.set(
        size_px=[1920, 1200], signal_px=[1600, 1200], gamma=1.2, dead_outputs=4, stall_every=20
    )
    checking = lab.start_at_terminal(CHECK, "\nn\n")
    Person(lab).presses_through(lambda: emulated.do("blue"), "space", lambda: emulated.do("white"))
    output = lab.finish(checking, code=1)
    found = failures(output)
    for name, cause in {
        "trigger loopback": "Sent [1, 2, 4, 8, 16], and read [1, 2, 0, 8, 16]",
        "scaling": "is sent 1600×1200",
        "refresh rate": "runs at 60.00 Hz",
        "VIEWPixx refresh": "runs at 59.99 Hz",
        "VIEWPixx scaling": "is sent 1920×1200",
        "VIEWPixx pixels": "Remove any gamma table",
        "button green": "Heard as blue",
        "button red": "Not heard",
    }.items():
        assert cause in found.pop(name)
    assert not found.keys() - {"beep"}
    assert re.search("FAIL +beep +Not heard", output)
    assert "Close other programs" in lines_of(output, "FAIL")["late frames, brief"]
    assert "by video sync" in output


def test_a_viewpixx_that_is_unplugged_or_gets_the_wrong_timing(lab_to_check, emulated):
    lab = lab_to_check
    lab.add_rig("booth", extends="viewpixx", sound=False)
    emulated.set(plugged=False)
    assert "Check its power and USB cable" in failures(lab.refused(CHECK))["vpixx"]
    emulated.set(lockable=False, dithering=True, idle=65520)
    found = failures(lab.refused(CHECK))
    assert "drive its panel directly" in found["VIEWPixx scaling"]
    assert "Switch off dithering" in found["VIEWPixx pixels"]
    assert "Down: red, green" in found["buttons at rest"]


@pytest.mark.parametrize(("lag_s", "passes"), [(0.001, True), (0.005, False)])
def test_jitter(lab, lag_s, passes):
    chance = random.Random(3)
    stage = Stage(60, lag_s=lambda: 0.0001 + lag_s * (chance.random() < 0.15))
    sync, rate, jitter = refresh_findings(lab.add_rig("booth"), measure_refresh(stage))
    assert (sync.passed, rate.passed, jitter.name, jitter.passed) == (True, True, "jitter", passes)


def test_a_full_disk(lab, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=30 * 2**20))
    failed = [each for each in computer_findings(lab.add_rig("booth"), lab.root) if not each.passed]
    assert ("free disk", "30 MB. Free 200 MB.") in [(each.name, each.detail) for each in failed]


@pytest.mark.parametrize(
    ("kind", "echo", "flipped_bits", "passed"),
    [
        (Echo, True, 0, True),
        (Echo, False, 64, False),
        (Wire, True, 0, False),
        (Wire, False, 0, None),
    ],
)
def test_serial_trigger_loopback(lab, wire, kind, echo, flipped_bits, passed):
    port = wire(kind)
    port.flipped_bits = flipped_bits
    triggers = {"device": "serial", "port": str(port.path), "echo": echo}
    triggers["codes"] = {"second_stimulus": 0, "scale": 0, "feedback": 0}
    with closing(Peripherals(lab.add_rig("booth", triggers=triggers))) as peripherals:
        (finding,) = loopback_findings(peripherals.open)
    assert finding.passed is passed
    assert [code for code, _ in port.received if code] == [1, 8]
