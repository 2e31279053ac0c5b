"""From photometer readings to the code values on the screen."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from hardware.survey import PATCHES, curves_of
from stimuli.luminance import Monitor
from tests.devices.booth import quick_dots
from tests.devices.serial_emulators import Minolta
from tests.person import Person
from tests.support import wait_until

SHARES = np.array([0.2126, 0.7152, 0.0722])  # of sRGB's primaries
CHANNELS = {"grey": (1, 1, 1), "red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}


def srgb(colour, white=150.0, black=0.2):
    level = np.asarray(colour) / 255
    linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return black + (white - black) * float(linear @ SHARES)


def readings_of(monitor):
    return [monitor(code * np.array(CHANNELS[channel])) for channel, code in PATCHES]


def best_code(monitor, channel, cd_m2):
    return min(
        range(256), key=lambda code: abs(monitor(code * np.array(CHANNELS[channel])) - cd_m2)
    )


@given(st.one_of(st.none(), st.floats(1.6, 2.8)), st.floats(60, 300), st.floats(0, 0.5))
def test_the_papers_luminances_are_met_within_one_code_value(gamma, white, black):
    def true(colour):
        if gamma:
            return black + (white - black) * float((np.asarray(colour) / 255) ** gamma @ SHARES)
        return srgb(colour, white, black)

    curves = curves_of(readings_of(true))
    monitor = Monitor(curves.pop("codes"), curves)
    grey, red = monitor.colour_at(22, (128, 128, 128)), monitor.colour_at(5.6, (140, 0, 0))
    assert (len(set(grey)), red[1:]) == (1, (0, 0))
    assert abs(grey[0] - best_code(true, "grey", 22)) <= 1
    assert abs(red[0] - best_code(true, "red", 5.6)) <= 1
    assert monitor.cd_m2((200, 90, 10)) == pytest.approx(true((200, 90, 10)), rel=0.02)


def test_a_photometer_calibration_reaches_the_screen_the_replay_and_the_report(screen_lab, wire):
    lab, person, minolta = screen_lab, Person(screen_lab), wire(Minolta)
    minolta.reply = lambda: f"OK00,CcPM {srgb(person.look()[300, 400]):8.4g}\r\n".encode()
    lab.add_rig("booth", pacing="software")
    calibration = lab.start(f"calibrate booth --luminance ls100 --photometer-port {minolta.path}")
    person.presses_through("space")
    said = re.search(r"different: background \[(\d+).*fixation \[(\d+)", lab.finish(calibration))
    grey, red = map(int, said.groups())
    assert (srgb([grey] * 3), srgb([red, 0, 0])) == pytest.approx((22, 5.6), rel=0.015)

    quick_dots(lab, 2)
    session = lab.start("run quick --observer demo --autopilot DF2")
    wait_until(
        lambda: person.look()[[0, 300], [0, 400]].tolist() == [[grey] * 3, [red, 0, 0]], "it"
    )
    lab.finish(session)
    found = lab.sidecar()["sittings"][0]["found"]
    assert (found["luminance"], found["colours"]["fixation"]["codes"]) == (
        "calibrated",
        [red, 0, 0],
    )
    reported = re.search(r"Luminance is calibrated \(background ([\d.]+),", lab.report())
    assert float(reported[1]) == pytest.approx(srgb([grey] * 3), abs=0.15)

    lab.do("calibrate booth --luminance none")
    lab.do(f"replay {lab.csv} --trial 1 --out frames")
    picture = Image.open(min((lab.root / "frames").iterdir()))
    assert (picture.getpixel((0, 0)), picture.getpixel((400, 300))) == ((grey,) * 3, (red, 0, 0))


def test_typed_readings_with_a_slip_can_be_mended(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    lab.add_rig("booth", pacing="software")
    readings = [f"{each:.4g}".replace(".", ",") for each in readings_of(srgb)]
    typed = ["1500", *readings[1:], readings[0], *[""] * 20]
    calibration = lab.start_at_terminal(
        "calibrate booth --luminance typed", "\n".join(typed) + "\n"
    )
    person.presses_through("space")
    wait_until(lambda: person.look()[300, 400].min() == 255, "the first patch")
    assert "but grey is 1500" in person.reads_to_the_end(calibration)
    assert lab.library.rig().luminance.grey[-1] == 150


def write_readings(lab, monitor):
    rows = [
        ";".join([str(code), *(f"{monitor(code * np.array(on)):.3f}" for on in CHANNELS.values())])
        for code in (255, 192, 128, 64, 0)
    ]
    text = "\n".join(["Readings", "Code;Grey;Red;Green;Blue", *rows]).replace(".", ",")
    (lab.root / "readings.csv").write_text(text)


def test_what_luminance_cannot_be_trusted_is_refused(lab):
    line, run = "calibrate booth --readings readings.csv", "run same-different --observer 1 --yes"
    lab.add_rig("booth", vpixx={"backlight_intensity": 200})
    write_readings(lab, lambda colour: 100 - srgb(colour, 100))
    assert "luminance must rise" in lab.refused(line)
    write_readings(lab, lambda colour: srgb(colour, white=24))
    assert "The fixation cannot be shown" in lab.do(line)
    assert "from 0.2 to 5.26 cd/m², not at 5.6" in lab.refused(run)
    write_readings(lab, srgb)
    lab.do(line)
    lab.edit("rigs/booth.yaml", "backlight_intensity: 200", "backlight_intensity: 90")
    assert "but it is now scanning, intensity 90" in lab.refused(f"{run} --allow-fallback")


def test_plain_code_values_are_shown_as_they_are_and_their_luminance_is_logged(lab):
    lab.add_rig("booth")
    write_readings(lab, srgb)
    lab.do("calibrate booth --readings readings.csv")
    lab.add_protocol("plain", "same-different-demo", background=[64, 64, 64], paper_rig="booth")
    lab.do("simulate plain")
    background = lab.sidecar()["sittings"][0]["found"]["colours"]["background"]
    assert background == {"codes": [64, 64, 64], "cd_m2": round(srgb([64] * 3), 2)}
