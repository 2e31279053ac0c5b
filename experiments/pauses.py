"""The experimenter's pages: the Escape menu, and the pause after a device is lost."""

from hardware.rig import CONTINUE, END_PRACTICE, FALL_BACK, STOP, DeviceLost, MenuRequested, Rig
from stimuli.clips import Page


class Stopped(Exception):  # noqa: N818
    """The experimenter chose to stop."""


def escape_menu(rig: Rig, practice: str | None = None) -> bool:
    """True to end the practice stage, which is offered if `practice` says how it is going."""
    lines = {CONTINUE: "Space: go on"}
    if practice:
        lines[END_PRACTICE] = f"E: end this practice stage ({practice})"
    return _choose(rig, "Paused. For the experimenter:", lines) == END_PRACTICE


def recover(rig: Rig, cause: str) -> str | None:
    """Wait until the devices work again. If one is given up, return why it was lost."""
    lines = {
        CONTINUE: "Space: connect again and go on",
        FALL_BACK: "K: go on without it (the keyboard and mouse can always answer)",
    }
    given_up = []
    while cause:
        heading = f"Paused. Please call the experimenter.\n\n{cause}"
        if without_lost := _choose(rig, heading, lines) == FALL_BACK:
            given_up.append(cause)
        cause = "\n\n".join(rig.reconnect(without_lost=without_lost))
    return " ".join(given_up) or None


def _choose(rig: Rig, heading: str, lines: dict[str, str]) -> str:
    lines = lines | {STOP: "S: stop (every finished trial is saved)"}
    while True:
        try:
            choice = rig.choose(Page("\n\n".join([heading, *lines.values()])), lines)
        except DeviceLost:
            raise
        except MenuRequested:
            continue
        if choice == STOP:
            raise Stopped("stopped from the menu")
        return choice
