"""`simulate`, `analyze`, `fit rules` and `power` on the same-different task."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from analysis.same_different.forms import FORMS, fitted_as
from analysis.same_different.rules import RULES
from motionlab import UserError, estimate_power, fit_rules, load_study
from tests.same_different.cohorts import decided_counts
from tests.support import Lab

PAIRS = ["AA", "AB", "BA", "BB"]


def counts_of(trials):
    main = trials[trials["phase"] == "main"]
    table = pd.crosstab(main["first"] + main["second"], main["rating"])
    return table.reindex(columns=np.arange(1.0, 7), fill_value=0).to_numpy()


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_is_a_model_that_its_own_fit_recovers(lab, rule):
    (lab.study.configs / "orderings/same-different.csv").write_text(
        "observer,reference_deg,difference_deg\n1,-45,8\n"
    )
    lab.edit("protocols/same-different.yaml", "blocks: 10", "blocks: 50")
    lab.do(f"simulate same-different --model {rule}")
    counts = counts_of(load_study(lab.root))
    assert counts.any(axis=0).sum() == (6 if FORMS[fitted_as(rule)].nests else 2)
    (fit,) = fit_rules([counts], [rule]).itertuples()
    assert (fit.d_prime, fit.fit_p > 1e-4) == (pytest.approx(8 / 3.6, abs=0.15), True)


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("paper") / "study")
    lab.do("simulate same-different")
    lab.do("simulate same-different-binary")
    assert "Warning" not in lab.do("analyze")
    return lab


def table(lab, name, protocol="same-different"):
    return pd.read_csv(lab.study.results / f"{protocol}_simulated_{name}.csv")


def test_the_report_finds_the_simulated_rule_and_its_noise(analysed):
    group = table(analysed, "rules_group").iloc[0]
    assert (group["rule"], group["verdict"], group["observers"]) == ("DF2", "best", 54)
    fits = table(analysed, "rules").query("rule == 'DF2'")
    assert (fits["difference_deg"] / fits["d_prime"]).median() == pytest.approx(3.6, abs=0.15)
    own = counts_of(load_study(analysed.root, protocol="same-different").query("observer == '30'"))
    expected = fit_rules([own], ["DF2"])["d_prime"][0]
    assert fits.set_index("observer")["d_prime"][30] == pytest.approx(expected, abs=1e-4)
    assert table(analysed, "rules_best")["d_prime_low"].notna().all()

    slopes = table(analysed, "paper_slopes").query("among == 'all'")
    assert slopes["slope"].tolist() == pytest.approx([0.93, 0.86], abs=0.04)
    anova = table(analysed, "paper_residuals").set_index(["rule", "effect"])
    assert anova.loc["DF2", ["df1", "df2"]].values.tolist() == [[4, 212], [3, 159], [12, 636]]
    assert anova.loc[("DF1", "pair"), "f"] > 20 * anova.loc[("DF2", "pair"), "f"]
    assert (table(analysed, "paper_false_alarms")["p_over_half"] < 0.05).all()
    control = table(analysed, "paper_false_alarms", "same-different-binary")
    assert control["false_alarms"].mean() == pytest.approx(0.8, abs=0.03)
    page = (analysed.study.results / "report.html").read_text("utf-8")
    assert "there is no winner" in page
    assert "does not overturn" in page


def test_odd_observers_are_named_in_the_report(lab):
    lab.do("simulate same-different --observers 3")
    for path, rate in zip(
        lab.csvs(), (lambda same: 6 - 5 * same, lambda same: 1 + 0 * same), strict=False
    ):
        rows = pd.read_csv(path)
        rows.assign(rating=rate(rows["first"] == rows["second"])).to_csv(path, index=False)
    assert "Warning" not in lab.do("analyze")
    page = (lab.study.results / "report.html").read_text("utf-8")
    assert "Observer 1 has no best rule: at ceiling" in page
    assert "Observer 2 has no best rule: " in page
    assert "Summed over 1 observer" in page


def test_fit_rules_on_a_session_and_on_other_layouts(analysed, lab):
    (session,) = analysed.study.data.glob("subject-30/*.csv")
    counts = counts_of(pd.read_csv(session))
    expected = fit_rules([counts]).set_index("rule")["d_prime"].to_dict()
    cells = [
        (pair, rating, n)
        for pair, row in zip(PAIRS, counts, strict=True)
        for rating, n in enumerate(row, 1)
    ]
    angle = {"A": "9", "B": "10,5"}
    lines = [
        f"x;{angle[pair[0]]};{angle[pair[1]]};{7 - rating};{n};{pair}" for pair, rating, n in cells
    ]
    (lab.root / "t.csv").write_text("\n".join(["Sub;S1;S2;Resp;N;Pair", *lines]))
    other = "t.csv --response Resp --count N --different 1 --by Sub"
    for line in (session, f"{other} --first S1 --second S2", f"{other} --pair Pair"):
        found = lab.as_json(f"fit rules {line} --bootstrap 0")
        assert {row["rule"]: row["d_prime"] for row in found} == expected
    assert found[0].keys() >= {"Sub", "rule", "d_prime", "log_likelihood", "aic"}
    assert "best: DF2, d′ 2.09 [1." in lab.do(f"fit rules {session}")


def test_fit_rules_with_only_same_or_different(lab):
    cells = {
        ("same", "Same"): 8,
        ("same", "diff"): 5,
        ("Different", "same"): 4,
        ("different", "D"): 9,
    }
    lines = [
        f"{who},{pair},{said}"
        for who in "ab"
        for (pair, said), n in cells.items()
        for _ in range(n)
    ]
    (lab.root / "t.csv").write_text("\n".join(["who,pair,response", *lines]))
    found = {row["rule"]: row for row in lab.as_json("fit rules t.csv --pair pair --where who=a")}
    assert set(found) == {"independence", "CC2s", "DF1", "LR1", "LR1_corner"}
    assert found["DF1"]["d_prime"] == pytest.approx(1.885, abs=0.001)
    assert "no winner: DF1" in lab.do(
        "fit rules t.csv --pair pair --by who --rule DF1 --rule LR1"
    ).replace("LR1 (mean d′ 1.53), ", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B,s\nA,C,d", "the rules are for two"),
        ("A,A,0\nA,B,1", "Say which means different"),
        ("A,A,1\nA,B,3\nB,B,maybe", "row 4, column response: 'maybe' is no answer"),
        ("A,A,1\nA,B,3\nB,B,999", "run from 1 to 999"),
    ],
)
def test_answers_that_are_unclear(lab, text, message):
    (lab.root / "t.csv").write_text(f"first,second,response\n{text}")
    assert message in lab.refused("fit rules t.csv")


def test_power_for_rules_matches_a_direct_simulation_on_any_backend(lab):
    options = {"truth": 1, "studies": 60, "rules": ["DF1", "LR1"]}
    with parallel_config("threading"):
        table = estimate_power("same-different", [180, 720], [10], **options)
    line = "power same-different --trials 180 --trials 720 --observers 10 --d-prime 1 --studies 60"
    assert lab.as_json(f"{line} --rule DF1 --rule LR1") == [
        pytest.approx(row) for row in table.to_dict("records")
    ]
    assert (lab.study.results / "power_same-different.png").exists()

    row = table.query("trials == 720 and true_rule == 'DF1'").iloc[0]
    direct = fit_rules(decided_counts("DF1", 1, 600), ["DF1", "LR1"]).query("rule == 'DF1'")
    assert row["sd"] == pytest.approx(direct["d_prime"].std(), rel=0.15)
    assert row["found_per_observer"] == pytest.approx(
        (direct["verdict"] == "best").mean(), abs=0.07
    )
    assert table.groupby("trials")["found_per_study"].mean().is_monotonic_increasing


def test_power_for_thresholds(lab):
    one, pooled = lab.as_json("power arrow-of-time --threshold 0.6 --observers 9 --studies 60")
    assert (one["noise"], one["threshold"], pooled["observers"]) == ("bimodal", 0.6, 9)
    assert one["sd"] / pooled["sd"] == pytest.approx(3, rel=0.35)
    assert min(one["covered"], pooled["covered"]) > 0.9
    with pytest.raises(UserError, match="measures no threshold"):
        estimate_power("arrow-of-time-demo")
