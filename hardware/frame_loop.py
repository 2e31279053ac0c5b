"""The one frame loop: it draws, flips and polls, and counts time in refreshes."""

import gc
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from hardware.interfaces import Draw, Flipper, Input, Painter, Press, Speaker
from hardware.peripherals import Peripherals
from hardware.refresh import RefreshCounter
from hardware.rig import (
    CONTINUE,
    KEY_LABELS,
    MENU,
    MODEL_DEVICE,
    TURN_PAGE,
    Event,
    MenuRequested,
    Shown,
)
from stimuli.answers import Answer, Model
from stimuli.clips import Clip, Page, Still, Tone, timed_frames
from stimuli.geometry import Screen

_MODEL_READS = Answer(CONTINUE, 0.3)


class _Request(NamedTuple):
    watched: Sequence[Clip]
    answerable: Sequence[Clip]
    answers: Collection[str]
    scripted: Answer | None = None  # given by itself when its time comes
    triggers: Sequence[Event | None] = ()

    def cues(self, screen: Screen) -> list[tuple[int, Event]]:
        """Each trigger with its frame."""
        clips = [*self.watched, *self.answerable]
        named = [(index, event) for index, event in enumerate(self.triggers) if event]
        return [(timed_frames(clips[:index], screen), event) for index, event in named]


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
        peripherals: Peripherals | None = None,
    ) -> None:
        self.screen = screen
        self.has_sound = speaker is not None
        self.found: dict[str, Any] = {"pacing": "display"}
        self._display, self._painter = display, painter
        self._peripherals = peripherals or Peripherals()
        self._inputs = [*inputs, self._peripherals]
        self._speaker, self._model = speaker, model
        self._refreshes = RefreshCounter(screen.refresh_hz)
        self._resting: tuple[Still, int] | None = None  # the blank, and the refresh that ends it
        self._menu_wanted = False

    @property
    def labels(self) -> dict[str, str]:
        return KEY_LABELS | self._peripherals.labels

    def present(
        self,
        watched: Sequence[Clip] = (),
        answerable: Sequence[Clip] = (),
        answers: Collection[str] = (),
        *,
        triggers: Sequence[Event | None] = (),
    ) -> Shown:
        if self._model and answerable:
            scripted = self._model([*watched, *answerable])
            return self._show(_Request(watched, answerable, (), scripted, triggers))
        shown = self._show(_Request(watched, answerable, answers, None, triggers))
        self._peripherals.note_outcome(answers, answered=shown.answer is not None)
        return shown

    def rest(self, blank: Still) -> None:
        if not self._resting:
            self._painter.prepare([blank])[0]()
            onset = self._refreshes.count(self._peripherals.flip(self._display))
            self._resting = blank, onset + blank.frames(self.screen)
            self._peripherals.rest()
            gc.collect(1)  # now, so that none falls due between a stimulus and its feedback

    def beep(self, tone: Tone) -> bool:
        if sounded := self._play(tone):
            self._peripherals.send("feedback")
        return sounded

    def read(self, page: Page) -> None:
        if page.tone:
            self._play(page.tone)
        self._show(
            _Request((), [page], [CONTINUE, TURN_PAGE], _MODEL_READS if self._model else None)
        )

    def choose(self, page: Page, answers: Collection[str], within_s: float | None = None) -> str:
        """The empty string if no answer came in time."""
        gives_up = Answer("", within_s) if within_s else None
        answer = self._show(_Request((), [page], answers, gives_up)).answer
        assert answer
        return answer.name

    def reconnect(self, *, without_lost: bool) -> list[str]:
        return self._peripherals.reconnect(without_lost=without_lost)

    def wait_out_rest(self) -> None:
        """Let a running blank reach its scheduled end."""
        self._show(_Request((), (), ()))

    def _play(self, tone: Tone) -> bool:
        return self._speaker is not None and self._speaker.play(tone)

    def _show(self, request: _Request) -> Shown:
        clips = [*request.watched, *request.answerable]
        blank, due = self._resting or (None, 0)
        self._resting = None
        frames = self._painter.prepare([blank, *clips] if blank else clips)
        with self._undisturbed():
            if blank:
                draw_blank, frames = frames[0], frames[blank.frames(self.screen) :]
                while self._refreshes.next_after(self._display.now()) < due:
                    draw_blank()
                    self._refreshes.count(self._peripherals.flip(self._display))
            if not frames:
                return Shown(datetime.now(), None, None, 0, 0, 0.0)
            return self._loop(frames, request, due if blank else None)

    def _loop(self, frames: list[Draw], request: _Request, due: int | None) -> Shown:
        watched, answerable, answers, scripted, triggers = request
        opens = timed_frames(watched, self.screen)  # the first frame that takes answers
        timed = opens + timed_frames(answerable, self.screen)
        cues = request.cues(self.screen)
        last = len(frames) - 1
        frame = late = onset = lead = 0
        flips: list[tuple[float, int]] = []  # when each frame appeared
        opened_s: float | None = None

        self._poll((), None)  # an Escape during the blank stops the trial before it starts
        while True:
            drawn = min(frame, last)
            frames[drawn]()
            event = cues.pop(0)[1] if cues and frame >= cues[0][0] else None
            opening = opened_s is None and bool(answerable) and frame >= opens
            flipped_s = self._peripherals.flip(
                self._display, event, timed=opening and bool(triggers)
            )
            refresh = self._refreshes.count(flipped_s)
            if not flips:
                onset = refresh
            flips.append((flipped_s, drawn))
            if frame <= timed and timed:
                late += refresh - onset - lead - frame
            if self._refreshes.ran_ahead and len(flips) > 2:  # the skip since the onset was wrong
                lead += 1
            if opening:
                opened_s = flipped_s
                self._offer(answerable[-1])

            press = self._poll(answers, opened_s)
            if scripted and opened_s is not None and flipped_s >= opened_s + scripted.rt_s:
                press = Press(scripted.name, opened_s + scripted.rt_s, MODEL_DEVICE)
            if press:
                break
            # After a late flip this skips ahead to the frame due now, so a trial never stretches.
            frame = refresh - onset - lead + 1
            if frame > last and timed > last:
                press = self._last_call(answers, opened_s)
                break

        answer = None
        if press and opened_s is not None:
            answer = Answer(press.name, press.time_s - opened_s)
            timed = min(timed, 1 + flips[bisect(flips, (press.time_s, last)) - 1][1])
            if triggers:
                self._peripherals.send("response")
        return Shown(
            onset=datetime.now() - timedelta(seconds=self._display.now() - flips[0][0]),
            answer=answer,
            device=press.device if press else None,
            frames_planned=timed,
            frames_late=late,
            overrun_s=0.0 if due is None else max(0, onset - due) / self.screen.refresh_hz,
            rt_clock=press.clock if press and not scripted else None,
        )

    def _last_call(self, answers: Collection[str], opened_s: float | None) -> Press | None:
        """A press that was in time counts, however long the box takes to report it."""
        deadline_s = self._display.now()
        if not answers or not self._peripherals.catch_up():
            return None
        press = self._poll(answers, opened_s)
        return press if press and press.time_s <= deadline_s else None

    def _poll(self, answers: Collection[str], opened_s: float | None) -> Press | None:
        """The earliest answer since answers were taken. An Escape beside it waits its turn."""
        valid = []
        for device in self._inputs:
            for press in device.poll():
                if press.name == MENU:
                    self._menu_wanted = True
                elif press.name in answers and opened_s is not None and press.time_s >= opened_s:
                    valid.append(press)
        for press in sorted(valid, key=lambda press: press.time_s):
            # Two different answers in the very same instant are no answer.
            if all(other.name == press.name for other in valid if other.time_s == press.time_s):
                return press
        if self._menu_wanted:
            self._menu_wanted = False
            raise MenuRequested
        return None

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
