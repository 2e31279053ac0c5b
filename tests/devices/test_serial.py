"""Serial devices, through real pseudo-terminals."""

import struct
import threading
import time
from contextlib import closing
from itertools import pairwise

import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from hardware.peripherals import Peripherals
from hardware.rig import CONTINUE, FALL_BACK
from hardware.serial_devices import photometer
from hardware.serial_devices.boxes import XidPackets
from hardware.serial_devices.photometer import Photometer
from hardware.worker import DeviceError
from tests.devices.booth import Booth, quick_arrow
from tests.devices.serial_emulators import Cedrus, Minolta, Wire
from tests.support import wait_until


def rig_with(lab, device, port, answers):
    buttons = {"device": device, "port": str(port.path), "answers": answers}
    return lab.add_rig("booth", buttons=buttons)


def soon(action, *arguments):
    threading.Timer(0.05, action, arguments).start()


def test_a_byte_box_ignores_noise_and_takes_the_first_press(lab, wire):
    box, sent = wire(Wire), iter([b"\x00\xff\r\n21", b"", b"x1"])
    box.send(b"1")  # from before the session
    quick_arrow(lab, 3, wait_s=0.3)
    booth = Booth(react=lambda onset_s: soon(box.send, next(sent)))
    rows = booth.sit(lab, rig_with(lab, "serial", box, {49: "green", 50: ["red", 6]}))
    assert [(row["response"], row["response_device"], row["rt_clock"]) for row in rows] == [
        ("backward", "serial", "computer"),
        ("", "", ""),
        ("forward", "serial", "computer"),
    ]
    assert float(rows[0]["rt_s"]) >= 0.05
    assert "RED button: dangerous" in booth.pages[1]


def test_an_xid_box_is_found_and_times_presses_itself(lab, wire):
    box, truth_s = wire(Cedrus), []

    def press(onset_s):
        truth_s.append(time.perf_counter() - onset_s)
        packet, others = box.packet(8), box.packet(1, pressed=False) + box.packet(1, port=1)
        time.sleep(0.1)  # in the adapter's buffer
        box.send(b"\xffk\x30k" + others + packet, gap_s=0.001)

    quick_arrow(lab, 5, wait_s=0.5)
    booth = Booth(react=lambda onset_s: soon(press, onset_s))
    rows = booth.sit(lab, rig_with(lab, "xid", box, {1: "green", 8: "red"}))
    assert box.mode == b"0"
    assert {(row["response"], row["response_device"], row["rt_clock"]) for row in rows} == {
        ("backward", "xid", "xid_timer")
    }
    errors_s = sorted(abs(float(r["rt_s"]) - true) for r, true in zip(rows, truth_s, strict=True))
    assert errors_s[2] < 0.002


@given(
    st.lists(st.tuples(st.binary(max_size=9), st.integers(1, 8), st.integers(0, 30_000))),
)
def test_xid_presses_survive_noise(events):
    packets, found = XidPackets(), []
    for noise, key, timer_ms in events:
        packet = b"k" + bytes([key % 8 << 5 | 0x10]) + struct.pack("<I", timer_ms)
        found += [press for byte in noise + packet if (press := packets.press(byte, 30))]
    assert found == [(key, timer_ms / 1000) for _, key, timer_ms in events]


def test_an_xid_press_from_before_the_timers_reset_is_dropped():
    packets = XidPackets()
    assert not any(packets.press(byte, 0.01) for byte in b"k\x30" + struct.pack("<I", 900))


def test_a_silent_absent_or_busy_port_is_named(lab, wire):
    port = wire(Wire)
    settings = rig_with(lab, "xid", port, {1: "green"})
    with closing(Peripherals(settings)) as peripherals:
        assert f"No Cedrus XID box answers on {port.path}" in peripherals.missing[0]
    with (
        serial.Serial(str(port.path), exclusive=True),
        closing(Peripherals(settings)) as peripherals,
    ):
        assert "close other programs" in peripherals.missing[0]
    port.unplug()
    with closing(Peripherals(settings)) as peripherals:
        assert f"on {port.path} did not open" in peripherals.missing[0]


def test_low_latency_is_asked_for_and_logged(lab, wire, monkeypatch):
    settings, asked = rig_with(lab, "serial", wire(Wire), {}), []
    with closing(Peripherals(settings)) as peripherals:  # a pseudo-terminal has no such mode
        assert peripherals.open.found["buttons"]["low_latency"] is False
    monkeypatch.setattr(serial.Serial, "set_low_latency_mode", lambda _, on: asked.append(on))
    with closing(Peripherals(settings)) as peripherals:
        assert (peripherals.open.found["buttons"]["low_latency"], asked) == (True, [True])


def test_an_unplugged_box_pauses_the_session_until_it_is_back(lab, wire):
    box = wire(Wire)
    actions = iter([(box.send, b"\x01"), (box.unplug,), (box.send, b"\x01")])
    quick_arrow(lab, 2, wait_s=0.5)
    booth = Booth(None, lambda _: soon(*next(actions)), lambda text: box.plug_in() or CONTINUE)
    rows = booth.sit(lab, rig_with(lab, "serial", box, {1: "green"}))
    assert [(row["response_device"], row["repeated"]) for row in rows] == [
        ("serial", "0"),
        ("serial", "1"),
    ]
    assert f"button box on {box.path} failed" in lab.sidecar()["interruptions"][0]["reason"]


def test_a_trigger_box_gets_each_code_and_then_zero(lab, wire):
    box = wire(Wire)
    triggers = {"device": "serial", "port": str(box.path), "codes": {"stimulus": 128 + 32}}
    quick_arrow(lab, 3)
    booth = Booth(react=lambda _: soon(booth.key, "red"))
    booth.sit(lab, lab.add_rig("booth", triggers=triggers))
    wait_until(lambda: len(box.received) == 2 + 3 * 6, "a rise and a fall of each code")
    levels = [level for level, _ in box.received]
    rises = [rise for before, level in pairwise(levels) if (rise := level & ~before)]
    assert (rises, levels[0], levels[-1]) == ([160, 8, 16] * 3, 0, 0)
    widths_s = sorted(b[1] - a[1] for a, b in pairwise(box.received) if a[0] == 160)
    assert widths_s[1] > 0.009


def test_a_lost_trigger_box_pauses_the_session_too(lab, wire):
    box = wire(Wire)
    quick_arrow(lab, 2)
    booth = Booth(None, lambda _: box.unplug() or soon(booth.key, "red"), lambda text: FALL_BACK)
    rows = booth.sit(
        lab, lab.add_rig("booth", triggers={"device": "serial", "port": str(box.path)})
    )
    assert [row["outcome"] for row in rows] == ["answered"] * 2
    assert "trigger box" in lab.sidecar()["sittings"][0]["found"]["fallbacks"][0]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (b"OK00,CcPM    22.03\r\n", 22.03),
        (b"\x00\x7f\r OK00,CcPM     0.001 \r\n", 0.001),
        (b"OK00,CcPM   105\r\n", 105),
        (b"ER10\r\n", "beyond its range"),
        (b"ER30\r\n", "Replace its battery"),
        (b"OK00\r\n", "holds no reading"),
        (b"OK00,CcPM    2\x002.03\r\n", "no clear answer"),
        (b"OK00,CcPM    2", "no clear answer"),
        (b"", "no clear answer"),
    ],
)
def test_the_photometer_gives_a_reading_or_the_cause(wire, monkeypatch, reply, expected):
    monkeypatch.setattr(photometer, "_REPLY_S", 0.4)
    minolta = wire(Minolta)
    minolta.reply = lambda: reply
    with closing(Photometer(str(minolta.path))) as meter:
        if isinstance(expected, str):
            with pytest.raises(DeviceError, match=expected):
                meter.cd_m2()
        else:
            assert meter.cd_m2() == expected
        minolta.unplug()
        with pytest.raises(DeviceError, match="Check its cable"):
            meter.cd_m2()
