"""The keyboard, through Psychtoolbox's queue, which stamps each press as it happens.

PsychoPy's own `getKeys` misses a tap that ends between polls and repeats a held key on release.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from psychopy.hardware import keyboard

from hardware.interfaces import Press
from hardware.rig import CONTINUE, END_PRACTICE, FALL_BACK, MENU, STOP
from hardware.window import Window
from records.errors import UserError
from stimuli.answers import GREEN, RED
from stimuli.clips import Clip

# Left and right would echo the disk's motion. E, K and S sit alike on QWERTY, QWERTZ and AZERTY.
_MEANINGS = {
    "up": GREEN,
    "down": RED,
    "space": CONTINUE,
    "escape": MENU,
    "e": END_PRACTICE,
    "k": FALL_BACK,
    "s": STOP,
    **{f"{pad}{digit}": str(digit) for pad in ("", "num_") for digit in range(1, 9)},
}


class Keyboard:
    def __init__(self, window: Window, queues: list[Any]) -> None:
        self._window, self._queues = window, queues
        window.handle.on_key_press = lambda symbol, modifiers: None  # or PsychoPy hoards them
        self._hidden = False
        window.handle.on_hide = lambda: setattr(self, "_hidden", True)

    def poll(self) -> list[Press]:
        if self._hidden:  # keys would still be heard, for a stimulus that nobody sees
            raise UserError("The window was minimised or destroyed. That trial does not count.")
        presses = []
        for queue in self._queues:
            while queue.flush(flush_type=0):  # this type only counts the waiting events
                event, _ = queue.queue_get_event()
                meaning = _MEANINGS.get(keyboard.keyNames.get(int(event["Keycode"])))
                if meaning and event["Pressed"]:
                    # On Linux the stamps follow the wall clock, which can be set; ours cannot.
                    age_s = max(0, keyboard.ptb.GetSecs() - event["Time"])
                    presses.append(Press(meaning, self._window.now() - age_s, "keyboard"))
        if self._window.handle.has_exit:  # someone tried to close the window
            self._window.handle.has_exit = False
            presses.append(Press(MENU, self._window.now(), "keyboard"))
        return presses

    def offer(self, clip: Clip | None) -> None:
        """Keys need no preparation."""


@contextmanager
def open_keyboard(window: Window) -> Iterator[Keyboard]:
    if not keyboard.havePTB:
        raise UserError(
            "Psychtoolbox's keyboard did not load, and PsychoPy's fallback loses keys. On Debian, "
            "install libportaudio2."
        )
    devices = [None] if sys.platform == "win32" else keyboard.hid.get_keyboard_indices()[0]
    try:
        queues = [keyboard.hid.Keyboard(device) for device in devices]
    except OSError:
        queues = []
    if not queues:
        raise UserError(
            "No keyboard could be opened. Connect one; on macOS, also allow the terminal under "
            "Privacy & Security, Input Monitoring."
        )
    for queue in queues:
        queue.queue_start()
    try:
        yield Keyboard(window, queues)
    finally:
        for queue in queues:
            queue.queue_stop()
