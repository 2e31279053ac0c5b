"""Model observers against worked values and their formulas, and the accuracy interval."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis import observers
from analysis.accuracy import wilson_interval
from analysis.heuristic import heuristic_scores, steps_around_peak
from configs.library import Library
from experiments.catalogue import experiment_of
from motionlab import generate_series


def test_heuristic_on_a_worked_series():
    series = [12.3, -41.7, 35.2, 68.9, -11.4, 57.6, 83.1, 6.8, -29.5, 44.2, -33.9, -71.3]
    np.testing.assert_allclose(steps_around_peak(series), [[80.3], [78.1]])


@given(st.lists(st.floats(-500, 500), min_size=1, max_size=30))
def test_heuristic_equals_its_description_step_by_step(series):
    peak = max(range(len(series)), key=lambda t: abs(series[t]))
    steps = [abs(series[t + 1] - series[t]) for t in range(len(series) - 1)]
    before, after = steps[max(0, peak - 4) : peak], steps[peak : peak + 4]
    expected = max(before, default=0) - max(after, default=0)
    assert heuristic_scores(series, "super_gaussian")[0] == expected
    assert heuristic_scores(series, "bimodal")[0] == -expected


@pytest.mark.parametrize(
    ("noise", "exponent", "length", "percent"),
    [  # from a separate implementation, with 20,000 series each
        ("super_gaussian", 6, 100, 96.0),
        ("super_gaussian", 1.3, 100, 67.5),
        ("bimodal", 0.1, 100, 95.9),
        ("bimodal", 0.8, 100, 64.2),
        ("bimodal", 0.5, 8, 61.7),
        ("bimodal", 0.5, 2, 44.0),
        ("gaussian", 1, 100, 49.9),
        ("smoothed_uniform", None, 100, 74.3),
    ],
)
def test_heuristic_accuracy(noise, exponent, length, percent):
    series = generate_series(noise, exponent, count=10_000, length=length, seed=3)
    assert 100 * np.mean(heuristic_scores(series, noise) > 0) == pytest.approx(percent, abs=1.8)


@pytest.mark.parametrize("separation_deg", [-8, 0, 8])
def test_df2_answers_with_the_probabilities_of_its_rule(separation_deg):
    experiment = experiment_of(Library().protocol("same-different"))

    def rate(dot_seed):
        first, second = (experiment.motion(45 + n * separation_deg, (dot_seed, n)) for n in (0, 1))
        return int(observers.df2(1, [first, experiment.gap, second, experiment.scale]).name)

    ratings = np.array([rate(dot_seed) for dot_seed in range(8000)])
    difference = stats.norm(separation_deg / observers.DIRECTION_NOISE_DEG, math.sqrt(2))
    for criterion, false_alarms in enumerate(observers.FALSE_ALARM_RATES, 1):
        k = math.sqrt(2) * stats.norm.isf(false_alarms / 2)
        expected = difference.cdf(-0.7 * k) + difference.sf(1.3 * k)
        assert np.mean(ratings > criterion) == pytest.approx(expected, abs=0.02)


@given(st.integers(1, 1000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_wilson_interval_equals_scipys(counts):
    expected = stats.binomtest(*counts).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson_interval(*counts), expected, atol=1e-12)
