"""Model observers: functions from the clips shown to an answer and a time.

Their randomness derives from the session's seed and the stimulus, so a resumed session gives the
same answers as an unbroken one. Their response times are placeholders, not a model of people.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.arrow_of_time.algorithms import Algorithms, Judge, conditions_of, resdep_order
from analysis.cache import Cache
from analysis.same_different.forms import FORMS, fitted_as
from analysis.same_different.rules import RULES, rule_name
from analysis.same_different.typical import DIRECTION_NOISE_DEG, typical_criteria
from configs.arrow_of_time import ArrowProtocol
from configs.protocol import Protocol
from stimuli.answers import GREEN, RED, Answer, Model
from stimuli.clips import Clip, DiskPath, DotMotion, Scale
from stimuli.seeds import derive_seed
from stimuli.series import Process

DEFAULT_MODELS = {"arrow-of-time": "heuristic", "same-different": "DF2"}
_RESPONSE_S = 0.4

_normal_quantile = NormalDist().inv_cdf


def _watcher(
    protocol: ArrowProtocol, algorithms: Algorithms, judge: Judge, seed: int, clips: Sequence[Clip]
) -> Answer:
    """Watches the whole series, and tosses a coin on a tie."""
    path = clips[0]
    assert isinstance(path, DiskPath)
    own_seed = derive_seed(seed, *path.series_px)
    process = Process.of(protocol.series, path.exponent)
    series = np.array([path.series_px])
    score = algorithms.scores(judge, series, process, own_seed, resdep_order(protocol))[0]
    forward = score > 0 if score else own_seed % 2
    return Answer(GREEN if forward else RED, len(path.series_px) * path.position_s + _RESPONSE_S)


def _rater(name: str, seed: int, clips: Sequence[Clip]) -> Answer:
    """Sees each direction with Gaussian noise, and rates the pair against nested criteria."""
    motions, scale = [clip for clip in clips if isinstance(clip, DotMotion)], clips[-1]
    assert isinstance(scale, Scale)
    x1, x2 = (
        (clip.direction_deg - clip.reference_deg) / DIRECTION_NOISE_DEG
        + _normal_quantile((derive_seed(seed, clip.seed) + 0.5) / 2**31)
        for clip in motions
    )
    d_prime, ratings = motions[0].difference_deg / DIRECTION_NOISE_DEG, len(scale.labels)
    passed = int(
        np.sum(RULES[name].says_different(x1, x2, d_prime, *_parameters(name, d_prime, ratings)))
    )
    lowest = 1 if FORMS[fitted_as(name)].nests else ratings // 2  # or it gives the middle two
    return Answer(str(lowest + passed), _RESPONSE_S)


@cache
def _parameters(name: str, d_prime: float, ratings: int) -> tuple[Array, ...]:
    criteria = typical_criteria(name := fitted_as(name), d_prime, ratings)
    return FORMS[name].to_parameters(np.asarray(d_prime), *criteria)


class ModelObserver(NamedTuple):
    name: str
    answer: Callable[[int, Sequence[Clip]], Answer]

    def seeded(self, seed: int) -> Model:
        return partial(self.answer, seed)


def model_observer(protocol: Protocol, name: str | None, cache: Cache) -> ModelObserver:
    name = name or DEFAULT_MODELS[protocol.experiment]
    if isinstance(protocol, ArrowProtocol):
        judge, algorithms = Judge.named(name), Algorithms(cache)
        if judge.method == "network":
            algorithms.train(conditions_of(protocol))
        return ModelObserver(str(judge), partial(_watcher, protocol, algorithms, judge))
    rule = rule_name(name)
    return ModelObserver(rule, partial(_rater, rule))
