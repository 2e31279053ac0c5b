"""What the real window shows, read back and compared with references made in NumPy."""

import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import signal
from scipy.spatial import KDTree

from configs.library import Library
from experiments.arrow_of_time.planning import Trial
from experiments.catalogue import experiment_of
from hardware.virtual_screen import ensure_screen
from stimuli.geometry import Screen

ARROW = experiment_of(Library().protocol("arrow-of-time"))
DOTS = experiment_of(Library().protocol("same-different"))
CRT_PIXEL_CM, VIEWPIXX_PIXEL_CM = 32.8 / 1024, 48.4 / 1920
HALF = 300  # of the square that is read back
Y, X = np.mgrid[-HALF:HALF, -HALF:HALF] + 0.5  # pixel centres; y is up


@pytest.fixture(scope="module")
def window():
    ensure_screen()
    from hardware.window import open_window

    with open_window() as opened:
        yield opened


def film(window, experiment, clip, pixel_cm, distance_cm, frames=slice(None)):
    from pyglet import gl

    from hardware.renderer import Renderer

    width, height = window.size_px
    screen = Screen(window.size_px, width * pixel_cm, distance_cm, 100)
    pictures = []
    for draw in Renderer(screen, experiment.look).prepare([clip])[frames]:
        draw()
        pictures.append(picture := np.empty((2 * HALF, 2 * HALF, 3), np.uint8))
        corner = width // 2 - HALF, height // 2 - HALF
        layout = gl.GL_RGB, gl.GL_UNSIGNED_BYTE
        gl.glReadPixels(*corner, 2 * HALF, 2 * HALF, *layout, picture.ctypes.data)
        window.flip()
    return screen, pictures


def lone_dots(picture):
    """The centres of the 3×3 squares that touch nothing else."""
    dark = (picture.sum(axis=2) == 0).astype(int)
    inner, outer = (
        signal.fftconvolve(dark, np.ones((side, side)), "same").round() for side in (3, 5)
    )
    lone = (inner == 9) & (outer == 9)
    return np.column_stack([X[lone], Y[lone]])


@pytest.mark.parametrize(("distance_cm", "side"), [(60, 3), (80, 4)])
def test_dots_match_a_reference_in_every_pixel(window, distance_cm, side):
    clip = DOTS.motion(-41, (7, 1))
    screen, pictures = film(window, DOTS, clip, CRT_PIXEL_CM, distance_cm)
    assert len(pictures) == 50
    fixation = np.hypot(X, Y) <= distance_cm * math.tan(math.radians(0.25)) / CRT_PIXEL_CM
    for picture, dots in zip(
        pictures, clip.field.positions_px(screen, -41, 50, (7, 1)), strict=True
    ):
        assert len(dots) == 400
        expected = np.full_like(picture, 128)
        for x, y in np.rint(dots - side / 2).astype(int) + HALF:
            expected[y : y + side, x : x + side] = 0
        expected[fixation] = 140, 0, 0
        assert np.array_equal(picture, expected)


@pytest.mark.parametrize("direction_deg", [41, 49, -43, -47, 0, 180])
def test_direction_and_speed_measured_from_the_pixels(window, direction_deg):
    clip = DOTS.motion(direction_deg, (3, 1))
    _, pictures = film(window, DOTS, clip, CRT_PIXEL_CM, 60, slice(0, None, 7))
    dots, shifts = [lone_dots(picture) for picture in pictures], []
    for before, after in pairwise(dots):
        # The shift that most pairs of dots share, found without knowing what to expect
        offsets = (after[None] - before[:, None]).reshape(-1, 2)
        values, counts = np.unique(offsets, axis=0, return_counts=True)
        distances, nearest = KDTree(after).query(before + values[counts.argmax()])
        shifts.append((after[nearest] - before)[distances < 1.5])
    right, up = np.vstack(shifts).mean(axis=0) * CRT_PIXEL_CM / 0.07
    error_deg = (math.degrees(math.atan2(right, up)) - direction_deg + 180) % 360 - 180
    speed_deg_s = math.degrees(math.hypot(right, up) / 60)
    print(f"direction off by {error_deg:.3f}°, speed {speed_deg_s:.3f}°/s")
    assert abs(error_deg) < 0.2
    assert speed_deg_s == pytest.approx(10, rel=0.01)


def test_the_leading_half_holds_half_the_dots_on_the_last_frame(window):
    dark = np.zeros(X.shape)
    for seed in range(20):
        clip = DOTS.motion(45, (seed, 1))
        dark += film(window, DOTS, clip, CRT_PIXEL_CM, 60, slice(-1, None))[1][0].sum(axis=2) == 0
    ahead, behind = dark[X + Y > 0].sum(), dark[X + Y < 0].sum()
    print(f"leading half: {ahead / (ahead + behind):.2%}")
    assert ahead / (ahead + behind) == pytest.approx(0.5, abs=0.02)


def blurred_disk(centre_px, fine=8):
    """A sharp disk on a finer grid, convolved with the Gaussian, around the centre's pixel."""
    radius_px, sd_px = 0.75 / VIEWPIXX_PIXEL_CM, 0.252 / VIEWPIXX_PIXEL_CM
    grid = np.arange(-75 * fine, 75 * fine) / fine + 0.5
    sharp = np.hypot(grid[None] - centre_px % 1, grid[:, None]) <= radius_px
    gauss = signal.windows.gaussian(100 * fine + 1, sd_px * fine)
    return signal.fftconvolve(sharp, np.outer(gauss, gauss) / gauss.sum() ** 2, "same")[
        ::fine, ::fine
    ]


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 255, 0), (255, 0, 0)])
def test_the_disks_profile_and_centre(window, colour):
    series = [0, 0.25, 100.5, -137.37, 211.9]
    clip = ARROW.motion(Trial("bimodal", 0.5, 5, "forward", series))._replace(colour=colour)
    _, pictures = film(window, ARROW, clip, VIEWPIXX_PIXEL_CM, 70)
    assert len(pictures) == 125
    for index, centre_px in enumerate(series):
        picture = pictures[25 * index]
        assert np.array_equal(picture, pictures[25 * index + 24])
        left = HALF + math.floor(centre_px) - 75
        around = slice(HALF - 75, HALF + 75), slice(left, left + 150)
        worst = np.abs(picture[around] - blurred_disk(centre_px)[..., None] * colour).max()
        light = picture[around].sum(axis=2)
        x, y = (np.average(axis[around], weights=light) for axis in (X, Y))
        print(f"profile off by {worst:.2f} levels, centre by {math.hypot(x - centre_px, y):.3f} px")
        assert worst <= 2
        assert math.hypot(x - centre_px, y) < 0.1

        picture[around] = 0
        bars = (abs(X) < 2) & (abs(Y) > 79) & (abs(Y) < 139)
        assert np.array_equal(picture, np.dstack([255 * bars] * 3))


def test_blurring_in_luminance_is_a_setting(window):
    disk = ARROW.protocol.disk.model_copy(update={"blur_gamma": 2.2})
    experiment = experiment_of(ARROW.protocol.model_copy(update={"disk": disk}))
    clip = experiment.motion(Trial("bimodal", 0.5, 1, "forward", [0.0]))
    _, (picture,) = film(window, experiment, clip, VIEWPIXX_PIXEL_CM, 70, slice(1))
    luminance = (picture[HALF - 75 : HALF + 75, HALF - 75 : HALF + 75, 0] / 255) ** 2.2
    np.testing.assert_allclose(luminance, blurred_disk(0), atol=0.01)
