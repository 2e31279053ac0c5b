"""A VIEWPixx with a RESPONSEPixx, in real time.

It follows VPixx's C header and the help of their MATLAB driver, and imports nothing of motionlab.
Where those are silent, as on what debouncing covers, the behaviour is an option.
"""

import heapq
import math
import threading
import time
from itertools import count

import numpy as np

BITS = {"red": 0, "yellow": 1, "green": 2, "blue": 3, "white": 4}
BLANKING = 0.026  # of a frame, from the vertical sync to the first line
DEBOUNCE_S = 0.03

# As another program might leave it
LEFT_BEHIND = {
    "mode": "M16",
    "scanning": False,
    "intensity": 90,
    "debounce": True,
    "logging": False,
    "pixel_mode": False,
    "loopback": False,
    "dout": 0,
    "din_direction": 0,
    "din_out": 0,
    "din_strength": 1,
}


class Device:
    """The hardware. It catches up with real time whenever someone looks at it."""

    def __init__(
        self,
        refresh_hz=100,
        size_px=(1920, 1200),
        model="VIEWPixx",
        firmware=48,
        drift=1e-4,
        idle=0xFFFF,
        debounce_each_line=True,
        dithering=False,
        gamma=1,
        lockable=True,
        dead_outputs=0,
        plugged=True,
    ):
        self.__dict__.update(locals())
        self.lock = threading.RLock()
        self.period_s, self.start_s = 1 / refresh_hz, time.perf_counter()
        self.registers = dict(LEFT_BEHIND)
        self.inputs, self.logged_at = idle, [-math.inf] * 16
        self.log, self.log_size, self.log_written = {}, 1000, 0
        self.marker_s, self.psync_timeout = 0.0, False
        self.row = self.next_row = np.zeros((size_px[0], 3), int)
        self.outputs = [(0.0, 0)]  # each change of the 24 output lines, on the device's clock
        self.inbox, self.waited_frames = [], 0
        self.flips = 0
        self._agenda, self._order, self._refresh = [], count(), 0
        self._at(self.start_s, self._vertical_sync)

    def clock(self, host_s):
        return 5000 + (host_s - self.start_s) * (1 + self.drift)

    def advance(self):
        with self.lock:
            now_s = time.perf_counter()
            while self._agenda[0][0] <= now_s:
                at_s, _, action, arguments = heapq.heappop(self._agenda)
                action(at_s, *arguments)
            return now_s

    def show(self, top_row):
        """The graphics card: sends a frame, and waits for the vertical sync that starts it."""
        row = 255 * (np.asarray(top_row) / 255) ** self.gamma
        if self.dithering:
            row = row + np.random.default_rng(self.flips).integers(-1, 2, row.shape)
        with self.lock:
            self.advance()
            self.next_row = np.clip(np.round(row), 0, 255).astype(int)
            sync_s = self.start_s + self._refresh * self.period_s
        time.sleep(max(0, sync_s - time.perf_counter()))
        self.flips += 1
        return sync_s

    def press(self, button, at_s=None, for_s=0.08, bounces=0):
        """Returns the moment of first contact on the device's clock."""
        at_s, bit = at_s or time.perf_counter(), 1 << BITS.get(button, button)
        for edge_s in (at_s, at_s + for_s):
            for bounce in range(2 * bounces + 1):
                self.toggle(bit, edge_s + 0.0004 * bounce)
        return self.clock(at_s)

    def toggle(self, bits, at_s):
        with self.lock:
            self._at(at_s, self._edge, bits)

    def receive(self, changes, waits_for=None):
        with self.lock:
            now_s = self.advance()
            self.inbox.append((changes, waits_for))
            self._work(now_s)

    def snapshot(self):
        """Traffic queues behind a write that waits."""
        while True:
            with self.lock:
                now_s = self.advance()
                if not self.inbox:
                    looped = self.registers["loopback"]
                    return self.registers | {
                        "time": self.clock(now_s),
                        "marker": self.marker_s,
                        "psync_timeout": self.psync_timeout,
                        "din": (self.outputs[-1][1] if looped else self.inputs) | 0xE00000,
                        "log_written": self.log_written,
                    }
            time.sleep(0.0002)

    def _at(self, at_s, action, *arguments):
        heapq.heappush(self._agenda, (at_s, next(self._order), action, arguments))

    def _vertical_sync(self, at_s):
        self._refresh += 1
        self.row = self.next_row
        self._at(self.start_s + self._refresh * self.period_s, self._vertical_sync)
        self._at(at_s + BLANKING * self.period_s, self._first_line)
        if self.inbox and self.inbox[0][1] == "video":
            self._work(at_s, released=True)
        elif self.inbox:
            self.waited_frames += 1
            if self.waited_frames > self.inbox[0][1][1]:
                self.psync_timeout = True
                self._work(at_s, released=True)

    def _first_line(self, at_s):
        self._drive_outputs(at_s)
        if self.inbox and self.inbox[0][1] != "video":
            found = bytes(self.row.astype(np.uint8)).find(self.inbox[0][1][0])
            if found >= 0 and found % 3 == 0:
                self.psync_timeout = False
                self._work(at_s, released=True)

    def _work(self, at_s, released=False):
        while self.inbox and (released or not self.inbox[0][1]):
            changes, released, self.waited_frames = dict(self.inbox.pop(0)[0]), False, 0
            if changes.pop("latch", False):
                self.marker_s = self.clock(at_s)
            if size := changes.pop("new_log", None):
                self.log, self.log_size, self.log_written = {}, size, 0
            self.registers |= changes
            self._drive_outputs(at_s)

    def _drive_outputs(self, at_s):
        level = self.registers["dout"]
        if self.registers["pixel_mode"] or self.model == "VIEWPixx/EEG":
            level = int(self.row[0] @ (1, 256, 65536))
        level &= ~self.dead_outputs
        if level != self.outputs[-1][1]:
            self.outputs.append((self.clock(at_s), level))

    def _edge(self, at_s, bits):
        self.inputs ^= bits
        lines = [n for n in range(16) if bits >> n & 1 or not self.debounce_each_line]
        if self.registers["debounce"] and any(at_s - self.logged_at[n] < DEBOUNCE_S for n in lines):
            return
        for line in lines:
            self.logged_at[line] = at_s
        if self.registers["logging"]:
            self.log[self.log_written % self.log_size] = [round(self.clock(at_s), 6), self.inputs]
            self.log_written += 1
