"""What an observer, human or model, can answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stimuli.clips import Clip

GREEN = "green"
RED = "red"
COLOUR_OF_DIRECTION = {"forward": GREEN, "backward": RED}


class Answer(NamedTuple):
    name: str  # GREEN, RED, or the number of a box on the scale
    rt_s: float  # from the moment that answers are taken


# A model observer sees the clips and nothing else. None is no answer.
Model = Callable[[Sequence[Clip]], Answer | None]
