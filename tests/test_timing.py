"""Both trials and the frame loop, on a simulated clock."""

import gc
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs.library import Library
from experiments.arrow_of_time.planning import Trial
from experiments.catalogue import experiment_of
from experiments.same_different.planning import make_trial
from hardware.frame_loop import ScreenRig
from hardware.refresh import SoftwarePacing, measure_refresh
from hardware.rig import MENU, MenuRequested
from hardware.virtual import VirtualRig
from stimuli.answers import Answer
from stimuli.clips import Still
from tests.stage import Stage

ARROW = experiment_of(Library().protocol("arrow-of-time"))
DOTS = experiment_of(Library().protocol("same-different"))
SERIES = Trial("bimodal", 0.5, 100, "backward", [float(x) for x in range(100)])
PAIR = make_trial(45, 8, "AB", 1)


def play(stage, experiment, trial, phase="main", work_s=0.0):
    """One trial between blanks, and one more frame that ends the last blank."""
    recorded = []
    stage.rig.rest(experiment.blank)
    stage.wait(work_s)
    experiment.run_trial(stage.rig, trial, phase, lambda *both: recorded.extend(both))
    stage.rig.rest(experiment.blank)
    stage.rig.present([Still(None, 0.001)])
    return *recorded, [refreshes for _, refreshes in stage.runs()[:-1]]


def answering(name, after_s):
    return lambda stage, clip: stage.press(name, after_s)


@pytest.mark.parametrize(
    ("hz", "position", "wait", "blank"),
    [(60, 15, 72, 7), (100, 25, 120, 12), (120, 30, 144, 14), (144, 36, 173, 17)],
)
def test_arrow_of_time_frame_counts(hz, position, wait, blank):
    stage = Stage(hz)
    shown, result, counts = play(stage, ARROW, SERIES)
    assert counts == [blank, 100 * position, wait, hz, blank]
    assert (shown.frames_planned, shown.frames_late) == (100 * position + wait, 0)
    assert (shown.answer, shown.overrun_s) == (None, 0)
    assert result == {"response": None, "correct": None, "positions_seen": 100}


@pytest.mark.parametrize(
    ("hz", "half_second", "gap"), [(60, 30, 12), (100, 50, 20), (120, 60, 24), (144, 72, 29)]
)
def test_same_different_frame_counts(hz, half_second, gap):
    stage = Stage(hz, react=answering("5", 0.3))
    shown, result, counts = play(stage, DOTS, PAIR)
    assert counts[:4] + counts[5:] == [half_second, half_second, gap, half_second, half_second]
    assert (shown.frames_planned, shown.frames_late) == (2 * half_second + gap, 0)
    assert shown.answer.rt_s == pytest.approx(0.3)
    assert result == {"response": "different", "correct": 1, "rating": 5, "feedback": "beep"}
    first, second = stage.runs()[1][0], stage.runs()[3][0]
    assert (first.direction_deg, second.direction_deg) == (41, 49)
    assert first.seed != second.seed


@given(st.sampled_from([60, 100, 120, 144]), st.integers(1, 20), st.integers(1, 6))
def test_a_late_frame_is_counted_and_stretches_nothing(hz, frame, missed):
    on_time, late = (Stage(hz, react=answering("1", 0.1)) for _ in range(2))
    late.stalls_s[hz // 2 + frame] = (missed + 0.1) / hz
    _, _, expected_counts = play(on_time, DOTS, PAIR)
    shown, _, counts = play(late, DOTS, PAIR)
    assert (shown.frames_late, counts) == (missed, expected_counts)
    # Only the missed refreshes, and the one on which the late frame lands, differ.
    wrong = [n for n, seen in enumerate(late.seen) if seen != on_time.seen[n]]
    assert wrong == [1 + hz // 2 + frame + n for n in range(missed + 1)]


@pytest.mark.parametrize("true_hz", [99.1, 100, 100.9])
def test_slow_returns_and_drift_are_not_late_frames(true_hz):
    lag = random.Random(1)
    stage = Stage(100, true_hz, lag_s=lambda: lag.choice([0.0001] * 9 + [0.006]))
    stage.stalls_s[2000] = 0.01
    shown, _, counts = play(stage, ARROW, SERIES)
    assert (shown.frames_late, counts[1:3]) == (1, [2500, 120])


@pytest.mark.parametrize("lag_s", [0.008, 0.0099])
@pytest.mark.parametrize(("frame", "late"), [(0, 0), (1, 1), (30, 1)])
def test_a_return_so_slow_that_it_looks_missed_shortens_nothing(lag_s, frame, late):
    stage = Stage(lag_s=lambda: lag_s if stage.flips == 13 + frame else 0.0002)
    shown, _, counts = play(stage, ARROW, SERIES)
    assert (counts[1:3], shown.frames_late) == ([2500, 120], late)
    film = [frame for _, frame in stage.seen[13:2513]]
    assert sum(seen != due for due, seen in enumerate(film)) == late


@pytest.mark.parametrize(("work_s", "blank", "overrun_s"), [(0.115, 12, 0), (0.155, 16, 0.04)])
def test_work_between_trials_fits_in_the_blank_or_is_logged(work_s, blank, overrun_s):
    shown, _, counts = play(Stage(), ARROW, SERIES, work_s=work_s)
    assert (counts[0], shown.frames_late) == (blank, 0)
    assert shown.overrun_s == pytest.approx(overrun_s)


@pytest.mark.parametrize(("after_s", "seen"), [(0.001, 1), (0.999, 4), (1.001, 5), (25.5, 100)])
def test_a_press_ends_the_trial_and_feedback_colours_the_last_position(after_s, seen):
    stage = Stage(react=answering("green", after_s))
    shown, result, counts = play(stage, ARROW, SERIES)
    assert result == {"response": "forward", "correct": 0, "positions_seen": seen}
    assert shown.answer.rt_s == pytest.approx(after_s)
    assert sum(counts[1:-2]) <= after_s * 100 + 2
    motion, feedback = stage.runs()[1][0], stage.runs()[-3][0]
    assert (motion.colour, feedback.colour) == ((255, 255, 255), (255, 0, 0))
    assert feedback.series_px == [seen - 1]


def test_training_is_coloured_and_takes_no_answer():
    stage = Stage()
    stage.press("green", 3)
    shown, _, counts = play(stage, ARROW, SERIES, phase="training")
    assert (shown.answer, counts, stage.runs()[1][0].colour) == (None, [12, 2500, 12], (255, 0, 0))


def test_presses_before_answers_are_taken_are_dropped_and_the_first_one_counts():
    stage = Stage()
    scale_s = 0.0102 + 0.5 + 1.2
    for name, at_s in (("1", 0.2), ("2", 1), ("3", scale_s - 0.001), ("5", 2.008), ("4", 2.004)):
        stage.press(name, at_s)
    shown, result, _ = play(stage, DOTS, PAIR)
    assert (result["rating"], shown.answer.rt_s) == (4, pytest.approx(2.004 - scale_s))


def test_the_collector_is_off_in_the_loop_and_on_again_after_escape():
    stage = Stage()
    stage.press(MENU, 0.5)
    with pytest.raises(MenuRequested):
        stage.rig.present([Still(None, 1)])
    assert (stage.collector_on, gc.isenabled(), stage.flips) == ({False}, True, 50)


@given(st.integers(0, 2700).filter(lambda frame: frame != 2619))
def test_virtual_and_real_rigs_log_the_same(frame):
    def model(clips):
        return Answer("red", (frame + 0.5) / 100)

    stage, logs = Stage(), []
    for rig in (
        VirtualRig(stage.screen, model),
        ScreenRig(stage.screen, stage, stage, model=model),
    ):
        ARROW.run_trial(
            rig, SERIES, "main", lambda s, row: logs.append((s.device, s.frames_planned, row))
        )
    assert logs[0] == logs[1]


@pytest.mark.parametrize("hz", [59.94, 100, 144, 240])
def test_refresh_is_measured_through_jitter_and_a_missed_frame(hz):
    lag = random.Random(2)
    stage = Stage(hz, lag_s=lambda: lag.uniform(0, 0.0003))
    stage.stalls_s[30] = 1.2 / hz
    assert measure_refresh(stage).hz == pytest.approx(hz, rel=0.002)


class Unsynced(Stage):
    def flip(self):
        self.wait(self.period_s)
        return self.now()


@pytest.mark.parametrize("flips_per_s", [60, 400, 3000])
def test_steady_flips_without_sync_are_not_taken_for_a_refresh_rate(flips_per_s):
    assert measure_refresh(Unsynced(flips_per_s)) is None


def test_software_pacing_keeps_its_rate():
    assert measure_refresh(SoftwarePacing(Unsynced(700), 60)).hz == pytest.approx(60)
