"""Clicks on the rating scale. A handler gets every press; polling the buttons would miss some."""

from pyglet.window import mouse

from hardware.interfaces import Press
from hardware.window import Window
from stimuli.clips import Clip, Scale
from stimuli.geometry import Screen


class Mouse:
    def __init__(self, window: Window, screen: Screen) -> None:
        self._window, self._screen = window, screen
        self._scale: Scale | None = None
        self._presses: list[Press] = []
        window.handle.on_mouse_press = self._on_press

    def poll(self) -> list[Press]:
        if self._scale:
            self._window.handle.dispatch_events()
        presses, self._presses = self._presses, []
        return presses

    def offer(self, clip: Clip | None) -> None:
        handle = self._window.handle
        if isinstance(clip, Scale):
            handle.dispatch_events()  # clicks carry no time of their own: drop the earlier ones
            handle.set_mouse_position(handle.width // 2, handle.height // 2)
            handle.set_mouse_visible(True)
            self._scale = clip
        elif self._scale:
            handle.set_mouse_visible(False)
            self._scale = None

    def _on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if not self._scale or button != mouse.LEFT:
            return
        width, height = self._screen.size_px
        px_per_point = width / self._window.handle.width
        x, y = x * px_per_point - width // 2, y * px_per_point - height // 2
        boxes = self._scale.boxes_px(self._screen)
        for answer, (left, bottom, right, top) in zip(self._scale.answers, boxes, strict=True):
            if left <= x <= right and bottom <= y <= top:
                self._presses.append(Press(answer, self._window.now(), "mouse"))
