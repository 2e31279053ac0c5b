"""What the experimenter is told between trials, and the observer at the end."""

from itertools import count
from types import SimpleNamespace

import pytest

from analysis.cache import Cache
from analysis.observers import model_observer
from experiments.schedule import Schedule
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from motionlab import live
from stimuli.answers import Answer


def watch(lab, capsys, answers, protocol="arrow-of-time", session=1):
    """The lines told after each row, and the pages read."""
    settings, told, pages = lab.library.rig("viewpixx"), [], []
    rig = VirtualRig(stated_screen(settings, ""), answers)
    rig.read = lambda page: pages.append(page.text)
    with lab.open(protocol, session=session) as sitting:
        view = live.LiveView(sitting, Schedule(lab.study, protocol))
        for row in sitting.run(rig, settings, "tester", view.closing_news):
            view.update(row)
            told += [(row, line) for line in capsys.readouterr().out.splitlines()]
    return told, pages


def model(lab, name):
    return model_observer(lab.library.protocol("arrow-of-time"), name, Cache()).seeded(1)


def test_the_screen_comes_with_the_last_easy_trial(lab, capsys, monkeypatch):
    # This observer takes 12 s a trial, although a whole series lasts 25.
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=count(step=12).__next__))
    told, _ = watch(lab, capsys, model(lab, "heuristic"))
    easy = [row for row in lab.rows() if row["phase"] == "main"][:120]
    share = sum(row["correct"] == "1" for row in easy) / 120
    assert [(str(row["trial"]), line) for row, line in told if "Screen" in line] == [
        (
            easy[-1]["trial"],
            f"Screen on bimodal: passed, with {share:.1%} correct where 67.5% is needed.",
        )
    ]
    assert not [line for _, line in told if "WARNING" in line]
    # 310 trials are left, training included.
    assert told[0][1].startswith("20/320 main 1: ")
    assert told[0][1].endswith("0 late frames; 62 min left")


def test_one_repeated_answer_is_warned_of_and_flagged(lab, capsys):
    told, _ = watch(lab, capsys, lambda clips: Answer("green", 1))
    first_row, first = next((row, line) for row, line in told if "WARNING" in line)
    assert (first_row["trial"], "last 15 answers were all forward" in first) == (25, True)
    assert any("is chance" in line for _, line in told)
    assert any("bimodal: flagged" in line for _, line in told)


@pytest.mark.parametrize(("name", "text"), [("exact", "bonus_earned"), (None, "bonus_missed")])
def test_the_last_session_ends_with_the_bonus_and_the_debriefing(lab, capsys, name, text):
    answers = model(lab, name) if name else lambda clips: Answer("green", 1)
    texts = lab.library.protocol("arrow-of-time").texts
    _, first_day = watch(lab, capsys, answers)
    assert not {texts.bonus_earned, texts.bonus_missed, *texts.debriefing} & set(first_day)
    _, pages = watch(lab, capsys, answers, session=2)
    assert pages[-3:] == [getattr(texts, text), texts.goodbye, *texts.debriefing]
