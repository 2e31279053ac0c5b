"""Text laid out in a box."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import pyglet.font
import pyglet.text
from psychopy import prefs
from rich.cells import cell_len

from records.errors import UserError
from stimuli.clips import Look

_NO_CHARACTER = "\uffff"
# A Latin word or any one character, with the closing marks that must not start a line
_UNBREAKABLE = r"(?:[!-~]+|.)[\u3001\u3002\uff0c\uff01\uff1f\uff1a\uff1b\uff09\u201d\u300d]*"


@cache
def require_font(name: str) -> None:
    # PsychoPy ships this font, so the default looks the same on every system.
    pyglet.font.add_file(str(Path(prefs.paths["assets"], "fonts", "NotoSans-Regular.ttf")))
    if not pyglet.font.have_font(name):
        raise UserError(
            f"The protocol's font {name!r} is not installed. Install it, or set font: Noto Sans."
        )


def require_glyphs(name: str, characters: Iterable[str]) -> None:
    """A missing one is drawn as a box, without an error. So look for the box."""
    require_font(name)
    font = pyglet.font.load(name, 16)

    def size(character: str) -> tuple[Any, ...]:
        glyph = font.get_glyphs(character)[0]
        return glyph.advance, tuple(glyph.vertices)

    def pixels(character: str) -> bytes:
        image = font.get_glyphs(character)[0].get_image_data()
        return bytes(image.get_data("RGBA", 4 * image.width))

    box = size(_NO_CHARACTER)
    if missing := [
        each
        for each in sorted(characters)
        if not each.isspace() and size(each) == box and pixels(each) == pixels(_NO_CHARACTER)
    ]:
        raise UserError(
            f"The protocol's font {name!r} cannot show {' '.join(missing[:12])}"
            f"{' …' * (len(missing) > 12)}, which its texts use. Install a font that can, such as "
            "Noto Sans CJK SC for Chinese, and name it under font in the protocol."
        )


def _with_breaks(text: str, columns: int) -> str:
    """Lines break only at spaces by themselves, and Chinese and Japanese have none."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        is_wide = cell_len(paragraph) > len(paragraph)
        for piece in re.findall(_UNBREAKABLE, paragraph) if is_wide else [paragraph]:
            if lines[-1] and cell_len(lines[-1] + piece) > columns:
                lines.append("")
            lines[-1] += piece
    return "\n".join(lines)


def label_in_box(
    text: str, box_px: tuple[float, float, float, float], size_px: float, look: Look
) -> Any:
    """Centred and wrapped, and made smaller until all of it fits."""
    left, bottom, right, top = box_px
    width_px = int(right - left)
    label = pyglet.text.Label(
        _with_breaks(text, int(1.9 * width_px / size_px)),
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
