"""Model observers against their formulas, and the accuracy interval."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.accuracy import wilson_interval
from analysis.cache import Cache
from analysis.observers import model_observer
from configs.library import Library
from experiments.catalogue import experiment_of


@pytest.mark.parametrize("separation_deg", [-8, 0, 8])
def test_df2_answers_with_the_probabilities_of_its_rule(separation_deg):
    experiment = experiment_of(Library().protocol("same-different"))
    model = model_observer(experiment.protocol, "df2", Cache()).seeded(1)

    def rate(dot_seed):
        first, second = (experiment.motion(45 + n * separation_deg, (dot_seed, n)) for n in (0, 1))
        return int(model([first, experiment.gap, second, experiment.scale]).name)

    ratings = np.array([rate(dot_seed) for dot_seed in range(8000)])
    difference = stats.norm(separation_deg / 3.6, math.sqrt(2))
    for criterion, false_alarms in enumerate((0.80, 0.55, 0.35, 0.18, 0.06), 1):
        k = math.sqrt(2) * stats.norm.isf(false_alarms / 2)
        expected = difference.cdf(-0.7 * k) + difference.sf(1.3 * k)
        assert np.mean(ratings > criterion) == pytest.approx(expected, abs=0.02)


@given(st.integers(1, 1000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_wilson_interval_equals_scipys(counts):
    expected = stats.binomtest(*counts).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson_interval(*counts), expected, atol=1e-12)
