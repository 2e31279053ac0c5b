"""A display without a window, in real time, with someone who reacts to what appears on it."""

import time
from contextlib import closing, contextmanager
from functools import partial

import numpy as np

from hardware.frame_loop import ScreenRig
from hardware.interfaces import Press
from hardware.peripherals import Peripherals
from hardware.rig import CONTINUE
from stimuli.clips import DiskPath, Page, Scale
from stimuli.geometry import Screen
from tests.devices.vpixx_emulator import Device


def viewpixx(lab, **changes):
    return lab.add_rig("booth", extends="viewpixx", **changes)


def quick_arrow(lab, trials, **timing):
    family = {"noise": "bimodal", "exponents": [0.1], "lengths": [10]}
    timing = {"position_s": 0.02, "wait_s": 0.1, "feedback_s": 0.06, "blank_s": 0.06} | timing
    changes = {"families": [family], "training_trials": 0, "trials_per_block": trials}
    lab.add_protocol("quick", "arrow-of-time-demo", timing=timing, **changes)


def quick_dots(lab, trials):
    timing = {"motion_s": 0.05, "gap_s": 0.04, "fixation_s": 0.08}
    changes = {"trials_per_block": trials, "balanced_blocks": False}
    lab.add_protocol("quick", "same-different-demo", timing=timing, **changes)


class Booth:
    """`react(onset_s)` is called when a trial starts to take answers.

    The keyboard turns each page, and answers a pause with `at_pause(text)`.
    """

    def __init__(self, device=None, react=lambda onset_s: None, at_pause=None):
        self.device, self.react, self.at_pause = device or Device(), react, at_pause
        self.screen = Screen((1920, 1200), 48.4, 70, self.device.refresh_hz)
        self.background, self.row = (0, 0, 0), None
        self.drawn = self.seen = None
        self.onsets, self.pages, self.keys = [], [], []  # onsets: each clip, with its refresh
        self.before_flip = lambda: None
        self.flips = 0

    now, wait = staticmethod(time.perf_counter), staticmethod(time.sleep)

    def prepare(self, clips):
        return [
            partial(setattr, self, "drawn", clip)
            for clip in clips
            for _ in range(1 if isinstance(clip, Page | Scale) else clip.frames(self.screen))
        ]

    def top_row(self, x_px, colours):
        return lambda: self.row.__setitem__(slice(x_px, x_px + len(colours)), colours)

    def flip(self):
        self.before_flip()
        sync_s = self.device.show(self.row)
        self.flips += 1
        self.row[:] = self.background
        if (clip := self.drawn) is not self.seen:
            self.seen = clip
            self.onsets.append((clip, sync_s))
            if isinstance(clip, Scale) or (isinstance(clip, DiskPath) and all(clip.colour)):
                self.react(sync_s)
        return sync_s + 0.00005  # on an idle computer; a busy one must not fail these tests

    def key(self, name):
        self.keys.append(Press(name, self.now() + 0.001, "keyboard"))

    def poll(self):
        keys, self.keys = self.keys, []
        return keys

    def offer(self, clip):
        if isinstance(clip, Page):
            self.pages.append(clip.text)
            self.key(self.at_pause(clip.text) if clip.text.startswith("Paused") else CONTINUE)

    def play(self, tone):
        return True

    @contextmanager
    def rig(self, settings, background=(0, 0, 0)):
        self.background, self.row = background, np.tile(background, (64, 1))
        with (
            closing(Peripherals(settings)) as self.peripherals,
            self.peripherals.showing(self, self, background, self.screen.refresh_hz),
        ):
            assert not self.peripherals.missing
            yield ScreenRig(self.screen, self, self, [self], self, None, self.peripherals)

    def sit(self, lab, settings):
        """The whole session of the protocol `quick`, through the real engine and adapters."""
        with (
            lab.open("quick", "demo") as session,
            self.rig(settings, session.experiment.look.background) as rig,
        ):
            list(session.run(rig, settings, "tester"))
        return lab.rows()
