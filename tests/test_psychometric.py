"""The fitter, against dense integrations, published values, and simulation."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from motionlab import UserError, fit_psychometric
from tests.support import REFERENCE, outside

SETS = json.loads((REFERENCE / "simulated_psychometric_fits.json").read_bytes())
LEVELS = np.array([1.3, 1.41, 1.6, 1.8, 2, 4, 6])


def interval_error(fit, low, high):
    return max(abs(fit.threshold_low - low), abs(fit.threshold_high - high)) / (high - low)


@pytest.mark.parametrize("known", SETS, ids=lambda known: known["name"])
def test_against_a_dense_integration(known):
    fit = fit_psychometric(
        *(known[key] for key in ("levels", "correct", "trials", "sigmoid", "slope"))
    )
    low, high = known["threshold_low"], known["threshold_high"]
    assert interval_error(fit, low, high) < 0.01
    if known["name"] == "Xstep":  # any threshold between its two levels is a peak
        assert "under two levels are on the slope" in fit.note
    else:
        assert fit.threshold == pytest.approx(known["threshold"], abs=0.002 * (high - low))
    assert fit.in_range == (known["name"] not in ("XceilS", "XchanceS", "Xbelow", "Xwrongdir"))
    assert (str(fit) == "threshold outside the tested range") != fit.in_range


def prepared(name):
    rows = pd.read_csv(outside(name), header=None if name.startswith("matlab") else 0)
    if name.startswith("mpdir"):
        return np.log10(rows["Contrast"]), rows["Response"]
    if name.startswith("ptb"):
        return rows[["LeftCoh", "RightCoh"]].max(axis=1), rows["Acc"]
    return rows.to_numpy().T * [[-1 if name.startswith("modelfree") else 1], [1], [1]]


def test_other_labs_data_against_dense_integrations_and_matlab():
    results = json.loads(outside("psignifit_results.json").read_bytes())["fits"]
    for name, known in results.items():
        if dense := known.get("dense_reference"):
            fit = fit_psychometric(
                *prepared(name), sigmoid="logistic" if "logistic" in name else "normal"
            )
            assert interval_error(fit, *dense["threshold_ci95"]) < 0.01
            assert (fit.threshold, fit.width) == pytest.approx(
                (dense["threshold"], dense["width"]), rel=0.001
            )
        if matlab := known.get("published_matlab"):
            assert (fit.threshold, fit.width) == pytest.approx(
                (matlab["threshold"], matlab["width"]), rel=0.006
            )
        if matlab and "deviance" in matlab:
            assert interval_error(fit, *matlab["threshold_ci95"]) < 0.01
            assert [fit.width_low, fit.width_high] == pytest.approx(matlab["width_ci95"], abs=0.03)
            assert fit.deviance == pytest.approx(matlab["deviance"], abs=0.01)


def plain_log_posterior(x, k, n, threshold, width, lapse, eta, guess):
    """The model as Schütt et al. state it, with SciPy's distributions."""
    low, high, gap = x.min(), x.max(), np.diff(x).min()
    span = high - low
    psi = guess + (1 - guess - lapse) * stats.norm.cdf(3.289707 * (x[:, None] - threshold) / width)
    nu = 1 / np.maximum(eta, 1e-4) ** 2 - 1
    likelihood = stats.betabinom.logpmf(k[:, None], n, nu * psi + 1e-12, nu * (1 - psi) + 1e-12)
    beyond = np.maximum(np.maximum(low - threshold, threshold - high), 0)
    prior = np.cos(np.pi * beyond / span) * np.cos(np.pi * np.maximum(width - span, 0) / (4 * span))
    prior *= np.sin(np.pi * np.minimum(width - gap, gap) / (2 * gap))
    return (
        likelihood.sum(axis=0)
        + np.log(prior**2)
        + 9 * np.log((1 - lapse) * (1 - eta) * (1 - guess))
    )


@pytest.mark.parametrize(
    ("guess", "correct"),
    [(0.25, [6, 9, 8, 17, 19, 20]), (None, [3, 1, 7, 12, 18, 19]), (0, [0, 2, 12, 6, 19, 17])],
)
def test_every_interval_and_the_peak_against_random_sampling(guess, correct):
    x, k = np.arange(1.0, 7), np.array(correct)
    fit = fit_psychometric(x, k, 20, guess=guess)
    unit = stats.qmc.Sobol(5, seed=1).random(2**18).T
    draws = {
        "threshold": 10 * unit[0] - 1.5,
        "width": 1 + 14 * unit[1] ** 2,
        "lapse": unit[2] ** 2 / 2,
    }
    draws |= {"overdispersion": unit[3] ** 2, "guess": unit[4] ** 2 / 2 if guess is None else guess}
    weights = np.exp(plain_log_posterior(x, k, 20, *draws.values())) * unit[
        1 : 4 + (guess is None)
    ].prod(axis=0)
    risen = np.clip((0.7 - draws["guess"]) / (1 - draws["guess"] - draws["lapse"]), 0, 1)
    draws["level"] = draws["threshold"] + draws["width"] / 3.289707 * stats.norm.ppf(risen)
    for name, values in draws.items():
        if np.ndim(values):
            low, high = np.quantile(values, [0.025, 0.975], weights=weights, method="inverted_cdf")
            ours = (
                fit.level_at(70)[1:]
                if name == "level"
                else [getattr(fit, f"{name}_{end}") for end in ("low", "high")]
            )
            assert ours == pytest.approx([low, high], abs=0.03 * (high - low)), name

    peak = [fit.threshold, fit.width, fit.lapse, fit.overdispersion, fit.guess]
    best = [
        np.broadcast_to(draws[name], weights.shape)[weights.argmax()] for name in list(draws)[:5]
    ]
    bounds = [
        (-1.4, 8.4),
        (1.01, 14.9),
        (0, 0.5),
        (0, 0.9),
        (0, 0.5) if guess is None else (guess, guess),
    ]
    rival = optimize.minimize(
        lambda p: -plain_log_posterior(x, k, 20, *p)[0], best, bounds=bounds, method="Powell"
    )
    assert plain_log_posterior(x, k, 20, *peak)[0] > -rival.fun - 1e-4
    assert fit.predict(fit.level_at(70).level) == pytest.approx(0.7)


def test_intervals_cover_and_the_deviance_test_tells_a_wrong_shape():
    random, levels, covered, rejected = np.random.default_rng(1), np.linspace(0, 1, 8), [], []
    for _ in range(400):
        threshold, width, lapse = (
            random.uniform(0.3, 0.7),
            random.uniform(0.3, 0.9),
            random.beta(1, 10) / 2,
        )
        chances = 0.5 + (0.5 - lapse) * stats.norm.cdf(3.289707 * (levels - threshold) / width)
        fit = fit_psychometric(levels, random.binomial(40, chances), 40, slope="rising")
        at_70 = threshold + width / 3.289707 * stats.norm.ppf(min(1, 0.2 / (0.5 - lapse)))
        _, low, high = fit.level_at(70)
        covered.append(
            [
                fit.threshold_low < threshold < fit.threshold_high,
                fit.width_low < width < fit.width_high,
                low <= at_70 <= high,
            ]
        )
        rejected.append(fit.deviance_p < 0.05)
    print("coverage", np.mean(covered, axis=0), "rejected", np.mean(rejected))
    assert np.all(np.mean(covered, axis=0) > 0.93)
    assert np.all(np.mean(covered, axis=0) < 0.995)
    assert np.mean(rejected) < 0.05
    assert fit_psychometric(levels, [50, 52, 90, 55, 70, 99, 75, 99], 100).deviance_p < 0.001


@pytest.mark.filterwarnings("error")
@given(
    st.lists(st.integers(0, 30), min_size=7, max_size=7),
    st.sampled_from([1e-9, 1, -1, -1e6]),
    st.sampled_from(["normal", "logistic"]),
    st.sampled_from([0, 0.5, 0.8]),
)
def test_units_direction_and_order_change_nothing(correct, unit, sigmoid, guess):
    plain = fit_psychometric(LEVELS, correct, 30, sigmoid, "rising", guess=guess)
    slope = "rising" if unit > 0 else "falling"
    other = fit_psychometric(
        (LEVELS[::-1] + 3) * unit, correct[::-1], 30, sigmoid, slope, guess=guess
    )
    ends = sorted([other.threshold_low / unit - 3, other.threshold_high / unit - 3])
    assert ends == pytest.approx([plain.threshold_low, plain.threshold_high], abs=0.01)
    assert np.isfinite([plain.threshold, plain.width, plain.deviance, plain.lapse_high]).all()


def test_the_slope_comes_from_the_data_and_a_log_axis_is_a_fit_to_the_logarithms():
    levels, correct = np.array([0.1, 0.3, 0.5, 0.6, 0.7, 0.76, 0.8]), [40, 39, 36, 31, 26, 22, 20]
    fit = fit_psychometric(levels, correct, 40)
    assert (fit.slope, fit.slope_from_data, round(fit.threshold, 3)) == ("falling", True, 0.606)
    on_log, of_logs = (
        fit_psychometric(levels, correct, 40, log_axis=True),
        fit_psychometric(np.log10(levels), correct, 40),
    )
    assert (on_log.threshold_low, on_log.width) == pytest.approx(
        (10**of_logs.threshold_low, of_logs.width)
    )


def test_single_trials_are_pooled_by_level_through_rounding_error():
    levels = np.repeat([0.1, 0.1 + 0.2, 0.3, 0.5], 10)
    fit = fit_psychometric(levels, np.arange(40) % 10 < np.repeat([5, 7, 8, 10], 10))
    assert fit.as_dict() == pytest.approx(
        fit_psychometric([0.1, 0.3, 0.5], [5, 15, 10], [10, 20, 10]).as_dict()
    )


@pytest.mark.parametrize("chance", [0.5, 0.98])
def test_noisy_data_at_chance_or_ceiling_give_no_threshold(chance):
    random = np.random.default_rng(0)
    fits = [
        fit_psychometric(LEVELS, random.binomial(40, chance, 7), 40, slope="rising")
        for _ in range(60)
    ]
    assert sum(fit.in_range for fit in fits) <= 2


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 1], [3, 4], 5), {}, "two or more different levels"),
        (([1, 2], [3, 6], 5), {}, "level 2, with 6 of 5, needs a count"),
        (([1, 2], [0.62, 0.9], 40), {}, "needs a count correct"),
        (([1, np.nan], [1, 2], 5), {}, "no number"),
        (([1, 2, 3], [1, 2], 5), {}, "equally long"),
        ((range(2001), [1] * 2001), {}, "limit of 2,000"),
        (([0, 2], [1, 2], 5), {"log_axis": True}, "no place on a log axis"),
        (([1, 2], [1, 2], 5), {"guess": 50}, "guess rate"),
        (([1, 2], [1, 2], 5, "norm"), {}, "Did you mean 'normal'"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(UserError, match=message):
        fit_psychometric(*arguments, **options)
