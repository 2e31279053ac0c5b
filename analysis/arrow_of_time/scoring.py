"""A protocol's answered main trials, with each algorithm's credit on the very series shown."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from joblib import cpu_count

from analysis.arrays import Array
from analysis.arrow_of_time.algorithms import METHODS, Algorithms, Judge, Task, credit, resdep_order
from analysis.dataset import LoggedSession
from configs.arrow_of_time import ArrowProtocol
from stimuli.seeds import derive_seed
from stimuli.series import Process

CONDITION = ["noise", "exponent", "length"]
OBSERVERS = "observers"  # a column of credits, beside the algorithms'
SEEN = {f"{method}_seen": method for method in METHODS if method != "network"}

_Batch = tuple[np.ndarray, Process, Array]  # rows of the table, and their process and series


class Scored:
    """`main` has every main trial, and `trials` those answered. Equal series share a `series`."""

    def __init__(
        self, sessions: Sequence[LoggedSession], trials: pd.DataFrame, algorithms: Algorithms
    ) -> None:
        self.algorithms = algorithms
        protocols = [each.protocol for each in sessions if isinstance(each.protocol, ArrowProtocol)]
        self.protocol, self.order = protocols[0], resdep_order(protocols[0])
        # A session is judged by its own process, should the settings have changed between them.
        self._settings = list(dict.fromkeys(protocol.series for protocol in protocols))
        settings = [self._settings.index(protocol.series) for protocol in protocols]
        trials = trials.assign(
            settings=np.repeat(settings, [len(s.columns["trial"]) for s in sessions])
        )
        main = trials[trials["phase"] == "main"]
        self.main = main.assign(series=pd.factorize(main["series_px"].map(tuple))[0])
        self.trials = self.main[self.main["outcome"] == "answered"].reset_index(drop=True)
        self.trials[OBSERVERS] = self.trials["correct"]

    def tasks(self) -> list[Task]:
        return [((process,), len(rows[0])) for _, process, rows in self._batches("length")]

    def score(self) -> None:
        for method in METHODS:
            self.trials[method] = self.credits(Judge(method))
        cut_short = self.trials["positions_seen"] < self.trials["length"]
        for column, method in SEEN.items():
            partly = self.credits(Judge(method), "positions_seen", cut_short)
            self.trials[column] = np.where(cut_short, partly, self.trials[method])

    def credits(self, judge: Judge, points: str = "length", only: pd.Series | None = None) -> Array:
        """Equal series get the same noise, so a noisy judge too has one answer for each."""
        credits = np.full(len(self.trials), np.nan)
        forward = (self.trials["direction"] == "forward").to_numpy()

        def fill(batch: _Batch) -> None:
            places, process, rows = batch
            series, which = np.unique(rows, axis=0, return_inverse=True)
            seed = derive_seed(judge.method, judge.stage, process, series.shape[1])
            scores = self.algorithms.scores(judge, series, process, seed, self.order)
            credits[places] = credit(scores[which], forward[places])

        with ThreadPoolExecutor(cpu_count()) as threads:  # NumPy lets them run side by side
            list(threads.map(fill, self._batches(points, only)))
        return credits

    def process(self, exponent: float, settings: int = 0) -> Process:
        """The exponent is as in the table, where none is NaN."""
        return Process.of(self._settings[settings], None if np.isnan(exponent) else exponent)

    def conditions(self) -> pd.DataFrame:
        """Those with answers, in the protocol's order."""
        planned = [
            (family.noise, np.nan if exponent is None else exponent, length)
            for family in self.protocol.families
            for exponent, length in family.conditions
        ]
        answered = self.trials[CONDITION].drop_duplicates()
        in_order = pd.DataFrame(planned, columns=CONDITION).merge(answered)
        return pd.concat([in_order, answered]).drop_duplicates(ignore_index=True)

    def _batches(self, points: str, only: pd.Series | None = None) -> Iterator[_Batch]:
        trials = self.trials if only is None else self.trials[only]
        settings, exponents = trials["settings"].to_numpy(), trials["exponent"].to_numpy()
        series_px, counts = trials["series_px"].to_numpy(), trials[points].to_numpy()
        groups = trials.groupby(["settings", "exponent", points], dropna=False).ngroup().to_numpy()
        for rows in pd.Series(groups).groupby(groups).indices.values():
            rows = np.asarray(rows)
            process = self.process(exponents[rows[0]], settings[rows[0]])
            series = np.array([values[: counts[rows[0]]] for values in series_px[rows]])
            yield trials.index.to_numpy()[rows], process, series


def condition_label(noise: str, exponent: float, length: int | None = None) -> str:
    name = {"gaussian": "Gaussian", "smoothed_uniform": "Uniform"}.get(noise, f"r = {exponent:g}")
    return name if length is None else f"{name}, {length}"
