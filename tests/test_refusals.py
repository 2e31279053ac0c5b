"""Wrong rigs and wrong commands are refused before the first trial, with the remedy."""

import re

import pytest

from experiments.catalogue import experiment_of
from hardware.refresh import measure_refresh
from hardware.suitability import require_fit, require_refresh
from records.errors import UserError
from tests.stage import Stage

RUN = "run same-different --yes --observer"


@pytest.mark.parametrize(
    ("true_hz", "passes"), [(60, 0), (98.8, 0), (99.2, 1), (100.8, 1), (101.2, 0)]
)
def test_a_refresh_rate_over_one_percent_off(lab, true_hz, passes):
    measured_hz = measure_refresh(Stage(true_hz)).hz
    assert measured_hz == pytest.approx(true_hz)
    if passes:
        require_refresh(lab.library.rig("crt"), measured_hz)
    else:
        with pytest.raises(UserError, match=f"runs at {true_hz:.2f} Hz.* 100 Hz.*calibrate crt"):
            require_refresh(lab.library.rig("crt"), measured_hz)


def test_a_small_screen_gets_the_farthest_distance_that_fits(lab):
    message = lab.refused("run arrow-of-time --observer 3 --rig crt --yes")
    # 32.8 cm must span the angle that 48.4 cm spans at 70 cm.
    assert f"viewing distance of {int(70 * 32.8 / 48.4)} cm" in message
    remedy = re.search("distance_cm_by_protocol: .*", message)[0]
    lab.edit("rigs/crt.yaml", "screen: 0", remedy)
    extent_deg = experiment_of(lab.library.protocol("arrow-of-time")).extent_deg
    for rig in ("crt", "viewpixx"):
        require_fit(lab.library.rig(rig), "arrow-of-time", extent_deg)
    assert lab.library.rig("crt").distance_for("same-different") == 60
    assert not lab.rows()


def test_a_wrong_resolution_no_sync_and_an_absent_screen(screen_lab):
    lab, line = screen_lab, f"{RUN} 1 --rig crt"
    assert "shows 800×600 px, but rig crt states 1024×768" in lab.refused(line)
    lab.edit("rigs/crt.yaml", "[1024, 768]", "[800, 600]")
    assert "Switch on vertical sync" in lab.refused(line)
    lab.edit("rigs/crt.yaml", "screen: 0", "screen: 1")
    assert "Screen 1 is absent: this computer has 1" in lab.refused(line)
    assert lab.sidecar()["sittings"] == []


def test_calibrate_refuses_what_would_give_a_wrong_stimulus(screen_lab):
    lab, line = screen_lab, "calibrate lab --width-cm 40 --distance-cm 60"
    assert "gives no sync" in lab.refused(line)
    assert "should be 30.0 cm high" in lab.refused(f"{line} --paced-hz 60 --height-cm 25")
    assert "width_cm: 400.0 will not do" in lab.refused(f"{line} --paced-hz 60 --width-cm 400")
    assert lab.library.rig().name == "desktop"
    assert "viewing distance of 57 cm" in lab.do(f"{line} --paced-hz 60")
    lab.edit("rigs/lab.yaml", "sound: true", "sound: false")
    lab.do(f"{line} --paced-hz 100")
    assert (lab.library.rig().refresh_hz, lab.library.rig().sound) == (100, False)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{RUN} 1", "motionlab calibrate lab"),
        (f"{RUN} 99 --rig crt", "Observer 99 is not in"),
        (f"{RUN} 001 --pilot", "differs from '1' only in"),
        (f"{RUN} a/b --pilot", "letters (A to Z) and digits only"),
        (f"{RUN} 1 --rig ctr", "Did you mean 'crt'"),
        (f"{RUN} 1 --autopilot heuristic", "Choose from: independence, CC1"),
        (f"{RUN} 1 --rig crt --session 2", "no session 2"),
        (f"{RUN} 1 --study elsewhere", "motionlab init"),
        ("run arrow-of-time --observer 1 --rig viewpixx --session 2", "before session 1"),
        ("run same-different --observer 1 --pilot", "Add --yes"),
        ("run arow-of-time --observer 1", "Did you mean 'arrow-of-time'"),
        ("calibrate lab", "Give --width-cm and --distance-cm"),
        ("calibrate desktop", "a name of its own"),
        ("simulate arrow-of-time --observers 11", "only 10 observers"),
        ("analyze", "holds no trials"),
        ("replay nothing.csv --trial 1 --out a.gif", "is not a session"),
        ("init .", "already a study"),
    ],
)
def test_a_wrong_command_changes_nothing(lab, line, message):
    assert message in lab.refused(line)
    assert not list(lab.study.data.iterdir())


def test_a_run_without_a_display(lab):
    assert "no display" in lab.refused(f"{RUN} 1 --pilot")


def test_an_id_like_an_earlier_pilots(lab):
    (lab.study.data / "subject-Ab07").mkdir()
    assert "differs from 'Ab07'" in lab.refused(f"{RUN} ab7 --pilot")
