"""The paper's method, against its definitions and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.same_different.cohort import Cohort
from analysis.same_different.paper import least_squares as method
from analysis.same_different.paper.petrov import identity_item, symmetry_table
from analysis.same_different.paper.roc import z_roc
from analysis.same_different.paper.statistics import (
    mean_test,
    repeated_measures_anova,
    total_least_squares,
)
from motionlab import rule_probabilities
from tests.same_different.cohorts import MEANS, decided_counts


def cohort_of(rule, d_prime, observers, ratings=6):
    blocks = decided_counts(rule, d_prime, 10 * observers, 18, ratings).reshape(
        observers, 10, 4, -1
    )
    return Cohort(
        pd.DataFrame({"observer": range(observers), "difference_deg": 4}), blocks.astype(float)
    )


def test_the_anova_equals_its_sums_of_squares():
    values = np.random.default_rng(0).normal(size=(9, 5, 4)) + np.arange(4) / 3

    def effect(*axes):
        part = values.mean(axis=tuple({0, 1, 2} - set(axes)), keepdims=True)
        for axis in axes:
            part = part - part.mean(axis=axis, keepdims=True)
        df = np.prod([values.shape[axis] - 1 for axis in axes])
        return (np.broadcast_to(part, values.shape) ** 2).sum() / df, df

    for found, axes in zip(repeated_measures_anova(values), ((1,), (2,), (1, 2)), strict=True):
        (above, df1), (below, df2) = effect(*axes), effect(0, *axes)
        assert found == pytest.approx(
            (above / below, df1, df2, stats.f.sf(above / below, df1, df2))
        )


def test_slopes_their_test_and_the_correction():
    x, y = np.random.default_rng(0).normal(size=(2, 5)) + np.arange(5)
    axis = np.linalg.svd(np.c_[x - x.mean(), y - y.mean()])[2][0]
    assert total_least_squares(x, y)[0] == pytest.approx(axis[1] / axis[0])
    test = mean_test(np.append(y, np.nan), 1)
    assert (test["t"], test["p"]) == pytest.approx(stats.ttest_1samp(y, 1)[:2])
    perfect = np.array([[[180, 0], [0, 180], [0, 180], [180, 0]]])
    assert np.ravel(z_roc(perfect)) == pytest.approx([-3.197, 3.197], abs=0.001)


def test_the_two_sided_corner_rule_is_its_region():
    x1, x2 = np.random.default_rng(0).standard_normal((2, 4, 200_000)) + 1.5 * MEANS[..., None]
    ks, points = method._criteria(90, True), method.model_points("LR2", 1.5).reshape(90, 90, 4)
    for first, second in ((20, 60), (50, 30), (35, 35)):
        k = np.where(x2 > x1, ks[first], ks[second])
        said = (np.maximum(x1, x2) > k) & (np.minimum(x1, x2) < -k)
        assert points[first, second] == pytest.approx(said.mean(axis=1), abs=0.004)
    assert points[35, 35] == pytest.approx(
        rule_probabilities("LR1_corner", 1.5, np.exp(1.5 * ks[35]))
    )


@pytest.mark.parametrize("rule", ["DF1", "DF2", "LR1", "LR2", "CC1", "CC2s", "CC2a", "RC2a"])
def test_least_squares_equals_a_plain_search_near_its_result(rule):
    cohort = cohort_of("DF2", 2, 2)
    cohort.by_block[0, 3, 1] = 0  # a block without one pair
    fit = method.least_squares(rule, cohort.by_block)
    assert np.isnan(fit.points[0, 3]).all()
    for points, nearest, d_prime in zip(fit.points, fit.nearest, fit.d_prime, strict=True):
        usable = ~np.isnan(points[..., 0])
        assert (points[usable][:, ::3].mean(axis=1).max() <= 0.5) == (rule[1] == "C")

        def cost(r):
            return (r**2).sum(-1) + (r[..., 0] + r[..., 3]) ** 2 + (r[..., 1] + r[..., 2]) ** 2

        costs = [
            cost(points[usable][:, None] - method.model_points(rule, d_prime + step))
            .min(axis=1)
            .sum()
            for step in (0, -0.5, -0.1, -0.05, 0.05, 0.1, 0.5)
        ]
        assert (np.argmin(costs), costs[0]) == (
            0,
            pytest.approx(cost(points - nearest)[usable].sum()),
        )


@pytest.mark.parametrize(("rule", "bias"), [("DF1", 0.04), ("DF2", 0.17), ("LR1", 0.05)])
def test_its_bias_is_that_of_a_separate_implementation(rule, bias):
    found = method.least_squares(rule, cohort_of(rule, 2.4, 150).by_block).d_prime
    assert found.mean() - 2.4 == pytest.approx(bias, abs=0.04)


@pytest.mark.parametrize(("rule", "case"), [("DF1", 1), ("CC1", 2), ("DF2", 3)])
def test_symmetry_sorts_observers_into_the_cases_of_table_2(rule, case):
    cohort = cohort_of(rule, 2.4, 60, ratings=2 if rule == "CC1" else 6)
    table = symmetry_table(cohort)
    assert (table["case_binary"] == case).mean() > 0.6
    if rule == "DF2":
        assert (table["case_ratings"] == 3).mean() > 0.75
        halves = cohort.by_block[0, :, 1:3].reshape(10, 2, 2, 3).sum(axis=-1)
        chi_square = sum(stats.chi2_contingency(each, correction=False)[0] for each in halves)
        assert table["p_ab_ba_binary"][0] == pytest.approx(stats.chi2.sf(chi_square, 10))


def test_the_cc1_identity_holds_for_cc1_and_not_for_differencing():
    rejected = [
        (
            identity_item(cohort_of(rule, 1.5, 200, 2), pd.Series([2] * 200)).table["p_binary"]
            < 0.05
        ).mean()
        for rule in ("CC1", "DF1")
    ]
    assert rejected[0] < 0.08 < 0.4 < rejected[1]
