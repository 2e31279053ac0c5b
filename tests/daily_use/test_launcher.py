"""The assistants' dialog, driven with real keys."""

import subprocess

from tests.person import Person
from tests.support import wait_until


def test_three_slips_are_caught_and_the_session_runs(screen_lab):
    lab, person, shown = screen_lab, Person(screen_lab), set()
    table = "observer,day1_part1,day2_part1\n001,bimodal,bimodal\n002,bimodal,bimodal"
    (lab.study.configs / "orderings/days.csv").write_text(table)
    lab.add_protocol("days", "arrow-of-time-demo", ordering="days", timing={"position_s": 0.05})
    lab.library.save_default_rig(lab.add_rig("lab", pacing="software"))
    lab.sit("days", "001")

    def in_dialog(title, keys):
        def find():
            search = ["xdotool", "search", "--onlyvisible", "--name", f"motionlab: {title}"]
            found = subprocess.run(search, env=lab.env, capture_output=True, text=True)
            return set(found.stdout.split()) - shown

        wait_until(find, title)
        shown.add(window := find().pop())
        person.do(f"windowfocus --sync {window} sleep 0.2 key --delay 40 {keys} Return")

    launcher = lab.start("launch")
    in_dialog("which study", "")
    in_dialog("who", "1")
    in_dialog("who", "0 0 1 Tab Down")  # session 1
    in_dialog("who", "0 0 2 Tab Down")  # session 2
    in_dialog("who", "Tab Home Tab Tab a b")
    in_dialog("confirm", "")
    person.waits_for("page")
    wait_until(
        lambda: launcher.poll() is not None or person.do("key space Up sleep 0.1"), "the end"
    )

    output = lab.finish(launcher)
    for slip in ("'1' differs from '001'", "session 1 (real) is finished", "2 cannot come before"):
        assert slip in output
    assert [(row["observer"], row["session"], row["response"]) for row in lab.rows()[-2:]] == [
        ("002", "1", "forward")
    ] * 2
    assert '"operator": "ab"' in lab.csvs()[-1].with_suffix(".json").read_text()


def test_a_signal_closes_the_dialog(screen_lab):
    launcher = screen_lab.start("launch")
    wait_until(lambda: Person(screen_lab).look().any(), "the dialog")
    launcher.terminate()
    screen_lab.finish(launcher, 143)


def test_without_a_display(lab):
    assert "Use motionlab run" in lab.refused("launch")
