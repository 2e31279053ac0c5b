"""Enrolling, excluding and replacing observers."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.enrolment import Enrolment, next_observer
from experiments.schedule import Schedule
from motionlab import load_study
from records.errors import UserError
from records.names import Kind
from tests.support import Lab

ARROW = "arrow-of-time"


def enrolment(lab):
    return Enrolment(Schedule(lab.study, ARROW))


def test_who_is_next_and_that_only_real_sessions_count(lab):
    lab.shorten_arrow_of_time()
    lab.sit(ARROW, "1")
    lab.sit(ARROW, "2", kind=Kind.PILOT)
    assert next_observer(enrolment(lab).standings()) == "2"
    lab.sit(ARROW, "3", count=5)
    lab.sit(ARROW, "4")
    lab.sit(ARROW, "4", session=2)
    lab.sit(ARROW, "5", count=1)
    lab.csvs()[-1].with_suffix(".json").write_text("{")
    status = lab.do("status")
    for line in (
        "next             3\n",
        "complete (1)     4\n",
        "partly done (2)  1 (session 2 to come), 3 (session 1 broken off)\n",
        "damaged (1)      5 (",
        "bimodal first: 5 planned, 5 now, 1 partly done, 1 complete",
    ):
        assert line in status


def test_a_replacement_gets_the_days_of_the_one_replaced(lab):
    enrolment(lab).exclude("2", "failed the screen", "tester", undo=False)
    assert "4 now, 0 partly done, 0 complete; enrol a replacement" in lab.do("status")
    assert "on row 2" in lab.do(f"enrol {ARROW} --observer 11")
    for day, summary in enumerate(("smoothed_uniform, then bimodal", "super_gaussian, then"), 1):
        with lab.open(ARROW, "11", session=day) as session:
            assert session.plan.summary.startswith(summary)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("enrol --observer 011", "differs from '11'"),
        ("enrol --observer 12 --replaces 3", "3 is not excluded"),
        ("enrol --observer 12 --replaces 2", "has been replaced: 11"),
        ("enrol --observer 4 --replaces 2", "The id 4 is taken"),
        ("enrol --age 1990", "in years"),
        ("exclude --observer 12 --reason x", "12 is not in"),
        ("exclude --observer 3 --reason ' '", "The reason is empty"),
        ("exclude --observer 2 --reason x --undo", "has been replaced: 11"),
    ],
)
def test_a_slip_changes_nothing(lab, line, message):
    enrolment(lab).exclude("2", "failed the screen", "tester", undo=False)
    enrolment(lab).enrol("11", "2", "tester")
    before = lab.study.roster_path(ARROW).read_bytes()
    assert message in lab.refused(f"{line} {ARROW}")
    assert lab.study.roster_path(ARROW).read_bytes() == before


def test_two_stations_never_give_away_the_same_row(lab):
    for process in [lab.start(f"enrol {ARROW} --observer new{n}") for n in range(4)]:
        lab.finish(process)
    rows = [each.row for each in enrolment(lab).standings() if each.observer.startswith("new")]
    assert rows == ["1", "2", "3", "4"]


IDS = st.sampled_from(["1", "2", "3", "a", "b", "c", "d"])


@given(st.lists(st.tuples(st.sampled_from(["add", "replace", "exclude", "undo"]), IDS, IDS)))
def test_the_log_only_grows_and_a_row_has_one_active_holder(tmp_path_factory, steps):
    lab = Lab(tmp_path_factory.mktemp("roster") / "study")
    (lab.study.configs / f"orderings/{ARROW}.csv").write_text(
        "observer,day1_part1\n1,bimodal\n2,bimodal\n3,super_gaussian"
    )
    roll, path, before = enrolment(lab), lab.study.roster_path(ARROW), b""
    for action, one, other in steps:
        with suppress(UserError):
            if action in ("add", "replace"):
                roll.enrol(one, other if action == "replace" else None, "tester")
            else:
                roll.exclude(one, "a reason", "tester", undo=action == "undo")
            assert path.read_bytes().startswith(before)
            before = path.read_bytes()
        extra = {who for who, entry in roll.schedule.roster.enrolled.items() if entry.extra}
        active = [s for s in roll.standings() if s.state != "excluded" and s.observer not in extra]
        assert set(Counter(each.row for each in active).values()) <= {1}
    assert enrolment(lab).standings() == roll.standings()


def test_leading_zeros_that_a_spreadsheet_dropped(lab):
    lab.edit(f"orderings/{ARROW}.csv", "\n1,", "\n001,")
    lab.sit(ARROW, "001", count=3)
    lab.csv.write_text(lab.csv.read_text().replace("\n001,", "\n1,"))
    assert load_study(lab.root)["observer"].tolist() == ["001"] * 3
    lab.edit(f"orderings/{ARROW}.csv", "\n001,", "\n1,")
    cause = "lists '1', but the data have '001'. A spreadsheet"
    assert cause in lab.refused(f"run {ARROW} --observer 001")
    assert cause in enrolment(lab).standings()[0].note
