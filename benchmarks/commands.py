"""Whole commands and the Python API, from a cold start, at the papers' size and a tenth of it."""

import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from motionlab import generate_series, load_study

REPEATS = 3


def seconds(study, line):
    start = time.perf_counter()
    command = [sys.executable, "-m", "motionlab", *line.split()]
    subprocess.run(command, cwd=study, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def one_study(study, protocol, observers):
    simulate = f"simulate {protocol} --observers {observers}"
    if observers == 10:  # with experiment 2, as in the paper
        seconds(study, "simulate arrow-of-time-frozen --model bayes-early")
    times = {"simulate": seconds(study, simulate), "analyze": seconds(study, "analyze")}
    times["analyze again"] = seconds(study, "analyze")
    session = next(study.glob("data/subject-1/*session-1*.csv")).relative_to(study)
    for out in ("frames", "film.mp4"):
        times[f"replay to {out}"] = seconds(study, f"replay {session} --trial 11 --out {out}")
    times["load_study"] = min(timeit.repeat(lambda: load_study(study), number=1, repeat=2))
    return times


def plain_series(count):
    """The same series as one would write them with NumPy and SciPy."""
    normal = np.random.default_rng(1).standard_normal((count, 500))
    noise = 50.0662 * np.sign(normal) * np.abs(normal) ** 0.5
    return lfilter([1], [1, -0.4, -0.2, -0.1, -0.05], noise)[:, 400:]


def main():
    print(f"Median seconds of {REPEATS}")
    print(f"--help: {statistics.median(seconds('.', '--help') for _ in range(REPEATS)):.2f}")
    for protocol, sizes in (("same-different", (5, 54)), ("arrow-of-time", (1, 10))):
        for observers in sizes:
            runs = []
            for _ in range(REPEATS):
                with tempfile.TemporaryDirectory() as folder:
                    runs.append(one_study(Path(folder), protocol, observers))
            medians = [f"{k} {statistics.median(run[k] for run in runs):.2f}" for k in runs[0]]
            print(f"{protocol}, {observers} observers: {', '.join(medians)}")
    for count in (40, 1000, 100_000):
        ours, plain = (
            1e3 * statistics.median(timeit.repeat(make, number=1, repeat=5))
            for make in (
                lambda count=count: generate_series("bimodal", 0.5, count=count, seed=1),
                lambda count=count: plain_series(count),
            )
        )
        print(f"generate_series, {count}: {ours:.2f} ms; NumPy with SciPy's lfilter {plain:.2f} ms")


if __name__ == "__main__":
    main()
