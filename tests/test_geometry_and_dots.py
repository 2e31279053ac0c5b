import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from configs.library import Library
from experiments.catalogue import experiment_of
from hardware.rig import stated_screen
from stimuli.dots import DotField
from stimuli.geometry import Screen

CRT = Screen((1024, 768), 32.8, 60, 100)
FIELD = DotField(400, 0.092, 8, 10)


def on_paper_rig(name):
    protocol = Library().protocol(name)
    screen = stated_screen(Library().rig(protocol.paper_rig), name)
    return experiment_of(protocol).in_pixels_and_frames(screen)


def test_the_papers_sizes_come_out_on_their_rigs():
    dots, disk = on_paper_rig("same-different"), on_paper_rig("arrow-of-time")
    assert (round(dots["aperture_px"]), dots["dot_px"], round(dots["fixation_px"])) == (262, 3, 16)
    assert disk["px_per_series_px"] == pytest.approx(1)
    assert disk["disk_diameter_px"] == pytest.approx(1.5 / 48.4 * 1920)
    assert disk["blur_sd_px"] == pytest.approx(0.252 / 48.4 * 1920)


@given(st.floats(30, 200), st.floats(30, 120), st.floats(-890, 890))
def test_a_position_keeps_its_visual_angle_on_any_rig(distance_cm, width_cm, position_px):
    screen = Screen((2560, 1440), width_cm, distance_cm, 60)
    scale = experiment_of(Library().protocol("arrow-of-time")).in_pixels_and_frames(screen)
    here_cm = position_px * scale["px_per_series_px"] * width_cm / 2560
    paper_cm = position_px * 48.4 / 1920
    assert math.atan2(here_cm, distance_cm) == pytest.approx(math.atan2(paper_cm, 70), abs=1e-7)


@given(st.floats(-360, 360), st.integers(0, 2**31), st.sampled_from([60, 100, 144]))
def test_every_dot_stays_inside_and_moves_one_step_or_re_enters_on_its_chord(deg, seed, hz):
    screen = Screen((1024, 768), 32.8, 60, hz)
    positions = FIELD.positions_px(screen, deg, hz // 2, (seed, 1))
    heading = np.array([math.sin(math.radians(deg)), math.cos(math.radians(deg))])
    steps = np.diff(positions, axis=0)
    assert np.hypot(*positions.T).max() <= screen.px(8) / 2 + 1e-9
    np.testing.assert_allclose(steps @ [heading[1], -heading[0]], 0, atol=1e-9)
    moved = np.isclose(steps @ heading, 262 / 8 * 10 / hz, rtol=1e-3)
    assert moved.mean() > 0.96
    assert np.all(np.hypot(*positions[1:][~moved].T) > screen.px(8) / 2 - 6)


def test_density_is_even_on_the_last_frame():
    last = np.vstack([FIELD.positions_px(CRT, 45, 50, (seed, 1))[-1] for seed in range(50)])
    area = (np.hypot(*last.T) / (CRT.px(8) / 2)) ** 2
    assert stats.kstest(area, "uniform").pvalue > 0.01
    assert stats.kstest(np.arctan2(*last.T) / (2 * np.pi) + 0.5, "uniform").pvalue > 0.01
