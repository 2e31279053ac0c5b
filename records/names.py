"""Observer ids, protocol names, and the file names built from them."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from records.errors import UserError


class Kind(StrEnum):
    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"


class SessionName(NamedTuple):
    observer: str
    protocol: str
    session: int
    kind: Kind

    @property
    def stem(self) -> str:
        """Psych-DS allows no hyphen in a value."""
        task = self.protocol.replace("-", "")
        return f"subject-{self.observer}_task-{task}_session-{self.session}_condition-{self.kind}"

    def __str__(self) -> str:
        return f"{self.protocol}, observer {self.observer}, session {self.session} ({self.kind})"


def observer_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]{1,32}", text):
        raise UserError(
            f"{text!r} is not an observer id. Use 1 to 32 letters (A to Z) and digits only."
        )
    return text


def config_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,63}", text):
        raise UserError(
            f"{text!r} is not a valid name. Use up to 64 letters (A to Z), digits and hyphens."
        )
    return text


@cache
def likeness(name: str) -> str:
    """Equal for names that people or file systems would confuse."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.replace("-", "").lower())


def refuse_lookalike(what: str, name: str, others: Iterable[str]) -> None:
    like = likeness(name)
    for other in others:
        if other != name and likeness(other) == like:
            raise UserError(
                f"The {what} {name!r} differs from {other!r} only in case, hyphens or leading "
                f"zeros. Use {other!r} if that is meant; otherwise choose a clearly different one."
            )


def natural_order(name: str) -> list[str]:
    """A sort key that puts observer 2 before observer 10."""
    return [part.zfill(32) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
