"""Our own work per frame, collections and memory, in a long session in the real window.

Usage: session.py [PROTOCOL [MINUTES]]. A model observer plays, at 100 Hz on a virtual screen.
"""

import gc
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path

import psutil

from analysis.observers import DEFAULT_MODELS
from motionlab.cli import main as motionlab

RIG = "{size_px: [1280, 800], width_cm: 48.4, distance_cm: 70, refresh_hz: 100, pacing: software}"


class Probe:
    def __init__(self, minutes):
        self.duration_s, self.started_s = 60 * minutes, time.perf_counter()
        self.flipped_cpu_s = None
        self.work_s, self.memory_mb = array("d"), []
        self.in_stimulus, self.collections, self.late = False, 0, 0

    def attach(self):
        from hardware.frame_loop import ScreenRig
        from hardware.refresh import SoftwarePacing

        flip, loop = SoftwarePacing.flip, ScreenRig._loop

        def timed_flip(display):
            if self.in_stimulus and self.flipped_cpu_s:
                self.work_s.append(time.thread_time() - self.flipped_cpu_s)
            flipped_s = flip(display)
            self.flipped_cpu_s = time.thread_time()
            return flipped_s

        def watched_loop(rig, frames, request, due):
            if time.perf_counter() - self.started_s > self.duration_s:
                raise KeyboardInterrupt
            self.in_stimulus, self.flipped_cpu_s = bool(request.triggers), None
            shown = loop(rig, frames, request, due)
            if self.in_stimulus:
                self.late += shown.frames_late
                self.memory_mb.append(psutil.Process().memory_info().rss / 2**20)
            self.in_stimulus = False
            return shown

        def note_collection(phase, details):
            self.collections += self.in_stimulus and phase == "start"

        SoftwarePacing.flip, ScreenRig._loop = timed_flip, watched_loop
        gc.callbacks.append(note_collection)

    def __str__(self):
        work_ms, memory_mb = sorted(1000 * each for each in self.work_s), self.memory_mb
        median, tail = (work_ms[int(share * len(work_ms))] for share in (0.5, 0.999))
        quarters = ", ".join(f"{memory_mb[n * (len(memory_mb) - 1) // 4]:.1f}" for n in range(5))
        return (
            f"{len(work_ms):,} frames, {self.late} late. CPU ms per frame: median {median:.3f}, "
            f"99.9th percentile {tail:.3f}. Collections inside a stimulus: {self.collections}. "
            f"MB at each quarter: {quarters}."
        )


def main(protocol, minutes=10):
    from hardware.virtual_screen import ensure_screen

    ensure_screen()
    probe, model = Probe(float(minutes)), DEFAULT_MODELS[protocol]
    probe.attach()
    with tempfile.TemporaryDirectory() as study:
        Path(study, "dataset_description.json").write_text("{}")
        Path(study, "configs/rigs").mkdir(parents=True)
        Path(study, "configs/rigs/paced.yaml").write_text(RIG)
        sys.argv[1:] = ["run", protocol, "--observer", "1", "--rig", "paced"]
        sys.argv += ["--autopilot", model, "--study", study]
        try:
            motionlab()
        finally:
            print(f"{protocol}: {probe}", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    for protocol in DEFAULT_MODELS:  # each in a process of its own, which main ends
        subprocess.run([sys.executable, __file__, protocol], stdout=subprocess.DEVNULL)
