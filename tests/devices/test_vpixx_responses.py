"""RESPONSEPixx presses and their times, on the emulator."""

import random
import threading
import time
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.rig import CONTINUE
from hardware.vpixx.buttons import Edges
from hardware.vpixx.clock import ClockLink
from stimuli.clips import Page
from tests.devices.booth import Booth, quick_arrow, viewpixx
from tests.devices.pypixxlib_emulator import LibraryOf2017, LibraryWithCount
from tests.devices.vpixx_emulator import BLANKING

RESPONSE_OF = {"green": "forward", "red": "backward"}


def sometimes_slow():
    chance = random.Random(1)
    return lambda: chance.uniform(0.02, 0.04) if chance.random() < 0.2 else 0.002


def observer(device, truth, bounces=2):
    chance = random.Random(2)

    def react(onset_s):
        button = chance.choice(list(RESPONSE_OF))
        device.press("green" if button == "red" else "red", onset_s - 0.004)  # just too early
        pressed_s = device.press(button, onset_s + chance.uniform(0.12, 0.27), 0.02, bounces)
        truth.append((RESPONSE_OF[button], pressed_s - device.clock(onset_s)))

    return react


def error_ms(row, true_rt_s):
    """Pixel sync stamps the first line, and video sync the vertical sync just before it."""
    blanking_s = BLANKING / 100 if row["rt_clock"] == "pixel_sync" else 0
    return 1000 * abs(float(row["rt_s"]) + blanking_s - true_rt_s)


@pytest.mark.parametrize(
    ("sync", "options"),
    [
        ("pixel_sync", {"read_s": sometimes_slow()}),
        ("pixel_sync", {"kind": LibraryWithCount, "idle": 65520, "debounce_each_line": False}),
        ("video_sync", {"dithering": True, "read_s": lambda: 0.03, "drift": -1e-4}),
        ("video_sync", {"kind": LibraryOf2017}),
    ],
)
def test_a_whole_session_is_timed_within_a_tenth_of_a_millisecond(lab, plug_in, sync, options):
    library, truth = plug_in(**options), []
    quick_arrow(lab, 10)
    booth = Booth(library.device, observer(library.device, truth))
    stalls = cycle([0] * 16 + [0.013])  # some onsets miss their refresh
    booth.before_flip = lambda: time.sleep(next(stalls))
    pressed_level = int(options.get("idle") == 65520)
    rows = booth.sit(lab, viewpixx(lab, buttons={"pressed_level": pressed_level}))

    assert [row["response"] for row in rows] == [response for response, _ in truth]
    errors_ms = [error_ms(row, rt_s) for row, (_, rt_s) in zip(rows, truth, strict=True)]
    print(f"worst error: {max(errors_ms):.4f} ms")
    assert (len(rows), max(errors_ms) < 0.1) == (10, True)
    assert {row["response_device"] for row in rows} == {"responsepixx"}
    # A busy computer may arm one pixel sync too late; that trial then says video_sync.
    assert [row["rt_clock"] for row in rows].count(sync) >= (8 if sync == "pixel_sync" else 10)
    assert threading.main_thread() not in library.threads
    assert library.calls_before_flip == 0
    assert "GREEN button: harmless" in booth.pages[1]


def test_video_sync_counts_on_when_the_onset_misses_refreshes(lab, plug_in):
    library, truth = plug_in(), []
    quick_arrow(lab, 3)
    booth = Booth(library.device, observer(library.device, truth))
    booth.before_flip = lambda: time.sleep(0.035 * (booth.drawn is not booth.seen))
    rows = booth.sit(lab, viewpixx(lab, vpixx={"pixel_sync": False}))
    assert max(error_ms(row, rt_s) for row, (_, rt_s) in zip(rows, truth, strict=True)) < 0.1


def test_a_pixel_sync_that_times_out_in_mid_session_costs_no_accuracy(lab, plug_in):
    library, truth = plug_in(), []
    react = observer(library.device, truth)

    def react_and_dither(onset_s):
        library.device.dithering = len(truth) >= 1
        react(onset_s)

    quick_arrow(lab, 4)
    rows = Booth(library.device, react_and_dither).sit(lab, viewpixx(lab))
    assert "pixel_sync" in [row["rt_clock"] for row in rows[:2]]
    assert [row["rt_clock"] for row in rows[2:]] == ["video_sync"] * 2
    assert max(error_ms(row, rt_s) for row, (_, rt_s) in zip(rows, truth, strict=True)) < 0.1


def test_frames_go_on_during_a_slow_read_and_a_press_in_time_still_counts(lab, plug_in):
    library, flips_during_read = plug_in(), []

    def one_read_that_outlasts_the_trial():
        library.read_s, before = lambda: 0.00025, booth.flips
        time.sleep(0.5)
        flips_during_read.append(booth.flips - before)
        return 0

    def react(onset_s):
        library.read_s = one_read_that_outlasts_the_trial
        library.device.press("red", onset_s + 0.105)

    quick_arrow(lab, 1)
    booth = Booth(library.device, react)
    (row,) = booth.sit(lab, viewpixx(lab))
    assert flips_during_read[0] >= 20  # of the trial's 30
    assert (row["response"], error_ms(row, 0.105) < 0.1) == ("backward", True)
    assert int(row["positions_seen"]) <= 6


def test_two_answers_at_once_are_none_and_another_button_hides_nothing(lab, plug_in):
    device = plug_in().device

    def react(onset_s):
        device.toggle(0b101, onset_s + 0.02)
        device.toggle(0b101, onset_s + 0.05)
        device.press("blue", onset_s + 0.14, for_s=0.1)
        device.toggle(0b10100, onset_s + 0.15)

    quick_arrow(lab, 1)
    (row,) = Booth(device, react).sit(lab, viewpixx(lab))
    assert (row["response"], error_ms(row, 0.15) < 0.1) == ("forward", True)


@given(
    st.lists(st.tuples(st.integers(0, 15), st.integers(0, 3)), max_size=30),
    st.sampled_from([(0xFFFF, 0), (65520, 1), (64512, 1)]),
)
def test_each_press_is_found_once_however_it_bounces(toggles, box):
    state, level = box
    edges, found, expected = Edges(state, level), [], []
    for step, (bit, bounces) in enumerate(toggles):
        for bounce in range(2 * bounces + 1):
            state ^= 1 << bit
            found += [(step, each) for each in edges.presses(0.05 * step + 0.001 * bounce, state)]
        expected += [(step, bit)] * (state >> bit & 1 == level)
    assert found == expected


@given(st.lists(st.tuples(*[st.floats(0, 0.04)] * 2, st.floats(0, 30)), min_size=1), st.booleans())
def test_the_clock_link_holds_the_true_offset(trips, fast):
    link, host_s, rate = ClockLink(), 100.0, 1.0001 if fast else 0.9999
    for out_s, back_s, pause_s in trips:
        host_s += pause_s
        link.note(host_s, (host_s + out_s) * rate, host_s + out_s + back_s)
        host_s += out_s + back_s
        assert abs(link.host_s(host_s * rate) - host_s) <= link.error_s + 1e-5


def test_the_observers_button_turns_pages_but_does_not_close_the_menu(lab, plug_in):
    device = plug_in().device
    booth = Booth(device)
    booth.offer = lambda clip: clip and device.press("white", booth.now() + 0.05, for_s=0.01)
    with booth.rig(viewpixx(lab)) as rig:
        assert rig.choose(Page("Paused"), [CONTINUE], within_s=0.2) == ""
        rig.read(Page("Instructions"))


def test_the_log_wraps_round(lab, plug_in):
    library, truth = plug_in(), []
    quick_arrow(lab, 3)
    booth = Booth(library.device, observer(library.device, truth))

    def chatter_and_react(onset_s, react=booth.react):
        for edge in range(4000):
            library.device.toggle(1 << 9, onset_s + edge * 1e-6)
        react(onset_s)

    booth.react = chatter_and_react
    rows = booth.sit(lab, viewpixx(lab))
    assert library.device.log_written > library.device.log_size
    assert [row["response"] for row in rows] == [response for response, _ in truth]
