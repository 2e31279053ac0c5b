"""Each rule's probabilities, against a separate integration and its own decisions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from analysis.same_different.forms import FORMS, cumulative
from analysis.same_different.rules import RULES
from motionlab import UserError, rule_probabilities
from tests.same_different.cohorts import MEANS
from tests.support import REFERENCE

ROWS = [
    (
        row.rule,
        row.d_prime,
        {name: value for name, value in (row[3:5], row[5:7]) if value == value},
        row[7:],
    )
    for row in pd.read_csv(REFERENCE / "rule_probabilities.csv").itertuples()
]


def test_the_reference_values():
    assert {rule for rule, *_ in ROWS} == set(RULES)
    for rule, d_prime, named, expected in ROWS:
        assert rule_probabilities(rule, d_prime, **named) == pytest.approx(expected, abs=1e-9)
        assert rule_probabilities(rule.lower(), d_prime, *named.values()) == pytest.approx(expected)


def test_each_rules_own_decisions():
    noise = np.random.default_rng(0).standard_normal((2, 4, count := 100_000))
    for rule, d_prime, named, expected in ROWS:
        x1, x2 = noise + d_prime * MEANS[..., None]
        said = RULES[rule].says_different(x1, x2, d_prime, *named.values()).mean(axis=1)
        error = np.sqrt(np.multiply(expected, np.subtract(1, expected)) / count)
        assert np.all(abs(said - expected) < 4 * error + 2 / count), (rule, d_prime, named)


@given(st.floats(0, 8), st.floats(-6, 6), st.floats(0, 6), st.floats(0, 6))
def test_classification_rules_never_pass_half_false_alarms(d_prime, c, k1, k2):
    for rule, *criteria in (
        ("independence",),
        ("CC1", c),
        ("CC2s", k1),
        ("CC2a", c, c + k1),
        ("RC2s", k1),
        ("RC2a", k1, k2),
    ):
        assert rule_probabilities(rule, d_prime, *criteria)[::3].mean() <= 0.5 + 1e-12
    assert rule_probabilities("CCext", d_prime, -7, 7)[::3].mean() > 0.5


@given(st.floats(0.3, 5), st.floats(0.05, 0.99))
def test_the_corner_rule_is_equation_1_with_products(d_prime, beta):
    tails = norm.sf(-np.log(beta) / d_prime + np.array([-1, 1]) * d_prime / 2)
    false_alarms, hits, *_ = rule_probabilities("LR1_corner", d_prime, 1 / beta)
    assert (false_alarms, hits) == pytest.approx((2 * tails.prod(), (tails**2).sum()))


@given(st.floats(0.3, 4), st.floats(0.3, 4), st.floats(0.3, 4))
def test_the_table_for_fitting_agrees_with_the_exact_integrals(d_prime, k1, k2):
    values = map(np.asarray, (d_prime, k1, k2))
    d, *criteria = values
    exact = rule_probabilities("LR2", d_prime, *FORMS["LR2"].to_parameters(d, *criteria))
    assert cumulative("LR2", d, *criteria) == pytest.approx(exact, abs=0.006)
    false_alarms = rule_probabilities("LR1", d_prime, beta := np.exp(k1 - 2))
    k = np.asarray(-(2**0.5) * norm.ppf(false_alarms[0] / 2))
    assert cumulative("LR1", d, k) == pytest.approx(
        rule_probabilities("LR1", d_prime, beta), abs=3e-4
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("DF3", 1), "no decision rule"),
        (("DF2", 1, 1), "takes d_prime and k1 and k2"),
        (("CC2a", 1, 0.5, 0.2), "lower criterion"),
        (("DF1", 1, -1), "0 or more"),
        (("LR1", 0, 1), "above 0 for a likelihood-ratio"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(UserError, match=message):
        rule_probabilities(*arguments)
