"""Model observers: functions from the clips shown to an answer and a time.

Their randomness derives from the session's seed and the stimulus, so a resumed session gives the
same answers as an unbroken one. Their response times are placeholders, not a model of people.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analysis.arrow_of_time.algorithms import Algorithms, Judge, conditions_of, resdep_order
from analysis.cache import Cache
from analysis.rules import Differencing
from configs.arrow_of_time import ArrowProtocol
from configs.protocol import Protocol
from records.errors import UserError, suggestion
from stimuli.answers import GREEN, RED, Answer, Model
from stimuli.clips import Clip, DiskPath, DotMotion, Scale
from stimuli.seeds import derive_seed
from stimuli.series import Process

_RESPONSE_S = 0.4

# d′ is then 1.11 at 4° and 2.22 at 8°; the paper's groups had 1.04 and 2.40.
DIRECTION_NOISE_DEG = 3.6
FALSE_ALARM_RATES = (0.80, 0.55, 0.35, 0.18, 0.06)  # that symmetric criteria would give
ASYMMETRY = 0.3

_normal_quantile = NormalDist().inv_cdf


def _watcher(
    protocol: ArrowProtocol, algorithms: Algorithms, judge: Judge, seed: int, clips: Sequence[Clip]
) -> Answer:
    """Watches the whole series, and tosses a coin on a tie."""
    path = clips[0]
    assert isinstance(path, DiskPath)
    own_seed, process = (
        derive_seed(seed, *path.series_px),
        Process.of(protocol.series, path.exponent),
    )
    series = np.array([path.series_px])
    score = algorithms.scores(judge, series, process, own_seed, resdep_order(protocol))[0]
    forward = score > 0 if score else own_seed % 2
    return Answer(GREEN if forward else RED, len(path.series_px) * path.position_s + _RESPONSE_S)


def df2(seed: int, clips: Sequence[Clip]) -> Answer:
    """Sees each direction with Gaussian noise, and rates the difference against nested criteria."""
    x1, x2 = [
        clip.direction_deg / DIRECTION_NOISE_DEG
        + _normal_quantile((derive_seed(seed, clip.seed) + 0.5) / 2**31)
        for clip in clips
        if isinstance(clip, DotMotion)
    ]
    scale = clips[-1]
    assert isinstance(scale, Scale)
    passed = sum([rule.says_different(x1, x2) for rule in _criteria(len(scale.labels))])
    return Answer(str(1 + passed), _RESPONSE_S)


@cache
def _criteria(ratings: int) -> list[Differencing]:
    """With two answers only the strictest criterion is left: "same" only when certain."""
    last = len(FALSE_ALARM_RATES) - 1
    picks = [round(index * last / max(1, ratings - 2)) for index in range(ratings - 1)]
    ks = [-math.sqrt(2) * _normal_quantile(FALSE_ALARM_RATES[pick] / 2) for pick in picks]
    return [Differencing(k * (1 - ASYMMETRY), k * (1 + ASYMMETRY)) for k in ks]


class ModelObserver(NamedTuple):
    name: str
    answer: Callable[[int, Sequence[Clip]], Answer]

    def seeded(self, seed: int) -> Model:
        return partial(self.answer, seed)


def model_observer(protocol: Protocol, name: str | None, cache: Cache) -> ModelObserver:
    if isinstance(protocol, ArrowProtocol):
        judge, algorithms = Judge.named(name or "heuristic"), Algorithms(cache)
        if judge.method == "network":
            algorithms.train(conditions_of(protocol))
        return ModelObserver(str(judge), partial(_watcher, protocol, algorithms, judge))
    if name is None or name.lower() == "df2":
        return ModelObserver("DF2", df2)
    raise UserError(f"{name!r} is no model of same-different. {suggestion(name, ['DF2'])}")
