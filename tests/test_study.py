"""Simulating, loading and analysing a study."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from analysis.cache import Cache
from analysis.observers import model_observer
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from motionlab import UserError, load_study
from records.names import Kind
from tests.psych_ds import assert_psych_ds
from tests.support import Lab, read_csv


def relabel(lab, observer, kind):
    """Make a simulated observer's files pass for another kind."""
    for path in (lab.study.data / f"subject-{observer}").glob("subject-*"):
        renamed = path.rename(path.with_name(path.name.replace("simulated", kind)))
        renamed.write_bytes(renamed.read_bytes().replace(b"simulated,", f"{kind},".encode()))
        renamed.write_bytes(renamed.read_bytes().replace(b'"simulated"', f'"{kind}"'.encode()))


def test_files_columns_and_dataset_description(lab):
    lab.do("simulate arrow-of-time --observers 2")
    lab.do("simulate same-different --observers 2")
    assert lab.csvs()[0].relative_to(lab.root) == Path(
        "data/subject-1/subject-1_task-arrowoftime_session-1_condition-simulated_data.csv"
    )
    frames = [pd.read_csv(path) for path in lab.csvs()]
    assert [len(frame) for frame in frames] == [340, 340, 781] * 2
    assert {frame.columns[-1] for frame in frames} == {"end"}
    assert_psych_ds(lab.root)

    (planned,) = lab.csvs()[0].parent.glob("*arrowoftime_session-1*plan.json")
    series = [
        t["series_px"] for b in json.loads(planned.read_bytes())["blocks"] for t in b["trials"]
    ]
    assert frames[0]["series_px"].map(json.loads).tolist() == series
    assert load_study(lab.root, protocol="arrow-of-time")["series_px"][:340].tolist() == series


def test_analysis_counts_answered_main_trials_and_ignores_todays_configs(lab):
    lab.shorten_arrow_of_time()
    lab.do("simulate arrow-of-time --observers 2")
    lab.do("simulate same-different --observers 2")
    shutil.rmtree(lab.study.configs)
    lab.do("analyze")
    for protocol, keys in (
        ("arrow-of-time", ("observer", "noise", "exponent")),
        ("same-different", ("observer",)),
    ):
        main = [r for r in lab.rows() if (r["protocol"], r["phase"]) == (protocol, "main")]

        def key(row, keys=keys):
            return tuple(row[name].removesuffix(".0") for name in keys)

        table = read_csv(lab.study.results / f"{protocol}_simulated_accuracy.csv")
        assert {key(row): int(row["answered"]) for row in table} == Counter(map(key, main))
        right = Counter(key(row) for row in main if row["correct"] == "1")
        assert {key(row): int(row["correct"]) for row in table} == right
        pdf = lab.study.results / f"{protocol}_simulated_accuracy.pdf"
        assert pdf.read_bytes().startswith(b"%PDF")
    page = (lab.study.results / "report.html").read_text(encoding="utf-8")
    assert "These are simulated data" in page
    assert page.count("data:image/svg+xml") == len(list(lab.study.results.glob("*.pdf")))


def test_kinds_are_never_pooled(lab):
    lab.do("simulate same-different-binary --observers 3")
    relabel(lab, 1, "pilot")
    assert "--kind pilot or --kind simulated" in lab.refused("analyze")
    assert set(load_study(lab.root, kind="simulated")["observer"]) == {"2", "3"}
    relabel(lab, 2, "real")
    assert set(load_study(lab.root)["observer"]) == {"2"}


def test_a_damaged_session_is_named_and_the_rest_is_reported(lab):
    lab.do("simulate same-different --observers 3")
    _, damaged, resaved = lab.csvs()
    damaged.write_bytes(damaged.read_bytes().replace(b",practice,", b",<b>,", 1))
    before = pd.read_csv(resaved, dtype={"correct": float})
    before.to_csv(resaved, sep=";", decimal=",", index=False, encoding="utf-8-sig")
    assert f"{damaged.name}, row 2, column phase: '<b>'" in lab.refused("analyze")
    assert "<b>" not in (lab.study.results / "report.html").read_text(encoding="utf-8")
    table = read_csv(lab.study.results / "same-different_simulated_accuracy.csv")
    assert [row["observer"] for row in table] == ["1", "3"]
    assert int(table[1]["correct"]) == before.query("phase == 'main'")["correct"].sum()
    with pytest.raises(UserError, match="column phase"):
        load_study(lab.root)


def test_simulate_repeats_itself_by_seed_and_overwrites_nothing(lab, tmp_path):
    line = "simulate same-different-binary --observers 1"
    lab.do(line)
    first = lab.snapshot()
    assert "1 were there already" in lab.do(line)
    assert "never overwritten" in lab.refused(f"{line} --seed 5")
    assert lab.snapshot() == first
    lab.do(f"{line} --study ../same")
    lab.do(f"{line} --study ../other --seed 5")
    ours, same, other = (
        load_study(tmp_path / name)[["dot_seed", "response"]] for name in ("study", "same", "other")
    )
    assert ours.equals(same)
    assert not ours.equals(other)


def test_sessions_stored_in_format_1_open_whole_and_resume(tmp_path):
    """The files in tests/format_1 are simulated, and must never be regenerated."""
    lab = Lab(tmp_path / "study")
    shutil.copytree(Path(__file__).with_name("format_1"), lab.study.data, dirs_exist_ok=True)
    stored, loaded = lab.rows(), load_study(lab.root)
    assert len(stored) == len(loaded) == 6
    assert loaded["started_at"].tolist() == [row["started_at"] for row in stored]
    assert loaded["series_px"][2] == json.loads(stored[2]["series_px"])
    for protocol in ("arrow-of-time-demo", "same-different-demo"):
        model = "DF2" if protocol.startswith("same") else "heuristic"
        with lab.open(protocol, "demo", Kind.SIMULATED, model=model) as session:
            settings = lab.library.rig("crt")
            answers = model_observer(session.experiment.protocol, model, Cache()).seeded(1)
            list(session.run(VirtualRig(stated_screen(settings, ""), answers), settings, "tester"))
    assert [row for row in lab.rows() if row["trial"] != "4"] == stored
    assert [row.keys() for row in lab.rows() if row["trial"] == "4"] == [
        stored[0].keys(),
        stored[-1].keys(),
    ]

    # Beside a session of today's format, they lack only the later columns.
    lab.edit("orderings/arrow-of-time-demo.csv", "demo", "later")
    lab.do("simulate arrow-of-time-demo")
    both = load_study(lab.root, protocol="arrow-of-time-demo")
    assert (len(both), both["rt_clock"].count()) == (8, 0)
    assert "Luminance is nominal." in lab.report()


@pytest.mark.parametrize(("trials", "timeouts"), [(1, 0), (4, 2)])
def test_a_report_before_any_main_trial_is_answered(lab, trials, timeouts):
    lab.sit("arrow-of-time-demo", "demo", trials, answers=lambda clips: None)
    assert "Warning" not in lab.do("analyze")
    page = (lab.study.results / "report.html").read_text(encoding="utf-8")
    assert "Answered main trials: 0." in page
    assert f"left out of accuracy: {timeouts}." in page
