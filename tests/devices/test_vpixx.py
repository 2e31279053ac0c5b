"""The VIEWPixx and RESPONSEPixx adapters, on the emulator."""

import random
import sys
import threading
import time
from contextlib import closing
from itertools import cycle, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.pauses import Stopped
from hardware.peripherals import Peripherals
from hardware.rig import CONTINUE, FALL_BACK, STOP
from hardware.vpixx.buttons import Edges
from hardware.vpixx.clock import ClockLink
from stimuli.clips import DiskPath, DotMotion, Page, Scale, Still
from tests.devices.booth import Booth, quick_arrow, quick_dots
from tests.devices.vpixx_emulator import (
    BLANKING,
    LEFT_BEHIND,
    Device,
    Library,
    LibraryOf2017,
    LibraryWithCount,
)

RESPONSE_OF = {"green": "forward", "red": "backward"}


@pytest.fixture
def plug_in(monkeypatch):
    def plug(kind=Library, read_s=lambda: 0.00025, **options):
        library, modules = kind(Device(**options), read_s), {}
        library.install(modules)
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        return library

    return plug


def viewpixx(lab, **changes):
    return lab.add_rig("booth", extends="viewpixx", **changes)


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


def pulses(device):
    """Each line's rises, as (code, device time), and whether all lines are low again."""
    device.advance()
    rises = [
        (code, at_s)
        for (_, before), (at_s, level) in pairwise(device.outputs)
        for code in (1 << line for line in range(24))
        if level & ~before & code
    ]
    return rises, device.outputs[-1][1] == 0


@pytest.mark.parametrize(
    ("how", "pixel_sync"), [("digital-out", True), ("digital-out", False), ("pixel-mode", True)]
)
def test_triggers_rise_with_their_frames_and_fall_again(lab, plug_in, how, pixel_sync):
    device = plug_in().device
    quick_dots(lab, 4)
    booth = Booth(device, lambda onset_s: device.press("blue", onset_s + 0.05))
    buttons, vpixx = {"answers": {"blue": 6}}, {"pixel_sync": pixel_sync}
    rows = booth.sit(lab, viewpixx(lab, buttons=buttons, vpixx=vpixx, triggers={"device": how}))

    rises, all_low = pulses(device)
    expected = [code for row in rows for code in [1, 2, 4, 8, *[16] * int(row["correct"])]]
    assert ([code for code, _ in rises], all_low) == (expected, True)
    assert {row["rating"] for row in rows} == {"6"}
    onsets_s = [device.clock(s) for clip, s in booth.onsets if isinstance(clip, DotMotion | Scale)]
    stimuli_s = [at_s for code, at_s in rises if code < 8]
    lags_ms = sorted(1000 * abs(a - b) for a, b in zip(stimuli_s, onsets_s, strict=True))
    assert lags_ms[-1 if how == "pixel-mode" else -3] < 0.3  # a busy computer may delay two


def test_the_eeg_model_sends_pixel_triggers_and_has_no_buttons(lab, plug_in):
    device = plug_in(model="VIEWPixx/EEG").device
    with closing(Peripherals(viewpixx(lab, triggers={"device": "digital-out"}))) as peripherals:
        assert "no input for a RESPONSEPixx" in peripherals.missing[0]
        assert "no digital-out" in peripherals.missing[1]
    quick_arrow(lab, 2)
    booth = Booth(device, lambda onset_s: booth.key("red"))
    booth.sit(lab, viewpixx(lab, buttons=None, triggers={"device": "pixel-mode"}))
    rises, all_low = pulses(device)
    assert ([code for code, _ in rises], all_low) == ([1, 8, 16] * 2, True)
    shown_s = [device.clock(s) for clip, s in booth.onsets if isinstance(clip, DiskPath)]
    assert [at_s for code, at_s in rises if code != 8] == pytest.approx(shown_s, abs=0.0003)
    assert device.registers == LEFT_BEHIND


@pytest.mark.parametrize("model", ["VIEWPixx", "VIEWPixx/3D"])
@pytest.mark.parametrize("ending", [None, KeyboardInterrupt, ZeroDivisionError])
def test_it_is_set_up_and_left_clean(lab, plug_in, model, ending):
    library = plug_in(model=model)
    booth, settings = Booth(library.device), viewpixx(lab, triggers={"device": "pixel-mode"})

    def session():
        with booth.rig(settings) as rig:
            assert booth.peripherals.open.found["vpixx"]["model"] == model
            assert library.device.registers == LEFT_BEHIND | {
                "mode": "C24",
                "scanning": True,
                "intensity": 255,
                "debounce": False,
                "logging": True,
                "pixel_mode": True,
                "din_direction": 0x1F0000,
                "din_out": 0x150000,  # red, green and white
                "din_strength": 0.25,
            }
            if ending:  # in the midst of a flip that the device is waiting for
                booth.before_flip = lambda: (_ for _ in ()).throw(ending)
            rig.present(answerable=[Still(None, 0.03)], triggers=["stimulus"])

    if ending:
        with pytest.raises(ending):
            session()
    else:
        session()
    assert (library.device.registers, library.is_open) == (LEFT_BEHIND, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"plugged": False}, "NO_DATAPIXX. Check its power"), ({"firmware": 22}, "has firmware 22")],
)
def test_what_keeps_it_from_opening_is_named(lab, plug_in, options, cause):
    library = plug_in(**options)
    with closing(Peripherals(viewpixx(lab))) as peripherals:
        monitor, box = peripherals.missing
    assert cause in monitor
    assert "RESPONSEPixx cannot be read" in box
    assert (library.device.registers, library.is_open) == (LEFT_BEHIND, False)


def unplug(library, onset_s):
    library.device.plugged = False


def cut_power(library, onset_s):
    library.device.registers = dict(LEFT_BEHIND)


def flood(library, onset_s):
    for _ in range(9500):
        library.device.toggle(1 << 9, onset_s + 0.02)


def hang(library, onset_s):
    library.read_s = lambda: setattr(library, "read_s", lambda: 0) or 2.6


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (unplug, "DPX_ERR_USB_REG_BULK"),
        (cut_power, "stopped logging"),
        (flood, "log is nearly full"),
        (hang, "does not answer"),
    ],
)
def test_a_fault_pauses_the_session_which_goes_on_once_it_is_mended(lab, plug_in, fault, cause):
    library, faults = plug_in(), iter([None, fault])

    def react(onset_s):
        if now := next(faults, None):
            now(library, onset_s)
        else:
            library.device.press("green", onset_s + 0.05)

    def at_pause(text):
        pauses.append(text)
        library.device.plugged |= len(pauses) == 2  # the first try is too early
        return CONTINUE

    quick_arrow(lab, 3)
    pauses = []
    rows = Booth(library.device, react, at_pause).sit(lab, viewpixx(lab))
    assert [(row["response_device"], row["repeated"]) for row in rows] == [
        ("responsepixx", repeated) for repeated in "010"
    ]
    assert (cause in pauses[0], len(pauses)) == (True, 2 if fault is unplug else 1)
    (interruption,) = lab.sidecar()["interruptions"]
    assert (interruption["after_trial"], cause in interruption["reason"]) == (1, True)


def test_a_lost_box_can_be_given_up_for_the_keyboard(lab, plug_in):
    device, trials = plug_in(idle=65520).device, iter(range(9))

    def react(onset_s):
        if (trial := next(trials)) == 0:
            device.press("green", onset_s + 0.05)
        elif trial == 1:
            device.toggle(0b1111, onset_s + 0.05)  # an MRI box's lines float high
        else:
            booth.key("red")

    quick_arrow(lab, 3)
    booth = Booth(device, react, lambda text: FALL_BACK)
    scanning = []
    booth.before_flip = lambda: scanning.append(device.registers["scanning"])
    rows = booth.sit(lab, viewpixx(lab, buttons={"pressed_level": 1}))
    assert [(row["response_device"], row["rt_clock"] == "computer") for row in rows] == [
        ("responsepixx", False),
        ("keyboard", True),
        ("keyboard", True),
    ]
    assert all(scanning)  # the monitor stays as it was calibrated
    assert any("UP arrow: harmless" in page for page in booth.pages[-4:])
    (fallback,) = lab.sidecar()["sittings"][0]["found"]["fallbacks"]
    assert fallback.startswith("After trial 1: The RESPONSEPixx is unplugged")


def test_a_box_that_falls_silent_never_gives_two_timeouts_in_a_row(lab, plug_in):
    device, delays_s = plug_in().device, iter([0.33, 0.33, 0.05])  # late presses show it is alive

    def react(onset_s):
        if delay_s := next(delays_s, None):
            device.press("green", onset_s + delay_s, for_s=0.01)

    quick_arrow(lab, 9, feedback_s=0.1)
    booth = Booth(device, react, lambda text: STOP)
    with pytest.raises(Stopped):
        booth.sit(lab, viewpixx(lab))
    assert [row["outcome"] for row in lab.rows()] == ["timeout", "timeout", "answered", "timeout"]
    assert "No button was pressed for two trials" in booth.pages[-1]
