"""Each public function at the papers' size and at ten times that: time, and peak allocation."""

import tempfile
import timeit
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from commands import measure, new_study
from scipy.signal import lfilter
from timing import race

import motionlab
from tests.same_different.cohorts import decided_counts


def calls(times, study):
    random, series = (
        np.random.default_rng(times),
        partial(motionlab.generate_series, "bimodal", 0.5),
    )
    yield "load_study", partial(motionlab.load_study, study)
    yield "generate_series", partial(series, count=6400 * times)
    for method in ("bayes", "exact", "heuristic", "resdep", "network"):
        batch = series(count=6400 * times)
        yield (
            f"classify_series, {method}",
            partial(motionlab.classify_series, batch, method, "bimodal", 0.5),
        )
    levels = np.linspace(0, 1, 7 * times)
    correct = random.binomial(40, 0.5 + 0.49 * levels)
    yield "fit_psychometric", partial(motionlab.fit_psychometric, levels, correct, 40)
    d_primes = random.uniform(0.5, 3, 54 * times)
    yield "rule_probabilities, LR2", partial(motionlab.rule_probabilities, "LR2", d_primes, 1, 2)
    counts = decided_counts("DF2", 1.5, 54 * times)
    yield "fit_rules", partial(motionlab.fit_rules, counts)
    yield "compare_rules", partial(motionlab.compare_rules, motionlab.fit_rules(counts))
    yield "estimate_power", partial(motionlab.estimate_power, "same-different", studies=10 * times)


def plain_series(count):
    """The same series as one would write them with NumPy and SciPy."""
    normal = np.random.default_rng(1).standard_normal((count, 500))
    noise = 50.0662 * np.sign(normal) * np.abs(normal) ** 0.5
    return lfilter([1], [1, -0.4, -0.2, -0.1, -0.05], noise)[:, 400:]


def plain_study(study):
    """Without any check of the files."""
    return pd.concat(map(pd.read_csv, study.glob("data/*/*_data.csv")))


def main():
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            study = new_study(Path(folder, "study"), times)
            measure(study, "simulate same-different")
            for name, call in calls(times, study):
                best_s = min(timeit.repeat(call, number=1, repeat=2))
                tracemalloc.start()
                call()
                peak_mb = tracemalloc.get_traced_memory()[1] / 2**20
                tracemalloc.stop()
                print(
                    f"{times:2}×  {name:<30}{1000 * best_s:10,.1f} ms {peak_mb:6,.0f} MB",
                    flush=True,
                )
            race("load_study against pandas", motionlab.load_study, plain_study, [study] * 3)
    for count in (40, 1000, 100_000):
        race(
            f"generate_series, {count:,}, against NumPy with lfilter",
            lambda count: motionlab.generate_series("bimodal", 0.5, count=count),
            plain_series,
            [count] * 5,
        )


if __name__ == "__main__":
    main()
