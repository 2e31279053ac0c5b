"""`analyze` on simulated copies of both experiments, at the paper's size."""

import shutil

import numpy as np
import pandas as pd
import pytest

from analysis.arrow_of_time.algorithms import Algorithms, Judge
from analysis.cache import Cache
from motionlab import classify_series, fit_psychometric, load_study
from stimuli.series import Process
from tests.arrow_of_time.expected import BY_EXPONENT, BY_LENGTH, accuracy
from tests.support import Lab


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("paper") / "study")
    lab.do("simulate arrow-of-time --observers 9")
    nine = (lab.study.configs / "orderings/arrow-of-time.csv").read_text().splitlines()
    (lab.study.configs / "orderings/arrow-of-time.csv").write_text(f"{nine[0]}\n{nine[-1]}\n")
    lab.do("simulate arrow-of-time --model bayes-early:500")  # observer 10 can only guess
    lab.do("simulate arrow-of-time-frozen --model bayes-early")
    assert "Training networks" in lab.do("analyze")
    return lab


def table(lab, name, protocol="arrow-of-time"):
    path = lab.study.results / f"{protocol}_simulated_{name}.csv"
    return pd.read_csv(path, dtype={"observer": str})


def frozen(lab, name):
    return table(lab, name, "arrow-of-time-frozen")


def test_the_networks_accuracy(analysed):
    algorithms = Algorithms(Cache(analysed.study.results / "cache"))
    settings = analysed.library.protocol("arrow-of-time").series
    expected = {(r, 100): row["network"] for r, row in BY_EXPONENT.items()}
    expected |= {(0.5, length): row["network"] for length, row in BY_LENGTH.items()}
    for (exponent, length), percent in expected.items():
        process = Process.of(settings, exponent)
        for decimals in (12, 0):
            found = accuracy(
                lambda x, p=process, d=decimals: algorithms.scores(Judge("network"), x.round(d), p),
                exponent,
                length,
                4000,
            )
            assert found > percent - (5 if 8 <= length <= 20 else 3), (exponent, length)
            assert exponent != 1 or found < 53
        print(exponent, length, percent, found)


def test_thresholds_are_those_of_the_counts_and_near_the_heuristics_known_ones(analysed):
    trials = load_study(analysed.root, protocol="arrow-of-time")
    own = trials.query("observer == '3' and phase == 'main' and noise == 'bimodal'")
    rows = table(analysed, "thresholds_by_exponent").set_index(["curve", "observer", "judge"])
    scores = classify_series(own["series_px"], "resdep")
    resdep = (scores > 0) == (own["direction"] == "forward")
    for judge, correct in (("observers", own["correct"]), ("resdep", resdep)):
        fit, row = fit_psychometric(own["exponent"], correct), rows.loc["Bimodal", "3", judge]
        assert (row.threshold_low, row.threshold) == pytest.approx(
            (fit.threshold_low, fit.threshold), rel=1e-5
        )

    kept = rows.xs(("pooled without flagged", "observers"), level=(1, 2))["threshold"]
    assert kept.to_dict() == pytest.approx({"Bimodal": 0.65, "Super-Gaussian": 1.45}, abs=0.06)
    for who, judge in (("10", "observers"), ("pooled", "bayes")):  # at chance, and at ceiling
        row = rows.loc["Bimodal", who, judge]
        assert (np.isnan(row.threshold), row.note) == (True, "threshold outside the tested range")


def test_screening_bonus_and_blocks(analysed):
    assert set(table(analysed, "screening").query("result == 'flagged'")["observer"]) == {"10"}
    accuracies = table(analysed, "accuracy").fillna({"exponent": 0})
    hard = accuracies[accuracies["exponent"].isin([1.41, 0.76, 0])].groupby("observer")["correct"]
    bonus = table(analysed, "bonus").set_index("observer")["result"]
    assert set(bonus) == {"earned", "not earned"}
    assert (bonus == "earned").to_dict() == (hard.min() > 26).to_dict()

    blocks = table(analysed, "blocks").query("observer != '10'")
    assert (len(blocks), set(blocks["answered"])) == (9 * 16, {40})
    assert (blocks["observers"] == blocks["heuristic"]).all()
    assert len(table(analysed, "distances")) == 4 * 2 * 2


def test_generalisation_exchanges_the_labels_between_families_as_in_the_paper(analysed):
    matrix = table(analysed, "generalisation").set_index("trained_on")
    assert matrix.loc["r = 0.8", "r = 0.1"] > 0.97 > 0.03 > matrix.loc["r = 0.8", "r = 6"]
    assert matrix.loc["r = 0.5", "Uniform"] > 0.85
    assert min(matrix.loc["r = 0.5 and 1.7", ["r = 0.5", "r = 1.8"]]) > 0.75
    assert len(table(analysed, "weights")) == 17 * (100 + 910)


def test_experiment_2_recovers_its_simulated_observers(analysed):
    assert not frozen(analysed, "identical_series")["differing"].any()
    noisy = frozen(analysed, "noisy_observers").set_index("judge")
    assert noisy.loc["bayes-early", "noise_sd"] == pytest.approx(21, abs=3)
    assert noisy["deviance_from_observers"].idxmin() == "bayes-early"
    times = frozen(analysed, "response_times")
    assert times["median_rt_s"].tolist() == pytest.approx(0.25 * times["length"] + 0.4)

    pairs = frozen(analysed, "consistency").query("noise == 'all'")
    assert len(pairs) == 9 * 8 / 2
    more = frozen(analysed, "algorithm_consistency").query("noise == 'all'")
    more = more.set_index(["first", "second"])
    assert (more.loc[("bayes", "exact"), "kappa"] > 0.4, more["series"].max()) == (True, 9000)
    assert more.loc[("bayes", "resdep"), "series"] == 6000  # ResDep ties at 8 points and under
    assert len(frozen(analysed, "noisy_consistency").query("noise == 'all'")) == 4 * 4 + 6


def test_early_answers_altered_series_and_half_a_session(analysed, tmp_path):
    lab = Lab(tmp_path / "study")
    shutil.copytree(analysed.study.results / "cache", lab.study.results / "cache")
    for observer in ("2", "11", "12"):
        shutil.copytree(
            analysed.study.data / f"subject-{observer}", lab.study.data / f"subject-{observer}"
        )
    _, second_day = sorted(lab.study.data.glob("subject-2/*arrowoftime_*.csv"))
    second_day.unlink()
    second_day.with_suffix(".json").unlink()
    (path,) = lab.study.data.glob("subject-11/*.csv")
    rows = pd.read_csv(path, dtype=str)
    rows.loc[40:79, "positions_seen"] = ["1", "7", "30", "99"] * 10
    rows.loc[399, "series_px"] = "[1.5, 2.5]"
    rows.to_csv(path, index=False)

    output = lab.do("analyze")
    assert "Warning" not in output
    assert "they differ for observers 11" in (lab.study.results / "report.html").read_text("utf-8")
    assert list(table(lab, "bonus")["result"]) == ["not yet known"]
    scored = frozen(lab, "trial_credits").query("observer == '11' and length == 100")
    shown = load_study(lab.root, protocol="arrow-of-time-frozen").query("observer == '11'")[40:80]
    for row, trial in zip(scored.itertuples(), shown.itertuples(), strict=True):
        seen = trial.series_px[: trial.positions_seen]
        score = classify_series(seen, "bayes", exponent=0.5)[0] if len(seen) > 1 else 0
        sign = 1 if trial.direction == "forward" else -1
        assert (row.bayes_seen, row.bayes) == ((1 + sign * np.sign(score)) / 2, 1)


@pytest.mark.parametrize("model", ["bayes", "exact", "resdep", "network", "network-late:0.1"])
def test_each_algorithm_is_a_model_for_simulate(analysed, lab, model):
    shutil.copytree(analysed.study.results / "cache", lab.study.results / "cache")
    lab.do(f"simulate arrow-of-time-frozen --observers 1 --model {model}")
    answered = [float(row["correct"]) for row in lab.rows() if row["phase"] == "main"]
    credits = frozen(analysed, "trial_credits").query("observer == '2'")[model.partition("-")[0]]
    assert np.mean((credits == answered)[credits != 0.5]) > (0.97 if "late" in model else 0.999)
    assert lab.sidecar()["model"] == model
