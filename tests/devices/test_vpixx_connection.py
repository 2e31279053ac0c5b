"""Opening, closing and losing the VIEWPixx, on the emulator."""

from contextlib import closing

import pytest

from experiments.pauses import Stopped
from hardware.peripherals import Peripherals
from hardware.rig import CONTINUE, FALL_BACK, STOP
from stimuli.clips import Still
from tests.devices.booth import Booth, quick_arrow, viewpixx
from tests.devices.vpixx_emulator import LEFT_BEHIND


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
