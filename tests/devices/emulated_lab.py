"""motionlab's own command on a computer with an emulated VIEWPixx: `emulated_lab.py FOLDER …`.

The emulator sees the real window's pixels and gives it a vertical sync. FOLDER holds its options,
a pipe for what people do to it, and afterwards what happened.
"""

import json
import sys
import threading
import time
from pathlib import Path

import numpy as np

from hardware.window import Window
from motionlab.cli import main
from tests.devices.pypixxlib_emulator import Library
from tests.devices.vpixx_emulator import Device

folder = Path(sys.argv.pop(1))
options = json.loads((folder / "options.json").read_text())
stall_every, signal_px = options.pop("stall_every", 0), options.pop("signal_px", None)
device = Device(**{"refresh_hz": 60, "size_px": (800, 600)} | options)
Library(device).install()
presses_s, disk_onsets_s, was_black = [], [], False


def row_of_pixels(window, y):
    from pyglet import gl

    row = np.zeros((window.size_px[0], 4), np.uint8)
    gl.glReadPixels(0, y, len(row), 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, row.ctypes.data)
    return row[:, :3]


def flip(window):
    global was_black
    top, middle = (row_of_pixels(window, y) for y in (window.size_px[1] - 1, 300))
    if stall_every and device.flips > 100 and device.flips % stall_every == 0:
        time.sleep(1.5 * device.period_s)
    sync_s = device.show(top)
    window.psychopy.flip()
    if was_black and middle.min(axis=1).max() > 220:
        disk_onsets_s.append(device.clock(sync_s))
    was_black = not middle.any()
    return sync_s + 0.00005  # on an idle computer; a busy one must not fail these tests


def obey():
    with (folder / "hands").open() as hands:
        for word in map(str.strip, hands):
            if word in ("plug", "unplug"):
                device.plugged = word == "plug"
            else:
                presses_s.append(device.press(word))


def note_what_happened():
    happened = {"registers": device.registers, "outputs": device.outputs}
    happened |= {"presses_s": presses_s, "disk_onsets_s": disk_onsets_s}
    (folder / "happened.json").write_text(json.dumps(happened))


def lost(window, display, handle=Window._lost):
    handle(window, display)
    note_what_happened()
    return 0


Window.flip, Window._lost = flip, lost
if signal_px:
    Window.signal_px = lambda window: tuple(signal_px)
threading.Thread(target=obey, daemon=True).start()
try:
    main()
finally:
    note_what_happened()
