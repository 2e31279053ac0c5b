"""What every protocol states. The values live in the YAML files, beside their sources."""

from abc import abstractmethod
from typing import Annotated

from pydantic import Field

from configs.settings import Colour, Name, Seed, Settings, Shade

Text = Annotated[str, Field(min_length=1, max_length=4000)]
Trials = Annotated[int, Field(ge=1, le=1000)]


class Texts(Settings):
    """What the observer reads, one page each."""

    instructions: tuple[Text, ...]
    main: Text
    block_end: Text
    resume: Text
    goodbye: Text
    debriefing: tuple[Text, ...] = ()

    def characters(self) -> set[str]:
        pages = ("".join(each or "") for _, each in self)
        return set("".join(pages))


class Protocol(Settings):
    name: Name
    experiment: str
    paper_rig: Name
    ordering: Name
    seed: Seed
    balanced_blocks: bool
    trials_per_block: Trials
    background: Shade
    text_colour: Colour
    font: str
    texts: Texts

    @property
    @abstractmethod
    def main_trials(self) -> int:
        """For one observer, over all sessions."""
