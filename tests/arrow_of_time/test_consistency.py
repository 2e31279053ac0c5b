import numpy as np
import pandas as pd
import pytest

from analysis.arrow_of_time.consistency import consistency_table


def credits(lengths, **judges):
    return pd.DataFrame({"noise": "bimodal", "exponent": 0.5, "length": lengths, **judges})


def test_a_worked_table_with_a_tie():
    table = consistency_table(
        credits(8, a=[1] * 7 + [0] * 3 + [1], b=[1] * 5 + [0] * 4 + [1, 0.5]), [("a", "b")]
    )
    for row in table.itertuples():
        assert (row.series, row.observed, row.expected) == pytest.approx((10, 0.7, 0.54))
        assert row.kappa == pytest.approx(0.16 / 0.46)
    assert table["band_low"][0] < 0.54 < table["band_high"][0]


def test_independent_judges_have_no_kappa_although_pooling_would_give_them_one():
    random, chances = np.random.default_rng(0), np.repeat([0.5, 0.6, 0.8, 0.97, 1], 40)
    judges = {str(n): 1.0 * (random.random(200) < chances) for n in range(600)}
    pairs = [(str(n), str(n + 1)) for n in range(0, 600, 2)]
    within, pooled = (
        consistency_table(credits(lengths, **judges), pairs).query("noise == 'all'")
        for lengths in (chances * 100, 1)
    )
    assert abs(within["kappa"].mean()) < 0.015
    assert (within["p"] < 0.05).mean() < 0.07
    assert pooled["kappa"].mean() > 0.18


def test_equal_answers_give_one_and_perfect_ones_nothing():
    answers = [1, 0, 1, 1] * 10 + [1] * 40
    table = consistency_table(credits([4] * 40 + [9] * 40, a=answers, b=answers), [("a", "b")])
    np.testing.assert_array_equal(table["kappa"], [1, np.nan, 1])
    assert table["p"].iloc[-1] < 1e-6
