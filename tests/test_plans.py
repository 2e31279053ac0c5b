"""The shipped protocols plan what the papers describe."""

import json
import re
from collections import Counter

import numpy as np
import pytest

from analysis.arrow_of_time.heuristic import heuristic_scores
from configs.library import Library
from experiments.catalogue import experiment_of
from records.errors import UserError
from records.names import Kind

SU, BI, GA, UN = "super_gaussian", "bimodal", "gaussian", "smoothed_uniform"
TABLE_1 = {
    SU: [6, 4, 2, 1.8, 1.6, 1.41, 1.3],
    BI: [0.1, 0.3, 0.5, 0.6, 0.7, 0.76, 0.8],
    GA: [1],
    UN: [None],
}
TABLE_2 = {
    (BI, GA, SU, UN): ["1", "9"],
    (UN, BI, SU, GA): ["2"],
    (SU, GA, BI, UN): ["3", "5", "8", "10"],
    (BI, UN, SU, GA): ["4", "7"],
    (UN, SU, BI, GA): ["6"],
}


def planners(protocol, library=None):
    library = library or Library()
    return experiment_of(library.protocol(protocol)).read_ordering(library)


def outline(plan):
    return [
        (block.phase, len(block.trials), *{(t.noise, t.exponent, t.length) for t in block.trials})
        for block in plan.blocks
    ]


def main_trials(plan):
    return [trial for block in plan.blocks if block.phase == "main" for trial in block.trials]


def test_arrow_of_time_follows_tables_1_and_2():
    table = planners("arrow-of-time")
    assert list(table) == [str(number) for number in range(1, 11)]
    for order, observers in TABLE_2.items():
        for observer in observers:
            for families, plan_day in zip((order[:2], order[2:]), table[observer], strict=True):
                expected = []
                for noise in families:
                    expected.append(("training", 10, (noise, TABLE_1[noise][0], 100)))
                    for r in TABLE_1[noise]:
                        expected += [("main", 20, (noise, r, 100))] * 2
                assert outline(plan_day(int(observer))) == expected


def test_series_are_fresh_bounded_and_run_in_their_logged_direction():
    plans = [planners("arrow-of-time")["3"][0](seed) for seed in range(5)]
    trials = [trial for plan in plans for trial in main_trials(plan)]
    assert len({tuple(sorted(trial.series_px)) for trial in trials}) == len(trials)
    assert max(abs(x) for trial in trials for x in trial.series_px) <= 890
    assert sum(block.series_redrawn for plan in plans for block in plan.blocks) > 0
    assert np.mean([t.direction == "forward" for t in trials]) == pytest.approx(0.5, abs=0.04)
    for direction, sign in (("forward", 1), ("backward", -1)):
        easy = [t.series_px for t in trials if t.exponent in (4, 6) and t.direction == direction]
        assert np.mean(sign * heuristic_scores(easy, SU) > 0) > 0.9


def test_blocks_are_drawn_trial_by_trial_unless_balanced(lab):
    def block_counts(protocol, key):
        plan = planners(protocol, lab.library)["1"][0](1)
        blocks = [block for block in plan.blocks if block.phase == "main"]
        return {count for block in blocks for count in Counter(map(key, block.trials)).values()}

    for protocol, key, each in (
        ("arrow-of-time", lambda trial: trial.direction, 10),
        ("same-different", lambda trial: trial.first + trial.second, 18),
    ):
        lab.add_protocol("balanced", protocol, balanced_blocks=True)
        assert len(block_counts(protocol, key)) > 3
        assert block_counts("balanced", key) == {each}


def test_frozen_noise_is_the_same_for_everyone_and_pinned(lab):
    assert list(planners("arrow-of-time-frozen")) == ["2", "10", "11", "12"]
    with (
        lab.open("arrow-of-time-frozen", "2") as one,
        lab.open("arrow-of-time-frozen", "11", Kind.PILOT) as other,
    ):
        assert one.plan == other.plan
    warm_up = [("practice", 10, (BI, r, 100)) for r in (0.1, 0.3, 0.5)]
    lengths = [("main", 20, (BI, 0.5, n)) for n in (100, 50, 25, 20, 16, 12, 8, 4, 2) for _ in "12"]
    assert outline(one.plan) == [("training", 10, (BI, 0.1, 100)), *warm_up, *lengths]
    # Labs compare observers across years. If this fails, the change has broken that.
    values = np.array([x for b in one.plan.blocks for t in b.trials for x in t.series_px])
    assert values @ np.arange(len(values)) == pytest.approx(61261878.6234, rel=1e-9)
    assert "".join(t.direction[0] for t in main_trials(one.plan)[-20:]) == "bbffffbfffbfbbfbbfbf"


def test_observers_sessions_and_kinds_get_their_own_trials(lab):
    seeds = set()
    for observer, kind, day in (
        ("1", "real", 1),
        ("9", "real", 1),
        ("1", "pilot", 1),
        ("1", "real", 2),
    ):
        with lab.open("arrow-of-time", observer, Kind(kind), day) as session:
            seeds.add(session.log.sidecar.seed)
    assert len(seeds) == 4


def test_a_lab_may_supply_its_own_series(lab):
    family = {"noise": BI, "exponents": [0.5], "lengths": [3]}
    changes = {"families": [family], "blocks_per_condition": 2, "trials_per_block": 1}
    lab.add_protocol("own", "arrow-of-time-frozen", series={"file": "own"}, **changes)
    (path := lab.study.configs / "series" / "own.csv").parent.mkdir()
    header = "noise,exponent,direction,series_px\n"
    first = 'bimodal,0.5,backward,"[1, 2.5, -3]"\n'

    def planned(rows):
        path.write_text(header + rows)
        trials = main_trials(planners("own", lab.library)["2"][0](1))
        return [(trial.direction, trial.series_px) for trial in trials]

    assert planned(first + "bimodal,0.5,forward,4 5 6") == [
        ("backward", [1, 2.5, -3]),
        ("forward", [4, 5, 6]),
    ]
    for rows, message in (
        (first, "has 1 series .* exactly 2"),
        (first + "bimodal,0.5,forward,4 5", "row 3, .* length 2 is not in the protocol"),
        (first + "bimodal,0.5,forward,4 5 999", "row 3, the series reaches 999"),
    ):
        with pytest.raises(UserError, match=message):
            planned(rows)


def test_only_the_debriefing_gives_the_study_away():
    secret = re.compile("revers|caus|backward|forward|arrow of time|in time\\.|direction", re.I)
    for name in ("arrow-of-time", "arrow-of-time-frozen", "arrow-of-time-demo"):
        texts = Library().protocol(name).texts.model_dump(exclude={"debriefing"})
        assert not secret.search(json.dumps(texts))
    first_day, last_day = (plan(1) for plan in planners("arrow-of-time")["1"])
    assert not secret.search("".join(first_day.closing_pages))
    assert secret.search("".join(last_day.closing_pages))
    assert "unless you are really sure" in Library().protocol("arrow-of-time-frozen").texts.advice


def test_same_different_follows_the_paper():
    plans = [plan(seed) for seed, (plan,) in enumerate(planners("same-different").values())]
    firsts = [main_trials(plan)[0] for plan in plans]
    groups = Counter((trial.difference_deg, trial.reference_deg) for trial in firsts)
    assert groups == {(4, 45): 14, (4, -45): 14, (8, 45): 13, (8, -45): 13}
    for plan, first in zip(plans, firsts, strict=True):
        practice = [(b.trials[0].difference_deg, b.simulated_trials) for b in plan.blocks[:-10]]
        assert practice == {4: [(4, 61)], 8: [(12, 14), (8, 129)]}[first.difference_deg]
        assert [len(block.trials) for block in plan.blocks[-10:]] == [72] * 10
        assert [bool(block.page_after) for block in plan.blocks[-10:]] == [True] * 9 + [False]
    trials = [trial for plan in plans for trial in main_trials(plan)]
    pairs = Counter(trial.first + trial.second for trial in trials)
    assert [n / len(trials) for n in pairs.values()] == pytest.approx([0.25] * 4, abs=0.01)
    shown = {(t.reference_deg, t.second, t.second_deg) for t in trials if t.difference_deg == 8}
    assert shown == {(45, "A", 41), (45, "B", 49), (-45, "A", -49), (-45, "B", -41)}
    assert len(planners("same-different-binary")) == 5
