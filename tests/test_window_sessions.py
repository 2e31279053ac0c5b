"""Sessions in a real PsychoPy window, with key presses and clicks from xdotool."""

import time
from datetime import datetime

import numpy as np
import pytest

from tests.person import Person
from tests.support import read_csv, wait_until


def test_calibrate_run_and_analyze_the_arrow_of_time(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    typed = "wide\n40,0 cm\n30\n55\n" + "\n" * 4
    calibration = lab.start_at_terminal("calibrate lab --paced-hz 60", typed)
    wait_until(lambda: person.look()[0, 0, 0] == 160, "the page with the ruler")
    assert "'wide' is not a number" in person.reads_to_the_end(calibration)

    family = {"noise": "bimodal", "exponents": [0.1], "lengths": [8]}
    changes = {"families": [family], "training_trials": 1, "trials_per_block": 4}
    lab.add_protocol("short", "arrow-of-time-demo", ordering="arrow-of-time-frozen", **changes)
    session = lab.start_at_terminal("run short --observer 2 --operator tester", "y\n")
    person.reads_on_until("green", "red")
    person.do("key Up")  # training takes no answer
    person.reads_on_until("white")
    colours = []

    def sees_feedback():
        person.waits_for("green", "red")
        colours.append(person.sees())

    time.sleep(0.5)
    before_s = time.time()
    person.do("key --delay 0 Up")  # a tap that starts and ends within one refresh
    after_s = time.time()
    sees_feedback()
    person.do("key Down")  # too early for the next trial
    person.waits_for("white")
    person.do("key 1 space Left click 1")  # no answers here
    person.waits_for("bars")
    person.do("keydown Down")  # answers this trial, and is held through the whole of the next
    sees_feedback()
    person.waits_for("white")
    sees_feedback()
    person.waits_for("white")
    person.do("keyup Down sleep 0.5 key Up")  # a release is no press
    sees_feedback()
    assert "Finished" in person.reads_to_the_end(session)

    training, tap, held, timeout, last = rows = lab.rows()
    assert [(row["outcome"], row["response"], row["response_device"]) for row in rows] == [
        ("watched", "", ""),
        ("answered", "forward", "keyboard"),
        ("answered", "backward", "keyboard"),
        ("timeout", "", ""),
        ("answered", "forward", "keyboard"),
    ]
    pressed_s = datetime.fromisoformat(tap["started_at"]).timestamp() + float(tap["rt_s"])
    assert before_s - 0.005 < pressed_s < after_s + 0.005
    assert (held["positions_seen"], timeout["frames_planned"]) == ("8", str(8 * 15 + 72))
    assert (training["kind"], float(held["rt_s"]) > 2) == ("real", True)
    assert colours == [{"forward": "green", "backward": "red"}[r["direction"]] for r in rows[1:]]
    (sitting,) = lab.sidecar()["sittings"]
    assert sitting["screen"] == {
        "size_px": [800, 600],
        "width_cm": 40,
        "distance_cm": 55,
        "refresh_hz": 60,
    }
    assert (sitting["operator"], sitting["found"]["pacing"]) == ("tester", "software")

    lab.do("analyze")
    (result,) = read_csv(lab.study.results / "short_real_accuracy.csv")
    right = sum(row["response"] == row["direction"] for row in (tap, held, last))
    assert (result["answered"], result["correct"], result["timeouts"]) == ("3", str(right), "1")
    assert "paced by software" in (lab.study.results / "report.html").read_text()


def test_same_different_by_mouse_and_keys_and_its_beep(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    recording = lab.home / "sound.raw"
    device = f'type file; slave.pcm {{ type null }}; file "{recording}"; truncate false'
    (lab.home / "alsa.conf").write_text(f"pcm.default {{ {device} }}")
    lab.add_protocol("short", "same-different", blocks=1, trials_per_block=4)
    session = lab.start("run short --observer 1 --pilot --yes")

    person.reads_on_until("scale")
    boxes = {number: person.box(number) for number in range(1, 7)}
    person.do("click 1 sleep 0.1")  # the neutral place is on no box
    person.do(f"{boxes[1]} click 3 sleep 0.1 {boxes[2]} click --delay 0 1")
    person.waits_for("dots")
    person.do("key Escape")
    person.waits_for("page")
    person.do("key e")

    person.reads_on_until("dots")
    person.do(f"key 1 {boxes[1]} click 1")  # too early
    person.waits_for("scale")
    wait_until(lambda: person.pointer() == (400, 300), "the cursor to return")
    person.do(f"sleep 0.3 {boxes[6]} mousedown 1")
    person.waits_for("dots")
    person.waits_for("scale")
    person.do(f"sleep 0.1 {boxes[6]} sleep 0.2 mouseup 1 sleep 0.2 keydown 3")
    person.waits_for("dots")
    person.waits_for("scale")
    person.do("sleep 0.3 keyup 3 sleep 0.2 key --delay 0 4")
    person.waits_for("dots")
    person.waits_for("scale")
    person.do("sleep 0.1 key 84")  # the keypad's 5
    person.reads_to_the_end(session)

    rows = lab.rows()
    assert [(row["phase"], row["rating"], row["response_device"]) for row in rows] == [
        ("practice", "2", "mouse"),
        ("main", "6", "mouse"),
        ("main", "3", "keyboard"),
        ("main", "4", "keyboard"),
        ("main", "5", "keyboard"),
    ]
    right = [(int(row["rating"]) <= 3) == (row["first"] == row["second"]) for row in rows]
    assert [row["correct"] for row in rows] == [str(int(each)) for each in right]
    assert [row["feedback"] for row in rows] == ["beep" if each else "" for each in right]
    assert {row["frames_planned"] for row in rows} == {"72"}
    assert 0 < sum(right) < len(right)

    # ALSA's null device runs at 44.1 kHz and is unpaced, so silences have no meaningful length.
    samples = np.hstack([np.fromfile(path, np.float32) for path in lab.home.glob("sound.raw*")])
    sounding = np.flatnonzero(samples)
    beeps = np.split(samples[sounding], np.flatnonzero(np.diff(sounding) > 1) + 1)
    assert len(beeps) == 1 + sum(right)  # the first comes with the instructions
    for beep in beeps:
        assert len(beep) / 44_100 == pytest.approx(0.1, abs=0.001)
        assert np.abs(np.fft.rfft(beep, 44_100)).argmax() == 1000
        assert np.abs(beep).max() == pytest.approx(0.3, abs=0.001)


def test_a_rig_without_sound_shows_a_mark_and_logs_it(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    lab.add_protocol("short", "same-different-demo", feedback={"mark_s": 0.6})
    session = lab.start("run short --observer demo --autopilot DF2")
    person.waits_for("mark")
    assert "no sound" in lab.finish(session)
    assert {(row["correct"], row["feedback"]) for row in lab.rows()} <= {("1", "mark"), ("0", "")}
    assert {(row["kind"], row["response_device"]) for row in lab.rows()} == {("simulated", "model")}
    assert lab.sidecar()["sittings"][0]["found"]["sound_device"] is None


def test_escape_and_s_stop_the_session_and_it_resumes(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    line = "run same-different-demo --observer anyone --pilot --yes"
    session = lab.start(line)
    person.reads_on_until("scale")
    person.do("sleep 0.1 key 1")
    person.waits_for("dots")
    person.do("key Escape")
    person.waits_for("page")
    person.do("sleep 0.1 key s")
    assert "Run the same command to resume" in lab.finish(session)

    session = lab.start(f"{line} --max-trials 1")
    person.reads_on_until("scale")
    person.do("sleep 0.1 key 2")
    assert "resumes after trial 1" in lab.finish(session)
    assert [(row["trial"], row["rating"], row["repeated"]) for row in lab.rows()] == [
        ("1", "1", "0"),
        ("2", "2", "1"),
    ]
