"""`run` and `calibrate` in a real window, with emulated devices."""

import signal
import time

import pytest

from tests.devices.booth import quick_arrow
from tests.devices.serial_emulators import Wire
from tests.devices.vpixx_emulator import BLANKING, LEFT_BEHIND
from tests.person import Person
from tests.support import wait_until

RUN = "run quick --observer demo --rig booth --yes"


def test_a_session_on_the_viewpixx_that_is_unplugged_and_then_terminated(screen_lab, emulated):
    lab, person = screen_lab, Person(screen_lab)
    quick_arrow(lab, 9, position_s=0.25, feedback_s=0.2, blank_s=0.2)
    lab.add_rig("booth", extends="viewpixx", triggers={"device": "pixel-mode"})
    session = lab.start(RUN)
    person.reads_on_until("white")
    emulated.do("green")
    wait_until(lambda: len(lab.rows()) == 1, "the first row")
    person.waits_for("blank")
    person.waits_for("white")
    emulated.do("unplug")
    person.waits_for("page")
    emulated.do("plug")
    person.reads_on_until("white")
    time.sleep(0.3)
    emulated.do("red")
    wait_until(lambda: len(lab.rows()) == 2, "the second row")
    session.send_signal(signal.SIGHUP)
    lab.finish(session, 128 + signal.SIGHUP)

    rows, happened = lab.rows(), emulated.happened()
    assert [(row["response"], row["response_device"], row["repeated"]) for row in rows] == [
        ("forward", "responsepixx", "0"),
        ("backward", "responsepixx", "1"),
    ]
    for row, pressed_s in zip(rows, happened["presses_s"], strict=True):
        onset_s = max(at_s for at_s in happened["disk_onsets_s"] if at_s < pressed_s)
        onset_s += {"pixel_sync": BLANKING / 60, "video_sync": 0}[row["rt_clock"]]
        assert float(row["rt_s"]) == pytest.approx(pressed_s - onset_s, abs=0.0001)
    assert happened["registers"] == LEFT_BEHIND
    assert {level for _, level in happened["outputs"]} <= {0, 1, 8, 16, 24}
    assert [level for _, level in happened["outputs"]].count(1) >= 3

    found = lab.sidecar()["sittings"][0]["found"]
    assert found["devices"]["vpixx"] == {"model": "VIEWPixx", "firmware": 48, "sync": "pixel"}
    checked = {check["name"] for check in found["checks"] if check["passed"]}
    assert checked >= {"free disk", "refresh rate", "jitter", "VIEWPixx pixels", "buttons at rest"}


def test_the_viewpixx_is_left_clean_when_the_display_is_lost(screen_lab, emulated):
    lab, person = screen_lab, Person(screen_lab)
    quick_arrow(lab, 1, position_s=5)
    lab.add_rig("booth", extends="viewpixx", triggers={"device": "pixel-mode"})
    session = lab.start(RUN)
    person.reads_on_until("white")
    person.do("search --onlyvisible --name motionlab|PsychoPy windowkill")
    assert "The display was lost" in lab.finish(session, 1)
    assert emulated.happened()["registers"] == LEFT_BEHIND
    assert not lab.rows()


def test_a_fallback_must_be_accepted_and_is_logged(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    quick_arrow(lab, 1, position_s=0.25)
    lab.add_rig("booth", extends="viewpixx", pacing="software")
    message = lab.refused(RUN)
    assert "pypixxlib did not load" in message
    assert "add --allow-fallback" in message
    assert "keyboard and mouse" in lab.finish(lab.start_at_terminal(RUN, "\n"), code=1)
    assert lab.sidecar()["sittings"] == []

    session = lab.start(f"{RUN} --allow-fallback")
    person.reads_on_until("white")
    person.do("key Up")
    person.reads_to_the_end(session)
    assert [(r["response_device"], r["rt_clock"]) for r in lab.rows()] == [("keyboard", "computer")]
    report = lab.report()
    assert "ran without a device. The RESPONSEPixx cannot be read" in report
    assert "“sync to refresh” failed" in report


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"idle": 65520}, "set pressed_level: 1"), ({"dithering": True}, "Switch off dithering")],
)
def test_the_quick_check_refuses_what_would_spoil_the_data(screen_lab, emulated, options, cause):
    quick_arrow(screen_lab, 1)
    screen_lab.add_rig("booth", extends="viewpixx", triggers={"device": "pixel-mode"})
    emulated.set(**options)
    assert cause in screen_lab.refused(RUN)
    assert emulated.happened()["registers"] == LEFT_BEHIND


def test_calibrate_maps_a_responsepixx_and_finds_its_polarity(screen_lab, emulated):
    lab, person = screen_lab, Person(screen_lab)
    lab.add_rig("booth")
    emulated.set(idle=65520)
    calibration = lab.start_at_terminal(
        "calibrate booth --buttons responsepixx --triggers digital-out"
    )
    blue, yellow = (lambda name=name: emulated.do(name) for name in ("blue", "yellow"))
    person.presses_through(blue, blue, yellow, "space", blue, "space")
    assert "Devices: VIEWPixx, responsepixx buttons, digital-out triggers" in lab.finish(
        calibration
    )
    buttons = lab.library.rig().buttons
    assert buttons.answers == {"blue": ("green", "1"), "yellow": ("red",)}
    assert buttons.pressed_level == 1


def test_calibrate_asks_for_a_serial_box_and_maps_it(screen_lab, wire):
    lab, person, box = screen_lab, Person(screen_lab), wire(Wire)
    typed = f"40\n30\n55\nno\nSerial\n\n\n{box.path}\n"
    calibration = lab.start_at_terminal("calibrate lab --paced-hz 60", typed)
    person.presses_through(
        "space", lambda: box.send(b"a"), lambda: box.send(b"b"), "space", "space"
    )
    lab.finish(calibration)
    buttons = lab.library.rig().buttons
    assert (buttons.port, buttons.answers) == (str(box.path), {"97": ("green",), "98": ("red",)})
