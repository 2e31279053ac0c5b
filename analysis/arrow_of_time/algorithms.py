"""The five algorithms behind one call, each also with early or late noise."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Array
from analysis.arrow_of_time.bayes import bayes_scores, exact_scores
from analysis.arrow_of_time.heuristic import heuristic_scores
from analysis.arrow_of_time.network import Network, train
from analysis.arrow_of_time.resdep import resdep_scores
from analysis.cache import Arrays, Cache
from configs.arrow_of_time import ArrowProtocol
from records.cells import number
from records.errors import UserError, suggestion
from stimuli.seeds import derive_seed
from stimuli.series import Process

METHODS = ("bayes", "exact", "network", "resdep", "heuristic")
TRAINING_SERIES, TRAINING_RUNS = 30_000, 3

# The SDs that supplement A.3.2 fitted: early in px, late in log odds. Its late 2.5 for Bayes was
# added to the odds themselves, which biases the answers; 15 gives a human threshold in log odds.
NOISY_SDS = {
    ("bayes", "early"): 21.0,
    ("bayes", "late"): 15.0,
    ("network", "early"): 19.0,
    ("network", "late"): 5.5,
}

Task = tuple[tuple[Process, ...], int]  # what a network is trained on, and the length


class Judge(NamedTuple):
    """An algorithm, perhaps with noise on each position (early) or on its score (late)."""

    method: str
    stage: str = ""
    sd: float = 0

    @classmethod
    def named(cls, name: str) -> Self:
        """Like `resdep`, `bayes-early` or `network-late:8`."""
        plain, _, sd = name.lower().replace("_", "-").partition(":")
        method, _, stage = plain.partition("-")
        if name.lower() in METHODS:
            return cls(method)
        if (method, stage) not in NOISY_SDS:
            known = [*METHODS, *map("-".join, NOISY_SDS)]
            raise UserError(f"{name!r} is no model of the arrow of time. {suggestion(name, known)}")
        try:
            return cls(method, stage, abs(number(sd)) if sd else NOISY_SDS[method, stage])
        except ValueError as error:
            raise UserError(f"The SD in {name}: {error}") from None

    def __str__(self) -> str:
        return f"{self.method}-{self.stage}:{self.sd:g}" if self.stage else self.method


class Algorithms:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache

    def scores(
        self, judge: Judge, series: Array, process: Process, seed: int = 0, order: int | None = None
    ) -> Array:
        """Positive for forward, and zero for a tie. `order` is the most that ResDep may fit."""
        if judge.stage:
            random, clean = np.random.default_rng(seed), Judge(judge.method)
            if judge.stage == "early":
                return self.scores(clean, random.normal(series, judge.sd), process)
            return random.normal(self.scores(clean, series, process), judge.sd)
        if judge.method == "network":
            return self.network(((process,), series.shape[1])).scores(series)
        if judge.method == "resdep":
            return resdep_scores(series, order)
        if judge.method == "heuristic":
            heavy_tailed = (process.noise.exponent or 0) > 1
            return heuristic_scores(series, "super_gaussian" if heavy_tailed else "bimodal")
        return (bayes_scores if judge.method == "bayes" else exact_scores)(series, process)

    def network(self, task: Task) -> Network:
        return Network(*self.cache.get(best_network, *task))

    def train(self, tasks: Iterable[Task]) -> None:
        longest_first = sorted(dict.fromkeys(tasks), key=lambda task: -task[1])
        self.cache.fill(best_network, longest_first, "Training networks")


def conditions_of(protocol: ArrowProtocol) -> list[Task]:
    """Every one that a session can ask an answer for."""
    return [
        ((Process.of(protocol.series, exponent),), length)
        for family in protocol.families
        for exponent, length in (
            *family.conditions,
            *((exponent, max(family.lengths)) for exponent in family.warm_up_exponents),
        )
    ]


def resdep_order(protocol: ArrowProtocol) -> int | None:
    """Where lengths vary, the paper fits no more than 5 at any of them."""
    return 5 if any(len(family.lengths) > 1 for family in protocol.families) else None


def labelled_series(
    processes: tuple[Process, ...], count: int, length: int, purpose: str
) -> tuple[Array, NDArray[np.bool_]]:
    """Simulated series in random order, half of them forward. Each purpose gets other ones."""
    random = np.random.default_rng(derive_seed(purpose, processes, length))
    series = np.vstack([each.draw(random, count // len(processes), length) for each in processes])
    series, forward = random.permutation(series), np.arange(len(series)) % 2 == 0
    series[~forward] = series[~forward, ::-1]
    return series, forward


def credit(scores: Array, forward: NDArray[np.bool_]) -> Array:
    """1 if right, 0 if wrong, and a half for a tie."""
    return np.asarray((1 + np.sign(scores) * np.where(forward, 1, -1)) / 2)


def best_network(processes: tuple[Process, ...], length: int) -> Arrays:
    series, forward = labelled_series(processes, TRAINING_SERIES, length, "training")
    # Uniform noise shows only in the largest residuals, which most runs from a shift of 0 miss.
    shift = -1 if processes[0].noise.exponent is None else 0
    runs = [train(series, forward, np.random.default_rng(n), shift) for n in range(TRAINING_RUNS)]
    return [np.asarray(part) for part in min(runs, key=lambda run: run[1])[0]]
