"""Maximum likelihood, against other programs, SciPy's optimiser, and simulation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, stats

from analysis.same_different.forms import FORMS
from motionlab import UserError, compare_rules, fit_rules, rule_probabilities
from tests.same_different.cohorts import decided_counts
from tests.support import outside

FOUR = ["DF1", "DF2", "LR1", "LR2"]
WITHIN = {
    "CC2s": ["CC2a", "RC2a", "LR1_corner"],
    "CC2a": ["CCext"],
    "LR1_corner": ["CCext"],
    "DF1": ["DF2"],
    "LR1": ["LR2"],
    "independence": ["CC1"],
}
WITHIN_ON_BINARY = {"independence": ["CC2s", "LR1"], "CC1": ["CC2a"]}


def test_sensrs_results():
    (binary,) = fit_rules([[8, 5], [4, 9]], ["DF1"]).itertuples()
    assert (binary.d_prime, *binary.criteria["k"]) == pytest.approx((1.884996, 1.229551), abs=1e-3)
    (rated,) = fit_rules([[25, 22, 33, 20], [18, 22, 30, 30]], ["DF1"]).itertuples()
    found = rated.d_prime, rated.d_prime_se, *rated.criteria["k"], rated.log_likelihood
    expected = 0.951547, 0.308806, 0.429492, 0.905080, 1.805555, -273.418937
    assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("hits", "false_alarms", "d_prime"),
    [(642, 300, 1.9506), (600, 100, 2.6837), (700, 100, 3.0675), (800, 500, 2.0629)],
)
def test_psyphys_and_palamedes_differencing(hits, false_alarms, d_prime):
    counts = [[1000 - false_alarms, false_alarms], [1000 - hits, hits]]
    assert fit_rules(counts, ["DF1"])["d_prime"][0] == pytest.approx(d_prime, abs=1e-3)


def exact_log_likelihood(counts, rule, d_prime, *criteria):
    beyond = rule_probabilities(rule, d_prime, *criteria).reshape(-1, 4)
    cells = -np.diff(beyond, axis=0, prepend=1, append=0).T
    return np.sum(counts * np.log(np.maximum(cells, 1e-300)))


@pytest.mark.parametrize("rule", [name for name, form in FORMS.items() if form.nests])
def test_each_rule_is_recovered_and_scipy_finds_nothing_higher(rule):
    (counts,) = decided_counts(rule, 1.8, 1, per_pair=3000, ratings=4)
    (fit,) = fit_rules([counts], [rule]).itertuples()
    assert (abs(fit.d_prime - 1.8) < 3.5 * fit.d_prime_se, fit.fit_p > 0.001) == (True, True)
    start = np.hstack([fit.d_prime, *fit.criteria.values()])

    def cost(values):
        try:
            return -exact_log_likelihood(counts, rule, values[0], *values[1:].reshape(-1, 3))
        except UserError:
            return np.inf

    best = optimize.minimize(
        cost, start, method="Nelder-Mead", options={"maxfev": 1500, "adaptive": True}
    )
    assert -best.fun == pytest.approx(fit.log_likelihood, abs=0.1 if "LR" in rule else 0.001)
    assert best.x[0] == pytest.approx(fit.d_prime, abs=0.003)


def assert_nested(fits, binary):
    heights = fits.pivot(index="observer", columns="rule", values="log_likelihood")
    for inner, outers in (*WITHIN.items(), *(WITHIN_ON_BINARY.items() if binary else ())):
        assert (heights[outers].min(axis=1) >= heights[inner]).all(), inner


@pytest.mark.filterwarnings("error")
@given(
    arrays(
        int,
        st.tuples(st.just(3), st.just(4), st.sampled_from([2, 3, 6])),
        elements=st.sampled_from([0, 0, 0, 1, 2, 7, 30, 900]),
        fill=st.nothing(),
    )
)
def test_any_table_gives_a_number_or_a_reason_and_nested_rules_never_win(counts):
    fits = fit_rules(counts, bootstrap=39)
    assert_nested(fits, counts.shape[2] == 2)
    assert np.isfinite(fits["log_likelihood"]).all()
    assert (fits["d_prime"].between(0, 8) | (fits["note"] != "")).all()
    assert (fits["g2"].dropna() >= 0).all()
    assert compare_rules(fits)["aic"].notna().all()


def test_real_tones():
    rows = pd.read_csv(outside("qdm_tones_four_pairs.csv"))
    different, trials = (rows.filter(regex=f"^{kind}_").to_numpy() for kind in ("diff", "n"))
    counts = np.stack([trials - different, different], axis=-1)
    fits = fit_rules(counts)
    assert_nested(fits, binary=True)
    heights = fits.pivot(index="observer", columns="rule", values="log_likelihood")
    assert heights["DF1"].to_numpy() == pytest.approx(heights["LR1"], abs=0.005)
    for fit in fits.query("rule == 'DF2' and d_prime > 0").itertuples():
        exact = exact_log_likelihood(
            counts[fit.observer], "DF2", fit.d_prime, *fit.criteria.values()
        )
        assert exact == pytest.approx(fit.log_likelihood)
    # DF2 has a parameter for each kind of pair, so its gain is that of the order's own effect.
    chance = stats.chi2_contingency
    order = [chance(each[1:3], correction=False, lambda_="log-likelihood")[0] for each in counts]
    gains = 2 * (heights["DF2"] - heights["DF1"])
    assert np.mean(abs(gains - order) < 0.01) > 0.5


@pytest.mark.parametrize("d_prime", [1, 2.4])
@pytest.mark.parametrize("rule", FOUR)
def test_bias_and_the_fit_test_over_a_thousand_observers(rule, d_prime):
    fits = fit_rules(decided_counts(rule, d_prime, 1000), [rule])
    assert abs(fits["d_prime"].mean() - d_prime) < 0.03
    assert 0.03 < (fits["fit_p"] < 0.05).mean() < 0.08
    assert 0.03 < (fits["p_aa_bb"] < 0.05).mean() < 0.075
    assert ((fits["p_ab_ba"] < 0.05).mean() > 0.5) == rule.endswith("2")


@pytest.mark.parametrize("d_prime", [1, 2.4])
def test_bootstrap_intervals_cover(d_prime):
    fits = fit_rules(decided_counts("DF2", d_prime, 1000, seed=1), ["DF2"], bootstrap=119)
    assert (
        0.93 <= ((fits["d_prime_low"] < d_prime) & (d_prime < fits["d_prime_high"])).mean() <= 0.97
    )
    assert 0.03 < (fits["fit_p_bootstrap"] <= 0.05).mean() < 0.075


@pytest.mark.parametrize("rule", FOUR)
def test_a_study_finds_the_true_rule(rule):
    for seed in range(20):
        counts = np.vstack(
            [decided_counts(rule, 1, 28, seed=seed), decided_counts(rule, 2.4, 26, seed=99 - seed)]
        )
        best = compare_rules(fit_rules(counts, FOUR)).iloc[0]
        assert (best["rule"], best["verdict"], best["observers"]) == (rule, "best", 54)


def by_rule(counts, **options):
    return fit_rules([counts], **options).set_index("rule")


def test_binary_rules_are_not_ranked_on_ratings_and_rc2s_counts_once():
    (counts,) = decided_counts("DF2", 2, 1)
    fits, split = by_rule(counts), by_rule(counts.reshape(4, 2, 3).sum(axis=2))
    assert "RC2s" not in fits.index
    assert list(by_rule(counts, rules=["RC2s", "CC2s"]).index) == ["CC2s"]
    for name in ("independence", "CC1"):
        assert np.isnan(fits.loc[name, ["aic", "bic", "aic_weight"]].astype(float)).all()
        assert fits.loc[name, "aic_middle_split"] == split.loc[name, "aic"]
    assert fits["aic_weight"].sum() == pytest.approx(1)
    assert fits.loc["DF2", "bic"] - fits.loc["DF2", "aic"] == pytest.approx(11 * (np.log(720) - 2))
    assert fits.loc["DF2", "p_ab_ba"] == pytest.approx(stats.chi2_contingency(counts[1:3]).pvalue)


def test_binary_data_leave_df_and_lr_tied_each_with_its_own_d_prime():
    fits = by_rule([[60, 120], [20, 160], [20, 160], [60, 120]], bootstrap=99)
    tied = fits[fits["verdict"] == "indistinguishable"]
    assert (set(tied.index), "best" in set(fits["verdict"])) == (
        {"DF1", "LR1", "LR1_corner"},
        False,
    )
    assert tied.loc["DF1", "d_prime"] > tied.loc["LR1", "d_prime_high"]


def test_an_unused_rating_changes_nothing_but_the_note():
    (counts,) = decided_counts("LR2", 2, 1, ratings=4)
    plain, padded = (
        by_rule(counts, rules=FOUR),
        by_rule(np.insert(counts, [0, 2, 4], 0, axis=1), rules=FOUR),
    )
    for column in ("d_prime", "aic", "df"):
        assert padded[column].to_numpy() == pytest.approx(plain[column], abs=0.01)
    assert padded.loc["DF1", "note"] == "rating 1 unused; rating 4 unused; rating 7 unused"


@pytest.mark.parametrize(
    ("counts", "rule", "has_d_prime", "note"),
    [
        ([[50, 50]] * 4, "DF1", True, "no better than chance; a d′ under 0.75 is biased upward"),
        ([[20, 80], [80, 20]], "LR1", True, "coded the other way round"),
        ([[99, 0], [0, 99], [0, 99], [99, 0]], "DF2", False, "at ceiling"),
        ([[50, 9, 0], [0, 20, 39]], "LR1", False, "at ceiling"),
        ([[70, 30], [40, 60], [0, 0], [70, 30]], "DF1", True, "no BA trials"),
        (
            [[70, 30], [40, 60], [0, 0], [70, 30]],
            "DF2",
            False,
            "not identified without the missing",
        ),
        ([[70, 30], [0, 0], [0, 0], [60, 40]], "CC1", False, "needs both same and different"),
        ([[9, 0]] * 4, "DF1", False, "more than one kind of answer"),
        ([[70, 30], [40, 60]], "CC2a", False, "which stimulus came when"),
    ],
)
def test_what_cannot_be_estimated_is_said(counts, rule, has_d_prime, note):
    fit = by_rule(counts, rules=[rule]).iloc[0]
    assert note in fit["note"]
    assert np.isfinite(fit["d_prime"]) == np.isfinite(fit["aic"]) == has_d_prime


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([[1, 2]] * 3, "observers × pairs × ratings"),
        ([[1, 0.5], [1, 2]], "0.5: no count"),
        (np.ones((4, 51)), "50"),
    ],
)
def test_bad_counts(counts, message):
    with pytest.raises(UserError, match=message):
        fit_rules(counts)
