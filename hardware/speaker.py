"""The beep, straight through sounddevice: PsychoPy's backends can crash or stay silent."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from hardware.findings import Finding, judged
from stimuli.clips import Tone

_RAMP_S = 0.005  # avoids a click at either end
_TAIL_S = 0.3  # of silence: when the samples run out, sounddevice discards what is still buffered


class Speaker:
    def __init__(self) -> None:
        import sounddevice

        self.library = sounddevice
        device = sounddevice.query_devices(kind="output")
        self.name: str = device["name"]
        self._rate_hz: float = device["default_samplerate"]

    def play(self, tone: Tone) -> bool:
        time_s = np.arange(round((tone.duration_s + _TAIL_S) * self._rate_hz)) / self._rate_hz
        envelope = np.clip(np.minimum(time_s, tone.duration_s - time_s) / _RAMP_S, 0, 1)
        samples = tone.amplitude * envelope * np.sin(2 * np.pi * tone.frequency_hz * time_s)
        try:
            self.library.play(samples.astype(np.float32), self._rate_hz)
        except self.library.PortAudioError:
            return False
        return True


@contextmanager
def open_speaker() -> Iterator[Speaker | None]:
    """The system's default output, or None if it takes no sound."""
    try:
        speaker = Speaker()
    except Exception:  # even the import can raise PortAudioError, which then cannot be named
        speaker = None
    if not speaker or not speaker.play(Tone(frequency_hz=0, duration_s=0.02, amplitude=0)):
        yield None
        return
    try:
        yield speaker
    finally:
        speaker.library.stop()


def sound_finding(speaker: Speaker | None) -> Finding:
    return judged(
        "sound device",
        speaker is not None,
        speaker.name if speaker else "None takes sound",
        "Choose a default output in the system's settings, or set sound: false in the rig file.",
    )
