"""However a session is broken off, it ends with the trials of an unbroken one."""

import errno
import os
import random
import resource
import shutil
import signal
import time
from itertools import islice

import pytest

from analysis.cache import Cache
from analysis.observers import model_observer
from experiments.schedule import Schedule
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from records.errors import UserError
from records.names import Kind
from tests.support import Lab, trials, wait_until


def unbroken(lab, line):
    twin = Lab(lab.root.with_name("unbroken"), lab.display)
    shutil.copytree(lab.study.configs, twin.study.configs, dirs_exist_ok=True)
    twin.do(line)
    return trials(twin)


def sit(lab, count=None, protocol="same-different-demo", observer=None):
    return lab.sit(protocol, "demo", count, answers=observer)


@pytest.mark.parametrize("line", ["same-different --observers 30", "arrow-of-time"])
def test_simulations_killed_at_random_moments(lab, line):
    """Unlike `run`, `simulate` does not sync each row."""

    def size():
        return sum(path.stat().st_size for path in lab.csvs())

    line, chance, kills = f"simulate {line}", random.Random(line), 0
    for _ in range(12):
        before = size()
        saved = {path: path.read_bytes().rpartition(b"\n")[0] for path in lab.csvs()}
        process = lab.start_quickly(line)
        wait_until(lambda: size() > before or process.returncode is not None, "a row")  # noqa: B023
        time.sleep(chance.uniform(0, 0.04))
        process.kill()
        process.communicate()
        kills += process.returncode == -signal.SIGKILL
        assert all(path.read_bytes().startswith(lines) for path, lines in saved.items())
    lab.do(line)
    assert kills > 3
    assert trials(lab) == unbroken(lab, line)


def test_a_window_session_ended_by_every_signal(screen_lab):
    lab, chance = screen_lab, random.Random(1)
    stages = [{"group_deg": deg, "difference_deg": 12, "simulated_trials": 2} for deg in (4, 8)]
    timing = {"motion_s": 0.05, "gap_s": 0.05, "fixation_s": 0.05}
    changes = {
        "blocks": 2,
        "trials_per_block": 3,
        "practice": stages,
        "timing": timing,
        "feedback": None,
    }
    lab.add_protocol("quick", "same-different", **changes)
    line, resumed_at = "run quick --observer 1 --autopilot DF2", []
    for number, code in (
        (signal.SIGINT, 130),
        (signal.SIGKILL, -9),
        (signal.SIGTERM, 143),
    ):
        before = len(lab.rows())
        process = lab.start(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_until(lambda: len(lab.rows()) > before, "a row")  # noqa: B023
        if not before:
            process.send_signal(signal.SIGSTOP)  # or on a slow computer it would finish meanwhile
            assert "already running in another process" in lab.refused(line)
            process.send_signal(signal.SIGCONT)
        time.sleep(chance.uniform(0, 0.5))
        process.send_signal(number)
        lab.finish(process, code)
        resumed_at.append(len(lab.rows()) + 1)
    lab.do(line)

    assert trials(lab) == unbroken(lab, line)
    assert [int(row["trial"]) for row in lab.rows() if row["repeated"] == "1"] == resumed_at
    breaks = lab.sidecar()["interruptions"]
    assert [each["after_trial"] + 1 for each in breaks] == resumed_at
    assert [each["reason"] for each in breaks[::2]] == ["Ctrl-C", "SIGTERM"]
    assert "killed" in breaks[1]["reason"]

    finished = lab.snapshot()
    for again in (line, f"{line} --session 1"):
        assert "never overwritten" in lab.refused(again)
    assert lab.snapshot() == finished


def test_a_disk_that_fills_in_the_middle_of_a_row(lab):
    line = "simulate same-different --observers 1"

    def limit(size_bytes):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, size_bytes))

    assert "free space" in lab.refused(line, preexec_fn=limit(1000))
    message = lab.refused(line, preexec_fn=limit(105_003))
    assert f"Trial {len(lab.rows()) + 1} could not be saved" in message
    assert not lab.csv.read_bytes().endswith(b"\n")
    lab.do(line)
    assert trials(lab) == unbroken(lab, line)


def test_a_last_line_torn_at_any_byte_is_set_aside_and_run_again(lab):
    sit(lab, 3, "arrow-of-time-demo")
    files = lab.snapshot()
    content = files[lab.csv]
    sit(lab, None, "arrow-of-time-demo")
    expected, start = trials(lab), content.rindex(b"\n", 0, -1) + 1
    for cut in range(start + 1, len(content)):
        for path in lab.snapshot():
            path.unlink()
        for path, saved in files.items():
            path.write_bytes(saved[:cut] if path.suffix == ".csv" else saved)
        sit(lab, None, "arrow-of-time-demo")
        assert trials(lab) == expected
        aside = [path.read_bytes() for path in lab.csv.parent.glob("*.torn1.txt")]
        assert aside == ([] if cut == len(content) - 1 else [content[start:cut]])


def test_an_exception_is_logged_and_the_session_resumes(lab):
    sit(lab, 2)
    with pytest.raises(ZeroDivisionError):
        sit(lab, observer=lambda clips: 1 / 0)
    assert [row["trial"] for row in sit(lab)] == [3, 4]
    assert [each["reason"] for each in lab.sidecar()["interruptions"]] == [
        "stopped between trials",
        "division by zero",
    ]


def test_a_begun_session_keeps_its_protocol_and_an_unbegun_one_takes_todays(lab):
    with lab.open("same-different-demo", "demo"):
        pass
    lab.edit("protocols/same-different.yaml", "motion_s: 0.5", "motion_s: 0.4")
    sit(lab, 1)
    lab.edit("protocols/same-different.yaml", "motion_s: 0.4", "motion_s: 0.3")
    lab.edit("orderings/same-different-demo.csv", "45,16", "45,20")
    sit(lab)
    assert {(row["frames_planned"], row["difference_deg"]) for row in lab.rows()} == {
        ("100", "16.0")
    }


@pytest.mark.parametrize(
    ("suffix", "change", "message"),
    [
        ("data.csv", lambda text: text.replace(b",", b";"), "different header or separator"),
        (
            "data.csv",
            lambda text: text.replace(b",end\n", b"\n").replace(b"\n", b",end\n", 1),
            "row 2, is cut short",
        ),
        ("data.csv", lambda text: text.rsplit(b"\n", 2)[0], "holds 2 trials, but 3 were saved"),
        ("data.csv", lambda text: text + text.splitlines(True)[1], "1 stands where 4 belongs"),
        ("data.csv", lambda text: text.replace(b",0.4,", b",,"), "row 2, column rt_s: it must be"),
        ("data.csv", lambda text: text.replace(b",1,0.4,", b",-1,0.4,"), "'-1' is neither 1 nor 0"),
        ("data.json", lambda text: text[:100], "damaged"),
        (
            "data.json",
            lambda text: text.replace(b'version": 2', b'version": 99'),
            "newer motionlab",
        ),
        ("plan.json", lambda text: text[:100], "plan.json is damaged"),
    ],
)
def test_damaged_files_are_refused_and_left_as_they_are(lab, suffix, change, message):
    sit(lab, 3)
    (path,) = lab.csv.parent.glob(f"*{suffix}")
    path.write_bytes(change(path.read_bytes()))
    damaged = lab.snapshot()
    with pytest.raises(UserError, match=message):
        sit(lab)
    assert lab.snapshot() == damaged


def test_each_row_is_synced_before_it_is_yielded_and_a_failure_stops_the_session(lab, monkeypatch):
    schedule, settings = Schedule(lab.study, "same-different"), lab.library.rig("crt")
    rig = VirtualRig(
        stated_screen(settings, ""),
        model_observer(lab.library.protocol("same-different"), None, Cache()).seeded(1),
    )
    (name,), synced = schedule.sessions("1", Kind.SIMULATED), []

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with schedule.open(name, "DF2") as session:
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor)))
        rows = session.run(rig, settings, "tester")
        for _ in islice(rows, 3):
            assert synced[-1] == lab.csv.stat()
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(UserError, match=r"Trial 4 could not be saved.*No space left"):
            next(rows)
