"""The columns of a session's CSV. The writer, the reader and the dataset description use this."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from records.cells import count, keyword, number, numbers, one_of, optional, whole_number
from records.names import Kind, config_name, observer_id

Row = dict[str, Any]

END = "end"
NOISES = ("bimodal", "super_gaussian", "gaussian", "smoothed_uniform")
DIRECTIONS = ("forward", "backward")
PAIRS = ("AA", "AB", "BA", "BB")
MOST_RATINGS = 50


class Column(NamedTuple):
    name: str
    parse: Callable[[str], Any]
    dtype: str
    description: str
    since_format: int = 1


def _text(name: str, parse: Callable[[str], Any], description: str) -> Column:
    return Column(name, parse, "object", description)


def _count(name: str, description: str) -> Column:
    return Column(name, count, "int64", description)


def _real(name: str, description: str) -> Column:
    return Column(name, number, "float64", description)


def _flag(cell: str) -> int:
    # Spreadsheets write TRUE, and pandas writes 1.0 in a column that has empty cells.
    word = re.sub(r"[.,]0+$", "", cell.lower())
    if word not in ("0", "1", "false", "true"):
        raise ValueError(f"{cell!r} is neither 1 nor 0. Write one of those.")
    return int(word in ("1", "true"))


def _stimulus(cell: str) -> str:
    return one_of(("a", "b"))(cell).upper()


_COMMON = (
    _text("observer", observer_id, "The observer's id, as text"),
    _text("protocol", config_name, "The protocol's name"),
    _count("session", "The session, from 1"),
    _text("kind", one_of(list(Kind)), "real, pilot or simulated"),
    _count("trial", "The trial, from 1 through the session"),
    _text("phase", one_of(("training", "practice", "main")), "training, practice or main"),
    _count("block", "The block or practice stage, from 1 within its phase"),
    _text("outcome", one_of(("answered", "timeout", "watched")), "answered, timeout or watched"),
    _text(
        "response",
        optional(one_of((*DIRECTIONS, "same", "different"))),
        "forward (green), backward (red), same or different; empty without an answer",
    ),
    Column("correct", optional(_flag), "float64", "1, 0, or empty without an answer"),
    Column(
        "rt_s",
        optional(number),
        "float64",
        "Seconds to the press, from the disk's onset or from the rating scale's",
    ),
    _text(
        "response_device", optional(keyword), "keyboard, mouse, responsepixx, serial, xid or model"
    ),
    _text("started_at", str, "The stimulus onset, in ISO 8601 with the offset from UTC"),
    _count("frames_planned", "Refreshes from onset to the stimulus's end, or to an earlier press"),
    _count("frames_late", "Refreshes in that time that repeated an old frame"),
    Column("repeated", _flag, "int64", "1 if the trial may have been seen before an interruption"),
    _real("overrun_s", "Seconds by which the blank before the trial outlasted its schedule"),
    Column(
        "rt_clock",
        optional(keyword),
        "object",
        "What timed rt_s: the computer; the VIEWPixx, from an onset found by pixel_sync or "
        "video_sync; or the xid_timer. Empty without a person's answer",
        since_format=2,
    ),
)

_OWN = {
    "arrow-of-time": (
        _text("noise", one_of(NOISES), "bimodal, super_gaussian, gaussian or smoothed_uniform"),
        Column("exponent", optional(number), "float64", "r; empty for smoothed uniform noise"),
        _count("length", "Positions in the series"),
        _text("direction", one_of(DIRECTIONS), "forward or backward"),
        _count("positions_seen", "Positions that had appeared by the press"),
        _text(
            "series_px",
            numbers,
            "A JSON list of the positions in the order shown, unrounded, in the paper's pixels; "
            "positive is right of centre",
        ),
    ),
    "same-different": (
        _real("reference_deg", "The direction midway between A and B; 0 is up, positive clockwise"),
        _real("difference_deg", "The angle between A and B"),
        _text("first", _stimulus, "The first interval: A (the smaller angle) or B"),
        _text("second", _stimulus, "The second interval: A or B"),
        _real("first_deg", "The direction of the first interval"),
        _real("second_deg", "The direction of the second interval"),
        Column(
            "rating",
            optional(whole_number),
            "float64",
            "1 (surely same) to 6 (surely diff); empty where there are only two answers",
        ),
        _count("dot_seed", "The seed of both intervals' dots"),
        _text("feedback", optional(one_of(("beep", "mark"))), "beep, mark, or empty for none"),
    ),
}

# A row cut short can parse as a whole one, so only a row that reaches this column counts.
_LAST = _text(END, one_of((END,)), "Always 'end'; a row without it was cut short")

COLUMNS = {experiment: (*_COMMON, *own, _LAST) for experiment, own in _OWN.items()}
