"""A rig that shows nothing and lets a model observer answer at once."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from hardware.rig import KEY_LABELS, MODEL_DEVICE, Event, Shown
from stimuli.answers import Model
from stimuli.clips import Clip, Page, Still, TimedClip, Tone, timed_frames
from stimuli.geometry import Screen


class VirtualRig:
    has_sound = True
    labels = KEY_LABELS

    def __init__(self, screen: Screen, model: Model) -> None:
        self.screen = screen
        self.found: dict[str, Any] = {"pacing": "virtual"}
        self._model = model

    def present(
        self,
        watched: Sequence[Clip] = (),
        answerable: Sequence[Clip] = (),
        answers: Collection[str] = (),
        *,
        triggers: Sequence[Event | None] = (),
    ) -> Shown:
        answer = self._model([*watched, *answerable]) if answerable else None
        frames = timed_frames(answerable, self.screen)
        if answer:
            pressed_in_frame = int(answer.rt_s * self.screen.refresh_hz)
            if pressed_in_frame < frames:
                frames = pressed_in_frame + 1
            elif isinstance(answerable[-1], TimedClip):
                answer = None
        frames += timed_frames(watched, self.screen)
        return Shown(datetime.now(), answer, MODEL_DEVICE if answer else None, frames, 0, 0.0)

    def rest(self, blank: Still) -> None:
        """No time passes here."""

    def beep(self, tone: Tone) -> bool:
        return True

    def read(self, page: Page) -> None:
        """A model reads at once."""

    def choose(self, page: Page, answers: Collection[str]) -> str:
        raise AssertionError("nobody can open the menu on a virtual rig")

    def reconnect(self, *, without_lost: bool) -> list[str]:
        raise AssertionError("a virtual rig has no device to lose")
