"""A display on a simulated clock, with presses and late flips at chosen moments."""

import gc
import math
from functools import partial

from hardware.frame_loop import ScreenRig
from hardware.interfaces import Press
from stimuli.clips import Page, Scale
from stimuli.geometry import Screen


class Stage:
    """Display, painter, input and speaker in one.

    `seen[n]` is the clip and frame on the glass during refresh n, as a camera would film it.
    """

    def __init__(self, refresh_hz=100, true_hz=None, lag_s=lambda: 0.0002, react=None):
        self.period_s = 1 / (true_hz or refresh_hz)
        self.screen = Screen((1920, 1200), 48.4, 70, refresh_hz)
        self.rig = ScreenRig(self.screen, self, self, [self], self)
        self.time_s, self.lag_s, self.react = 0.0, lag_s, react
        self.seen, self.drawn, self.beeps, self.presses = [None], None, [], []
        self.stalls_s = {}  # by flip number
        self.flips = 0
        self.collector_on = set()

    def prepare(self, clips):
        return [
            partial(setattr, self, "drawn", (clip, frame))
            for clip in clips
            for frame in range(1 if isinstance(clip, Page | Scale) else clip.frames(self.screen))
        ]

    def now(self):
        return self.time_s

    def wait(self, duration_s):
        self.time_s += duration_s

    def flip(self):
        self.time_s += self.stalls_s.get(self.flips, 0)
        self.flips += 1
        assert self.flips < 200_000, "nobody answers"
        refresh = math.floor(self.time_s / self.period_s) + 1
        self.seen += [self.seen[-1]] * (refresh - len(self.seen)) + [self.drawn]
        self.time_s = refresh * self.period_s + self.lag_s()
        self.collector_on.add(gc.isenabled())
        return self.time_s

    def press(self, name, in_s):
        self.presses.append(Press(name, self.time_s + in_s, "keyboard"))

    def poll(self):
        due = [press for press in self.presses if press.time_s <= self.time_s]
        self.presses = [press for press in self.presses if press not in due]
        return due

    def offer(self, clip):
        if clip is not None and self.react:
            self.react(self, clip)

    def play(self, tone):
        self.beeps.append(tone)
        return True

    def runs(self):
        """Each clip that was on the glass, with its number of refreshes."""
        runs = []
        for clip, _ in filter(None, self.seen):
            if not runs or runs[-1][0] is not clip:
                runs.append([clip, 0])
            runs[-1][1] += 1
        return runs
