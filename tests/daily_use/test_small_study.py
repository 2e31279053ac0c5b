"""A study from its first command to its report, with keys pressed in the real window."""

import hashlib
import html
import signal

from motionlab import load_study
from tests.person import Person
from tests.psych_ds import assert_psych_ds
from tests.support import read_csv, wait_until


def test_enrol_run_interrupt_resume_exclude_replace_and_analyze(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    lab.do("init ../own")
    lab.move_to(lab.root.with_name("own"))
    lab.do("calibrate lab --width-cm 40 --distance-cm 55 --paced-hz 60")
    table = "observer;reference_deg;difference_deg\n001;45;8\n002;-45;4\n"
    (lab.study.configs / "orderings/pair.csv").write_text(table)
    timing = {"motion_s": 0.05, "gap_s": 0.05, "fixation_s": 0.05}
    lab.add_protocol("small", "same-different-demo", ordering="pair", timing=timing, feedback=None)

    def answer_until(done):
        wait_until(lambda: done() or person.do("key space 2 sleep 0.1"), "the answers")

    def run(observer):
        session = lab.start(f"run small --observer {observer} --yes --operator assistant")
        answer_until(lambda: session.poll() is not None)
        return lab.finish(session)

    def states():
        (status,) = lab.as_json("status")
        found = {each["observer"]: each["state"] for each in status["observers"]}
        return found, status["next"], status["balanced"]

    assert "Observer 001 is enrolled" in lab.do("enrol small --age 20 --sex f --acuity normal")
    session = lab.start("run small --observer 001 --yes")
    answer_until(lab.rows)
    session.send_signal(signal.SIGTERM)
    lab.finish(session, 143)
    assert states() == ({"001": "partly done", "002": "assigned"}, "001", True)
    assert "resumes after trial" in run("001")
    run("002")

    kept, reason = lab.snapshot(), "=1+1 <i>slept</i> ../x"
    lab.do(f"exclude small --observer 002 --reason '{reason}' --operator @me")
    assert states() == ({"001": "complete", "002": "excluded"}, None, False)
    assert "was excluded" in lab.refused("run small --observer 002 --yes")
    lab.do("enrol small --observer 003 --replaces 002 --age 25 --sex male")
    assert "4/4 main 1" in run("003")
    assert states() == ({"001": "complete", "002": "excluded", "003": "complete"}, None, True)
    assert kept.items() <= lab.snapshot().items()
    assert_psych_ds(lab.root)

    page, results = lab.report(), lab.study.results
    accuracy = read_csv(results / "small_real_accuracy.csv")
    assert [(row["observer"], row["difference_deg"], row["answered"]) for row in accuracy] == [
        ("001", "8", "4"),
        ("003", "4", "4"),
    ]
    (excluded,) = read_csv(results / "small_real_exclusions.csv")
    assert list(excluded.values())[1:5] == ["002", f"'{reason}", "003", "'@me"]
    assert "<i>" not in page
    for text in (
        reason,
        "2 observers took part. Their mean age was 22.5 years, from 20 to 25.",
        "1 female and 1 male. By acuity, they were 1 normal (1 not recorded).",
        "Excluded in addition: 1 observer.",
        "800 × 600 pixels, 40 cm wide and viewed from 55 cm, at 60 Hz without vertical sync",
        "two intervals of 50 ms",
        "Interruptions: 1.",
        hashlib.sha256(lab.csvs()[0].read_bytes()).hexdigest(),
    ):
        assert text in html.unescape(page)
    assert set(load_study(lab.root)["observer"]) == {"001", "003"}
    assert load_study(lab.root, include_excluded=True)["observer"].nunique() == 3
