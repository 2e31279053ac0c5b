"""Late frames while an emulated VIEWPixx reads slowly: our worker, and polling in the loop."""

import random
import time

import numpy as np

from configs.library import Library
from hardware.refresh import RefreshCounter
from stimuli.clips import Still
from tests.devices.booth import Booth
from tests.devices.pypixxlib_emulator import Library as Pypixxlib
from tests.devices.vpixx_emulator import Device

FRAMES = 1000


def emulator() -> Pypixxlib:
    chance = random.Random(1)
    library = Pypixxlib(
        Device(), lambda: chance.uniform(0.02, 0.04) if chance.random() < 0.2 else 0.002
    )
    library.install()
    return library


def ours() -> tuple[int, list[float]]:
    booth, costs_s = Booth(emulator().device), []
    flip = booth.flip

    def timed_flip() -> float:
        costs_s.append(time.thread_time() - returned[0])
        flip()
        returned[0] = time.thread_time()
        return booth.now()

    booth.flip, returned = timed_flip, [time.thread_time()]
    with booth.rig(Library().rig("viewpixx")) as rig:
        clip = Still(None, FRAMES / 100)
        shown = rig.present(answerable=[clip], answers=["green"], triggers=["stimulus"])
    return shown.frames_late, costs_s


def in_the_loop() -> int:
    """One update per frame, as in VPixx's examples."""
    library, counter, row = emulator(), RefreshCounter(100), np.zeros((64, 3))
    library.DPxOpen()
    flips = refresh = 0
    while refresh < FRAMES:
        library.device.show(row)
        refresh, flips = counter.count(time.perf_counter()), flips + 1
        library.DPxUpdateRegCache()
    return refresh + 1 - flips


if __name__ == "__main__":
    late, costs_s = ours()
    print(
        f"motionlab:           {late} of {FRAMES} late, {1000 * np.median(costs_s):.3f} ms a frame"
    )
    print(f"polling in the loop: {in_the_loop()} of {FRAMES} late")
