"""The VIEWPixx's triggers, on the emulator."""

from contextlib import closing
from itertools import pairwise

import pytest

from hardware.peripherals import Peripherals
from stimuli.clips import DiskPath, DotMotion, Scale
from tests.devices.booth import Booth, quick_arrow, quick_dots, viewpixx
from tests.devices.vpixx_emulator import LEFT_BEHIND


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
