"""Which experiment a protocol runs."""

from typing import Any

from configs.arrow_of_time import ArrowProtocol
from configs.devices import Luminance
from configs.protocol import Protocol
from configs.same_different import SameDifferentProtocol
from experiments.arrow_of_time.experiment import ArrowOfTime
from experiments.experiment import Experiment
from experiments.same_different.experiment import SameDifferent


def experiment_of(protocol: Protocol, luminance: Luminance | None = None) -> Experiment[Any]:
    if isinstance(protocol, ArrowProtocol):
        return ArrowOfTime(protocol, luminance)
    assert isinstance(protocol, SameDifferentProtocol)
    return SameDifferent(protocol, luminance)
