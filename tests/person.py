"""Someone at the virtual screen, who looks at it and uses real keys and clicks."""

import subprocess
import time

import numpy as np
from PIL import ImageGrab

from tests.support import wait_until


class Person:
    def __init__(self, lab):
        self.lab = lab

    def do(self, actions):
        subprocess.run(["xdotool", *actions.split()], env=self.lab.env, check=True)

    def look(self):
        time.sleep(0.015)  # once a refresh is enough, and leaves the processor to other tests
        return np.asarray(ImageGrab.grab(xdisplay=self.lab.display))

    def sees(self):
        """What kind of screen is up."""
        picture = self.look()
        middle = picture[295:305]
        if picture[0, 0, 0] == 128:
            centre, dark = tuple(picture[300, 400]), picture[..., 0] == 0
            if centre == (140, 0, 0):
                return "dots" if dark.any() else "fixation"
            if centre == (255, 255, 255):
                return "mark"
            if dark.any():
                return "scale" if dark.sum(axis=1).max() > 400 else "page"
        elif (picture[:, 400].min(axis=1) == 255).sum() > 20:
            red, green, blue = middle.max(axis=(0, 1)) > 200
            return "white" if blue else "green" if green else "red" if red else "bars"
        elif picture.any() and not picture[0, 0].any():
            return "page"
        return "blank"

    def waits_for(self, *screens):
        wait_until(lambda: self.sees() in screens, screens)

    def reads_on_until(self, *screens):
        def arrived():
            if (seen := self.sees()) == "page":
                self.do("key space")
                time.sleep(0.05)
            return seen in screens

        wait_until(arrived, screens)

    def reads_to_the_end(self, process):
        wait_until(lambda: self.do("key space") or process.poll() is not None, "the end")
        return self.lab.finish(process)

    def presses_through(self, *actions):
        """Each action once its page is up, and a different page after it."""
        page = None
        for action in actions:
            wait_until(lambda last=page: self._new_page(last), "the next page")
            time.sleep(0.1)
            page = self.look()
            action() if callable(action) else self.do(f"key {action}")

    def _new_page(self, last):
        picture = self.look()
        return picture[5, 5, 0] == 160 and picture.min() == 0 and not np.array_equal(picture, last)

    def box(self, number):
        """The middle of that box of the scale, found by its outline."""
        dark = self.look()[..., 0] == 0
        top, *_, bottom = np.flatnonzero(dark.sum(axis=1) > 400)
        edges = np.flatnonzero(np.diff(dark[top])).reshape(-1, 2)
        return f"mousemove {round(edges[number - 1].mean())} {(top + bottom) // 2}"

    def pointer(self):
        found = subprocess.check_output(
            ["xdotool", "getmouselocation"], env=self.lab.env, text=True
        )
        return tuple(int(part[2:]) for part in found.split()[:2])
