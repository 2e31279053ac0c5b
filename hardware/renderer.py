"""Turns clips into OpenGL calls, uploaded beforehand so that a frame costs next to nothing.

Coordinates are framebuffer pixels from the centre, x to the right and y up. The centre is the
pixel corner nearest the middle. Import this only once a window is open.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

import numpy as np
from pyglet import gl

from hardware.interfaces import Draw
from hardware.text import label_in_box, require_font
from stimuli.clips import Bars, Clip, DiskPath, DotMotion, Look, Page, Scale, Spot, Still
from stimuli.disk import Disk
from stimuli.geometry import Screen

Box = tuple[float, float, float, float]  # left, bottom, right, top


class Renderer:
    def __init__(self, screen: Screen, look: Look) -> None:
        require_font(look.font)
        self._screen, self._look = screen, look
        self._size = width, height = screen.size_px
        self._view = (-(width // 2), width - width // 2, -(height // 2), height - height // 2)
        self._prepared = ExitStack()  # frees what the last `prepare` uploaded
        self._textures: dict[Disk, tuple[int, float]] = {}
        self._scales: dict[Scale, Draw] = {}
        gl.glClearColor(*(code / 255 for code in look.background), 1)
        for smoothing in (gl.GL_POINT_SMOOTH, gl.GL_DITHER, gl.GL_MULTISAMPLE, gl.GL_DEPTH_TEST):
            gl.glDisable(smoothing)
        gl.glDisable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def prepare(self, clips: Sequence[Clip]) -> list[Draw]:
        self._prepared.close()
        frames: list[Draw] = []
        for clip in clips:
            own = self._frames_of(clip)
            for draw in own[:1]:
                draw()  # drivers finish their set-up on first use, which would make a frame late
            frames += own
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glFinish()
        return frames

    def top_row(self, x_px: int, colours: Sequence[Sequence[int]]) -> Draw:
        left, top = self._view[0] + x_px, self._view[3]
        pixels = [
            self._boxes([(x, top - 1, x + 1, top)], colour)
            for x, colour in enumerate(colours, left)
        ]
        return self._compiled(*pixels, lasting=True)

    def _frames_of(self, clip: Clip) -> list[Draw]:
        match clip:
            case Still():
                return [self._compiled(self._marker(clip.marker))] * clip.frames(self._screen)
            case DiskPath():
                return self._disk_path(clip)
            case DotMotion():
                return self._dot_motion(clip)
            case Scale():
                if clip not in self._scales:
                    self._scales[clip] = self._scale(clip)
                return [self._scales[clip]]
            case Page():
                return [self._page(clip)]

    def _compiled(self, *steps: Draw, lasting: bool = False) -> Draw:
        """The steps as one display list. A flip resets the projection, so vertices carry it."""
        name = gl.glGenLists(1)
        if not lasting:
            self._prepared.callback(gl.glDeleteLists, name, 1)
        gl.glNewList(name, gl.GL_COMPILE)
        for step in steps:
            step()
        gl.glEndList()
        return partial(gl.glCallList, name)

    def _normalised(self, points_px: object) -> np.ndarray:
        corner = np.array([self._view[0], self._view[2]])
        normalised = (np.asarray(points_px) - corner) * (2 / np.array(self._size)) - 1
        return np.ascontiguousarray(normalised, np.float32)

    def _boxes(self, boxes: Sequence[Box], colour: Sequence[int]) -> Draw:
        corners = self._normalised(np.reshape(boxes, (-1, 2))).reshape(-1, 4).tolist()

        def draw() -> None:
            gl.glColor3ub(*colour)
            gl.glBegin(gl.GL_QUADS)
            for left, bottom, right, top in corners:
                for x, y in ((left, bottom), (right, bottom), (right, top), (left, top)):
                    gl.glVertex2f(x, y)
            gl.glEnd()

        return draw

    def _marker(self, marker: Bars | Spot | None) -> Draw:
        px = self._screen.px
        match marker:
            case Bars():
                # An even width keeps the bars symmetric about the centre, a pixel corner.
                side = max(1, round(px(marker.width_deg) / 2))
                near, far = round(px(marker.gap_deg) / 2), round(px(marker.span_deg) / 2)
                boxes = [(-side, near, side, far), (-side, -far, side, -near)]
                return self._boxes(boxes, marker.colour)
            case Spot():
                return self._boxes(_disk_rows(px(marker.diameter_deg) / 2), marker.colour)
            case None:
                return lambda: None

    def _disk_path(self, clip: DiskPath) -> list[Draw]:
        texture, half_px = self._texture(clip.disk)
        bars = self._marker(clip.bars)

        def disk_at(corners: list[list[float]]) -> None:
            (left, bottom), (right, top) = corners
            gl.glEnable(gl.GL_TEXTURE_2D)
            gl.glEnable(gl.GL_BLEND)
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            gl.glColor3ub(*clip.colour)
            gl.glBegin(gl.GL_QUADS)
            for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)):
                gl.glTexCoord2f(u, v)
                gl.glVertex2f(right if u else left, top if v else bottom)
            gl.glEnd()
            gl.glDisable(gl.GL_BLEND)
            gl.glDisable(gl.GL_TEXTURE_2D)

        centres_px = np.outer(clip.series_px, (self._screen.px(clip.disk.unit_deg), 0))
        quads = self._normalised(centres_px[:, None] + [[-half_px], [half_px]]).tolist()
        positions = [self._compiled(partial(disk_at, quad), bars) for quad in quads]
        return [draw for draw in positions for _ in range(self._screen.frames(clip.position_s))]

    def _texture(self, disk: Disk) -> tuple[int, float]:
        if disk not in self._textures:
            opacity = np.round(disk.image(self._screen) * 255).astype(np.uint8)
            texels = np.dstack([np.full_like(opacity, 255)] * 3 + [opacity])
            name, side = gl.GLuint(), len(opacity)
            gl.glGenTextures(1, name)
            gl.glBindTexture(gl.GL_TEXTURE_2D, name)
            for setting, value in (
                (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),  # places the disk between pixels
                (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR),
                (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
                (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
            ):
                gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, value)
            layout = (gl.GL_RGBA8, side, side, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, *layout, texels.ctypes.data)
            self._textures[disk] = name.value, side / 2
        return self._textures[disk]

    def _dot_motion(self, clip: DotMotion) -> list[Draw]:
        screen, field = self._screen, clip.field
        side_px = screen.whole_px(field.dot_deg)
        centres_px = field.positions_px(screen, clip.direction_deg, clip.frames(screen), clip.seed)
        # Each square goes on the nearest whole pixels. Only the drawing is snapped, not the path.
        vertices = self._normalised(np.floor(centres_px - side_px / 2 + 0.5) + side_px / 2)
        fixation = self._compiled(self._marker(clip.fixation))

        def dots(frame: int) -> None:
            gl.glPointSize(side_px)
            gl.glColor3ub(*clip.colour)
            gl.glDrawArrays(gl.GL_POINTS, frame * field.count, field.count)

        gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
        gl.glVertexPointer(2, gl.GL_FLOAT, 0, vertices.ctypes.data)
        frames = [self._compiled(partial(dots, frame), fixation) for frame in range(len(vertices))]
        gl.glDisableClientState(gl.GL_VERTEX_ARRAY)
        return frames

    def _scale(self, scale: Scale) -> Draw:
        boxes = scale.boxes_px(self._screen)
        outlines = self._boxes(boxes, self._look.text_colour)
        insides = [(x0 + 1, y0 + 1, x1 - 1, y1 - 1) for x0, y0, x1, y1 in boxes]
        fills = self._boxes(insides, self._look.background)
        size_px = self._screen.px(scale.box_height_deg) / 3.5
        labels = [
            label_in_box(f"{text}\n{number}", box, size_px, self._look)
            for text, number, box in zip(scale.labels, scale.answers, boxes, strict=True)
        ]
        return self._with_text([outlines, fills], [label.draw for label in labels])

    def _page(self, page: Page) -> Draw:
        width, height = self._size
        side, top = min(0.45 * width, 0.55 * height), 0.45 * height
        box = -side, -top, side, -0.8 * top if page.patch else top
        label = label_in_box(page.text.strip(), box, height / 36, self._look)
        self._prepared.callback(label.delete)
        return self._with_text([self._compiled(self._marker(page.patch))], [label.draw])

    def _with_text(self, shapes: list[Draw], texts: list[Draw]) -> Draw:
        def draw() -> None:
            for shape in shapes:
                shape()
            gl.glPushMatrix()
            gl.glOrtho(*self._view, -1, 1)  # labels are laid out in pixels
            for text in texts:
                text()
            gl.glPopMatrix()

        return draw


def _disk_rows(radius_px: float) -> list[Box]:
    """The pixels whose centres lie in the disk, row by row, so that no driver smooths its edge."""
    radius_px = max(radius_px, 1)
    rows: list[Box] = []
    for y in range(-round(radius_px), round(radius_px)):
        side = math.floor(math.sqrt(max(0, radius_px**2 - (y + 0.5) ** 2)) + 0.5)
        rows.append((-side, y, side, y + 1))
    return rows
