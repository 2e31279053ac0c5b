"""The algorithms, against worked values, their definitions, and a separate implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import integrate, stats

from analysis.arrow_of_time import distances, network
from analysis.arrow_of_time.heuristic import heuristic_scores, steps_around_peak
from analysis.arrow_of_time.resdep import dependence
from motionlab import UserError, classify_series, generate_series
from stimuli.noise import Noise
from tests.arrow_of_time.expected import BY_EXPONENT, BY_LENGTH, accuracy, noise_of

WORKED = np.array([[12.3, -41.7, 35.2, 68.9, -11.4, 57.6, 83.1, 6.8, -29.5, 44.2, -33.9, -71.3]])
UNTRAINED = ("bayes", "exact", "resdep", "heuristic")


def test_a_worked_series():
    np.testing.assert_allclose(steps_around_peak(WORKED), [[80.3], [78.1]])
    assert classify_series(WORKED, "bayes", exponent=0.5) == pytest.approx(13.892038, abs=1e-6)
    assert classify_series(WORKED, "bayes", exponent=2) == pytest.approx(-7.114357, abs=1e-6)
    found = dependence(np.vstack([WORKED, WORKED[:, ::-1]]), 1)
    assert found == pytest.approx([0.01751184, 0.02722227], abs=1e-7)


@given(st.lists(st.floats(-500, 500), min_size=1, max_size=30))
def test_heuristic_equals_its_description_step_by_step(series):
    peak = max(range(len(series)), key=lambda t: abs(series[t]))
    steps = [abs(series[t + 1] - series[t]) for t in range(len(series) - 1)]
    before, after = steps[max(0, peak - 4) : peak], steps[peak : peak + 4]
    expected = max(before, default=0) - max(after, default=0)
    assert heuristic_scores(series, "super_gaussian")[0] == expected
    assert heuristic_scores(series, "bimodal")[0] == -expected


def plain_dependence(x, most):
    def fit(order, start):
        design = np.array([[1, *x[t - order : t]] for t in range(start, len(x))])
        return x[start:] - design @ np.linalg.lstsq(design, x[start:])[0]

    order = min(
        range(1, most + 1),
        key=lambda p: (len(x) - most) * np.log(np.mean(fit(p, most) ** 2)) + 2 * p,
    )
    m = len(x) - order
    centring, kernels = np.eye(m) - 1 / m, []
    for values in (fit(order, order), x[order - 1 : -1]):
        squares = np.subtract.outer(values, values) ** 2
        kernels.append(np.exp(-squares / np.median(squares[np.triu_indices(m, 1)])))
    return np.trace(kernels[0] @ centring @ kernels[1] @ centring) / m**2


@pytest.mark.parametrize(("length", "most"), [(100, 10), (25, 5), (12, 5)])
def test_resdep_equals_its_definition(length, most):
    series = generate_series("super_gaussian", 2, count=30, length=length, seed=1)
    expected = [plain_dependence(x[::-1], most) - plain_dependence(x, most) for x in series]
    assert classify_series(series, "resdep") == pytest.approx(expected, abs=1e-6)


def within_sampling_error(found, expected, count):
    """The references rest on 4,000 series or more."""
    share = min(expected, 99.5) / 100
    return abs(found - expected) < 350 * np.sqrt(share * (1 - share) * (1 / count + 1 / 4000))


@pytest.mark.parametrize("exponent", BY_EXPONENT)
def test_accuracy_at_each_exponent(exponent):
    for method, count in (("bayes", 6000), ("heuristic", 6000), ("resdep", 2000)):
        found = accuracy(
            lambda x, m=method: classify_series(x, m, *noise_of(exponent)), exponent, 100, count
        )
        assert within_sampling_error(found, BY_EXPONENT[exponent][method], count), method


@pytest.mark.parametrize("length", BY_LENGTH)
def test_accuracy_at_each_length(length):
    for method in UNTRAINED:
        found = accuracy(lambda x, m=method: classify_series(x, m, exponent=0.5), 0.5, length, 4000)
        assert within_sampling_error(found, BY_LENGTH[length][method], 4000), method


@pytest.mark.parametrize(("length", "percent"), [(2, 62), (4, 77), (8, 90)])
def test_the_exact_observer_is_as_sure_as_it_is_right(length, percent):
    series = generate_series("bimodal", 0.5, count=20_000, length=length, seed=2)
    scores = classify_series(series, "exact", "bimodal", 0.5)
    assert round(100 * np.mean(scores > 0)) >= percent
    assert np.mean(stats.logistic.cdf(abs(scores))) == pytest.approx(np.mean(scores > 0), abs=0.01)


@pytest.mark.parametrize("exponent", BY_EXPONENT)
def test_rounding_to_pixels_costs_little(exponent):
    for method in UNTRAINED:
        found = [
            accuracy(
                lambda x, m=method, d=decimals: classify_series(x.round(d), m, *noise_of(exponent)),
                exponent,
                100,
                400,
            )
            for decimals in (0, 12)
        ]
        assert found[0] == pytest.approx(found[1], abs=3), method


@pytest.mark.filterwarnings("error")
@given(
    arrays(float, st.tuples(st.integers(1, 3), st.integers(2, 30)), elements=st.floats(-1e6, 1e6)),
    st.sampled_from([0.1, 0.5, 1, 6, None]),
)
def test_scores_are_finite_and_reverse_with_the_series(series, exponent):
    for method in UNTRAINED:
        scores = classify_series(series, method, *noise_of(exponent))
        assert np.isfinite(scores).all()
        if method != "heuristic":  # which takes the first of equal peaks
            reverse = classify_series(series[:, ::-1], method, *noise_of(exponent))
            assert reverse == pytest.approx(-scores, rel=1e-6, abs=1e-9)
    assert np.isfinite(classify_series(series, "heuristic")).all()


@pytest.mark.parametrize(("exponent", "percent"), [(0.3, 88), (3, 90)])
def test_the_kurtosis_picks_the_rule_in_any_units(exponent, percent):
    assert (
        accuracy(lambda x: classify_series(x / 900 + 5, "heuristic"), exponent, 100, 2000) > percent
    )


@pytest.mark.parametrize("length", [4, 14])
def test_the_networks_gradient_matches_finite_differences_of_the_plain_layers(length):
    random = np.random.default_rng(0)
    weights, gradient = (network.Weights.zeros(length, float) for _ in range(2))
    weights.vector[:] = random.normal(0, 0.4, len(weights.vector))
    series, forward = random.normal(1, 2, (16, length)), np.arange(16) % 2

    def loss():
        convolved = np.array([[np.correlate(x, k) for k in weights.kernels] for x in series])
        mean, variance = (f(convolved, axis=(0, 2), keepdims=True) for f in (np.mean, np.var))
        normal = (convolved - mean) / np.sqrt(variance + 1e-5)
        units = np.maximum(weights.scales[:, None] * normal + weights.shifts[:, None], 0)
        outputs = np.exp(np.einsum("skp,ukp->su", units, weights.dense) + weights.biases)
        return -np.log(outputs[range(16), 1 - forward] / outputs.sum(axis=1)).mean()

    scores = network.backpropagate(weights, series.T.copy(), forward, gradient)
    assert network.loss(scores, forward) == pytest.approx(loss())
    for index, slope in enumerate(gradient.vector):
        losses = []
        for step in (1e-6, -2e-6, 1e-6):
            weights.vector[index] += step
            losses.append(loss())
        assert slope == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-6)


def test_a_network_is_trained_once_and_a_damaged_one_again(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    series = generate_series("bimodal", 0.5, count=50, length=4, seed=1).round()
    scores = classify_series(series, "network", exponent=0.5)
    (cached,) = tmp_path.glob(".cache/motionlab/*")
    written = cached.stat().st_mtime_ns
    assert list(classify_series(series, "network", "bimodal", 0.5)) == list(scores)
    assert cached.stat().st_mtime_ns == written
    cached.write_bytes(cached.read_bytes()[:300])
    assert list(classify_series(series, "network", exponent=0.5)) == list(scores)


@pytest.mark.parametrize("exponent", [0.3, 0.8, 1.41, 4])
def test_distances_match_simulation(exponent):
    noise = Noise(exponent, 1)
    random = np.random.default_rng(0)
    drawn, normal = noise.draw(random, (1, 400_000))[0], random.standard_normal(400_000)
    assert 2 * integrate.quad(
        lambda t: np.exp(noise.log_density(np.exp(t)) + t), -150, 12, points=[-5, 0]
    )[0] == pytest.approx(1)

    def log_ratio(x):
        return noise.log_density(abs(x)) - stats.norm.logpdf(x)

    halves = np.logaddexp(0, -log_ratio(drawn)).mean() + np.logaddexp(0, log_ratio(normal)).mean()
    assert distances.jensen_shannon(exponent) == pytest.approx(np.log(2) - halves / 2, abs=0.002)
    assert distances.kullback_leibler(exponent) == pytest.approx(log_ratio(drawn).mean(), rel=0.04)
    assert distances.kolmogorov_smirnov(exponent) == pytest.approx(
        stats.kstest(drawn, "norm").statistic, abs=0.003
    )


@pytest.mark.parametrize(
    ("series", "method", "message"),
    [
        ([[1, 2, 3]], "baies", "Did you mean 'bayes'"),
        ([[1, 2, 3]], "exact", "needs its noise and exponent"),
        ([[1, 2, 3], [1, 2]], "resdep", "equally long"),
        ([[1, np.nan, 3]], "heuristic", "Series 1 holds nan at point 2"),
        (np.zeros(5001), "resdep", "limit of 5,000"),
    ],
)
def test_bad_input(series, method, message):
    with pytest.raises(UserError, match=message):
        classify_series(series, method)
