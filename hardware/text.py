"""Text laid out in a box."""

from functools import cache
from pathlib import Path
from typing import Any

import pyglet.font
import pyglet.text
from psychopy import prefs

from records.errors import UserError
from stimuli.clips import Look


@cache
def require_font(name: str) -> None:
    # PsychoPy ships this font, so the default looks the same on every system.
    pyglet.font.add_file(str(Path(prefs.paths["assets"], "fonts", "NotoSans-Regular.ttf")))
    if not pyglet.font.have_font(name):
        raise UserError(
            f"The protocol's font {name!r} is not installed. Install it, or set font: Noto Sans."
        )


def label_in_box(
    text: str, box_px: tuple[float, float, float, float], size_px: float, look: Look
) -> Any:
    """Centred and wrapped, and made smaller until all of it fits."""
    left, bottom, right, top = box_px
    width_px = int(right - left)
    label = pyglet.text.Label(
        text,
        font_name=look.font,
        font_size=round(size_px),
        dpi=72,  # makes a point one pixel
        color=(*look.text_colour, 255),
        x=round(left),
        y=round((bottom + top) / 2),
        width=width_px,
        anchor_y="center",
        align="center",
        multiline=True,
    )
    while label.font_size > 6 and (
        label.content_height > top - bottom or label.content_width > width_px
    ):
        label.font_size = int(label.font_size * 0.9)
    return label
