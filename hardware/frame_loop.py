"""The one frame loop: it draws, flips and polls, and counts time in refreshes."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from hardware.devices import Draw, Flipper, Input, Painter, Press, Speaker
from hardware.refresh import RefreshCounter
from hardware.rig import CONTINUE, MENU, MODEL_DEVICE, MenuRequested, Shown
from stimuli.answers import Answer, Model
from stimuli.clips import Clip, Page, Still, Tone, timed_frames
from stimuli.geometry import Screen

_MODEL_READS = Answer(CONTINUE, 0.3)


class ScreenRig:
    """A rig with a display. If a model is given, it answers in place of the input devices."""

    def __init__(
        self,
        screen: Screen,
        display: Flipper,
        painter: Painter,
        inputs: Sequence[Input] = (),
        speaker: Speaker | None = None,
        model: Model | None = None,
    ) -> None:
        self.screen = screen
        self.has_sound = speaker is not None
        self.found: dict[str, Any] = {}
        self._display, self._painter, self._inputs = display, painter, inputs
        self._speaker, self._model = speaker, model
        self._refreshes = RefreshCounter(screen.refresh_hz)
        self._resting: tuple[Still, int] | None = None  # the blank, and the refresh that ends it
        self._menu_wanted = False

    def present(
        self,
        watched: Sequence[Clip] = (),
        answerable: Sequence[Clip] = (),
        answers: Collection[str] = (),
    ) -> Shown:
        if self._model and answerable:
            return self._show(watched, answerable, (), self._model([*watched, *answerable]))
        return self._show(watched, answerable, answers)

    def rest(self, blank: Still) -> None:
        if not self._resting:
            self._painter.prepare([blank])[0]()
            onset = self._refreshes.count(self._display.flip())
            self._resting = blank, onset + blank.frames(self.screen)

    def beep(self, tone: Tone) -> bool:
        return self._speaker is not None and self._speaker.play(tone)

    def read(self, page: Page) -> None:
        if page.tone:
            self.beep(page.tone)
        self._show((), [page], [CONTINUE], _MODEL_READS if self._model else None)

    def choose(self, page: Page, answers: Collection[str]) -> str:
        answer = self._show((), [page], answers).answer
        assert answer
        return answer.name

    def wait_out_rest(self) -> None:
        """Let a running blank reach its scheduled end."""
        self._show((), (), ())

    def _show(
        self,
        watched: Sequence[Clip],
        answerable: Sequence[Clip],
        answers: Collection[str],
        scripted: Answer | None = None,
    ) -> Shown:
        clips = [*watched, *answerable]
        blank, due = self._resting or (None, 0)
        self._resting = None
        frames = self._painter.prepare([blank, *clips] if blank else clips)
        with self._undisturbed():
            if blank:
                draw_blank, frames = frames[0], frames[blank.frames(self.screen) :]
                while self._refreshes.next_after(self._display.now()) < due:
                    draw_blank()
                    self._refreshes.count(self._display.flip())
            if not frames:
                return Shown(datetime.now(), None, None, 0, 0, 0.0)
            return self._loop(
                frames, watched, answerable, answers, scripted, due if blank else None
            )

    def _loop(
        self,
        frames: list[Draw],
        watched: Sequence[Clip],
        answerable: Sequence[Clip],
        answers: Collection[str],
        scripted: Answer | None,
        due: int | None,
    ) -> Shown:
        opens = timed_frames(watched, self.screen)  # the first frame that takes answers
        timed = opens + timed_frames(answerable, self.screen)
        last = len(frames) - 1
        frame = late = onset = drawn_before = 0
        onset_s = 0.0
        opened_s: float | None = None
        press = None

        self._poll((), None)  # an Escape during the blank stops the trial before it starts
        for flips in count():
            drawn = min(frame, last)
            frames[drawn]()
            flipped_s = self._display.flip()
            refresh = self._refreshes.count(flipped_s)
            if not flips:
                onset, onset_s = refresh, flipped_s
            if frame <= timed and timed:
                late += refresh - onset - frame
            if opened_s is None and answerable and frame >= opens:
                opened_s = flipped_s
                self._offer(answerable[-1])

            press = self._poll(answers, opened_s)
            if scripted and opened_s is not None and flipped_s >= opened_s + scripted.rt_s:
                press = Press(scripted.name, opened_s + scripted.rt_s, MODEL_DEVICE)
            if press:
                timed = min(timed, 1 + (drawn if press.time_s >= flipped_s else drawn_before))
                break
            # After a late flip this skips ahead to the frame due now, so a trial never stretches.
            frame, drawn_before = refresh - onset + 1, drawn
            if frame > last and timed > last:
                break

        answer = None
        if press and opened_s is not None:
            answer = Answer(press.name, press.time_s - opened_s)
        return Shown(
            onset=datetime.now() - timedelta(seconds=self._display.now() - onset_s),
            answer=answer,
            device=press.device if press else None,
            frames_planned=timed,
            frames_late=late,
            overrun_s=0.0 if due is None else max(0, onset - due) / self.screen.refresh_hz,
        )

    def _poll(self, answers: Collection[str], opened_s: float | None) -> Press | None:
        """The earliest answer since answers were taken. An Escape beside it waits its turn."""
        first = None
        for device in self._inputs:
            for press in device.poll():
                if press.name == MENU:
                    self._menu_wanted = True
                elif press.name in answers and opened_s is not None and press.time_s >= opened_s:
                    first = press if first is None or press.time_s < first.time_s else first
        if self._menu_wanted and not first:
            self._menu_wanted = False
            raise MenuRequested
        return first

    def _offer(self, clip: Clip | None) -> None:
        for device in self._inputs:
            device.offer(clip)

    @contextmanager
    def _undisturbed(self) -> Iterator[None]:
        gc.disable()  # a full collection takes several frames
        try:
            yield
        finally:
            gc.enable()
            self._offer(None)
