"""PsychoPy's dialog: some text and some fields, to accept or cancel."""

import ctypes.util
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from records.errors import UserError


class Field(NamedTuple):
    label: str
    initial: str | bool
    choices: Sequence[str] = ()


def ask(title: str, text: str, problem: str, /, **fields: Field) -> dict[str, Any] | None:
    """The fields' values, or None if it was cancelled."""
    # Qt would end the process, with no word of the remedy.
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise UserError("There is no display for the dialog. Use motionlab run instead.")
    if sys.platform == "linux" and not all(
        map(ctypes.util.find_library, ("xcb-cursor", "xkbcommon-x11"))
    ):
        raise UserError("The dialog needs Qt's libraries. On Debian, scripts/setup installs them.")
    from psychopy.gui import qtgui

    dialog = qtgui.Dlg(title=f"motionlab: {title}")
    dialog.requiredMsg.hide()
    for words, colour in ((text, ""), (problem, "#b00000")):
        if words:
            label = dialog.addText(words, colour)
            label.setTextFormat(qtgui.Qt.TextFormat.PlainText)
            label.setWordWrap(True)
            label.setMinimumWidth(520)
    for key, field in fields.items():
        box = dialog.addField(key, field.initial, choices=list(field.choices), label=field.label)
        if not field.choices and isinstance(field.initial, str):
            box.selectAll()
    with _closed_by_signals(dialog):
        dialog.show()
    qtgui.qtapp.processEvents()  # or it stays on the screen while the window opens
    return dict(dialog.data) if dialog.OK else None


@contextmanager
def _closed_by_signals(dialog: Any) -> Iterator[None]:
    """Python's handlers run only while Python does, and may not raise inside Qt's loop."""
    from PyQt6.QtCore import QTimer

    caught: list[int] = []
    numbers = [each for each in signal.Signals if callable(signal.getsignal(each))]
    handlers = {
        each: signal.signal(each, lambda number, _: caught.append(number)) for each in numbers
    }
    timer = QTimer(dialog)
    timer.timeout.connect(lambda: caught and dialog.reject())
    timer.start(100)
    try:
        yield
    finally:
        timer.stop()
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if caught:
        signal.raise_signal(caught[0])
