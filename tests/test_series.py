"""The noise and the series, against their definitions and SciPy."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from motionlab import UserError, generate_series
from stimuli.noise import Noise
from stimuli.seeds import stream
from stimuli.series import BoundTooTightError, Process

EQ_1 = (0.4, 0.2, 0.1, 0.05)


@pytest.mark.parametrize("r", [6, 4, 2, 1.8, 1.6, 1.41, 1.3, 1, 0.8, 0.76, 0.7, 0.6, 0.5, 0.3, 0.1])
def test_noise_follows_eq_2_with_variance_2000(r):
    noise = Noise(r, 2000)
    assert stats.norm.expect(lambda z: (noise.scale * abs(z) ** r) ** 2) == pytest.approx(2000)
    values = noise.draw(stream(1), (1, 20_000))[0] / noise.scale
    assert stats.kstest(np.sign(values) * np.abs(values) ** (1 / r), "norm").pvalue > 0.01


def test_smoothed_uniform_is_a_generalised_normal_of_shape_6():
    noise = Noise(None, 2000)
    reference = stats.gennorm(6, scale=noise.scale)
    assert reference.var() == pytest.approx(2000)
    assert stats.kstest(noise.draw(stream(1), (1, 100_000))[0], reference.cdf).pvalue > 0.01


@given(st.integers(0, 2**32 - 1), st.integers(1, 5), st.integers(1, 120))
def test_series_are_scipys_filter_of_the_noise_after_the_burn_in(seed, count, length):
    noise = Noise(0.5, 2000)
    shocks = noise.draw(stream(seed), (count, 400 + length))
    expected = signal.lfilter([1], [1, -0.4, -0.2, -0.1, -0.05], shocks)[:, 400:]
    drawn = Process(EQ_1, noise, 400).draw(stream(seed), count, length)
    np.testing.assert_allclose(drawn, expected, atol=1e-9)


def test_published_series_have_the_spread_and_memory_that_eq_1_implies():
    impulse = signal.lfilter([1], [1, -0.4, -0.2, -0.1, -0.05], np.eye(1, 500)[0])
    series = generate_series("gaussian", count=5000, seed=1)
    assert series.std() == pytest.approx(math.sqrt(2000 * impulse @ impulse), rel=0.01)
    assert series[:, 0].std() == pytest.approx(series.std(), rel=0.04)
    for lag in range(1, 5):
        found = np.mean(series[:, lag:] * series[:, :-lag]) / series.var()
        assert found == pytest.approx(
            impulse[lag:] @ impulse[:-lag] / (impulse @ impulse), abs=0.01
        )


def test_a_backward_series_is_a_forward_one_reversed():
    forward, backward = (
        generate_series("bimodal", 0.5, count=3, direction=way, seed=4)
        for way in ("forward", "backward")
    )
    np.testing.assert_array_equal(backward, forward[:, ::-1])


def test_series_that_leave_the_bound_are_drawn_again_not_clipped():
    process = Process(EQ_1, Noise(6, 2000), 400)
    free = process.draw(stream(2), 2000, 100)
    kept, redrawn = process.draw_within(890, stream(2), 2000, 100)
    inside = np.abs(free).max(axis=1) <= 890
    assert np.abs(kept).max() < 890
    assert redrawn >= (~inside).sum() > 40
    np.testing.assert_array_equal(kept[inside], free[inside])
    with pytest.raises(BoundTooTightError):
        Process(EQ_1, Noise(1, 2000), 400).draw_within(10, stream(2), 3, 100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"noise": "bimodal", "exponent": 2}, "between 0 and 1"),
        ({"noise": "bimodel", "exponent": 0.5}, "Did you mean 'bimodal'"),
        ({"noise": "smoothed_uniform", "exponent": 1}, "no exponent"),
        ({"noise": "gaussian", "length": 0}, "at least 1"),
    ],
)
def test_generate_series_explains_bad_arguments(arguments, message):
    with pytest.raises(UserError, match=message):
        generate_series(**arguments)
