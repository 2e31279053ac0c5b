"""Whole sessions with a scripted person, on a simulated clock."""

from contextlib import suppress

import pytest

from experiments.pauses import Stopped
from hardware.rig import CONTINUE, END_PRACTICE, MENU, STOP
from stimuli.clips import Page
from tests.stage import Stage


def attend(lab, protocol, script, observer="1"):
    """Each trial and menu takes the next presses of the script; other pages get a space."""
    script, pages = iter(script), []

    def react(stage, clip):
        if isinstance(clip, Page):
            pages.append(clip.text)
            if not clip.text.startswith("Paused"):
                stage.press(CONTINUE, 0.01)
                return
        for index, name in enumerate(next(script)):
            stage.press(name, 0.205 + 0.2 * index)

    stage = Stage(react=react)
    with lab.open(protocol, observer) as session, suppress(Stopped):
        for row in session.run(stage.rig, lab.library.rig("viewpixx"), "tester"):
            assert lab.rows()[-1]["trial"] == str(row["trial"])
    assert next(script, None) is None
    return pages, stage


def column(lab, *names):
    return [",".join(row[name] for name in names) for row in lab.rows()]


@pytest.fixture
def short(lab):
    lab.add_protocol("short", "same-different", blocks=2, trials_per_block=2)
    return lab


def test_the_experimenter_ends_each_practice_stage(short):
    end = [[MENU], [END_PRACTICE]]
    pages, stage = attend(short, "short", [["1"], ["6"], *end, ["3"], *end, *[["4"]] * 4], "30")
    assert column(short, "trial", "phase", "block", "difference_deg", "repeated") == [
        "1,practice,1,12.0,0",
        "2,practice,1,12.0,0",
        "3,practice,2,8.0,0",
        "4,main,1,8.0,0",
        "5,main,1,8.0,0",
        "6,main,2,8.0,0",
        "7,main,2,8.0,0",
    ]
    assert sum("Take a break" in page for page in pages) == 1
    # One beep shows what it sounds like; the others follow right answers.
    assert len(stage.beeps) == 1 + column(short, "correct").count("1")
    assert short.sidecar()["finished_at"]


def test_escape_repeats_the_trial_and_a_stop_can_be_resumed(short):
    script = [[MENU], [END_PRACTICE], [MENU], [MENU, END_PRACTICE], [CONTINUE], ["1"], ["2"]]
    pages, _ = attend(short, "short", [*script, [MENU], [STOP]])
    assert ["E: end" in page for page in pages if "Paused" in page] == [True, False, False, False]
    assert short.sidecar()["interruptions"] == [
        {"after_trial": 2, "reason": "stopped from the menu"}
    ]
    pages, _ = attend(short, "short", [["3"], ["4"]])
    assert not any("Practice" in page for page in pages)
    assert column(short, "phase", "rating", "repeated") == [
        "main,1,1",
        "main,2,0",
        "main,3,1",
        "main,4,0",
    ]


def test_an_answer_survives_escape_during_feedback_and_timeouts_are_no_answers(lab):
    lab.add_protocol("short", "arrow-of-time-demo", training_trials=1, trials_per_block=3)
    pages, _ = attend(lab, "short", [["green", MENU], [CONTINUE], [], ["red"]])
    assert column(lab, "outcome", "response", "rt_s", "repeated") == [
        "watched,,,0",
        "answered,forward,0.205,0",
        "timeout,,,0",
        "answered,backward,0.205,0",
    ]
    rows = lab.rows()
    right = [row["response"] == row["direction"] for row in rows[1::2]]
    assert column(lab, "correct") == ["", str(int(right[0])), "", str(int(right[1]))]
    (summary,) = (page for page in pages if "Block 1 of 1" in page)
    assert f"Correct: {50 * sum(right)}%\nAverage time to answer: 0.2 s" in summary


def test_the_binary_control_has_two_answers_and_no_feedback(lab):
    lab.add_protocol("short", "same-different-binary", blocks=1, trials_per_block=8, practice=[])
    pages, stage = attend(lab, "short", [["6", "1"], ["2"]] * 4)
    assert column(lab, "response", "rating", "feedback") == ["same,,", "different,,"] * 4
    assert not stage.beeps
    assert "absolutely certain" in pages[0]
