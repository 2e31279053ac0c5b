"""What other programs, stations and the computer itself can do to a session."""

import ctypes
import platform
import shutil
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from experiments.same_different import planning
from hardware import virtual
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from motionlab import UserError, load_study
from records import sidecar
from records.names import Kind
from stimuli.answers import Answer
from tests.person import Person
from tests.psych_ds import assert_psych_ds
from tests.support import Lab, trials

DOTS = "same-different-binary"


def without_root_powers():
    """Root may write anywhere, unless it gives up CAP_DAC_OVERRIDE."""
    ctypes.CDLL(None).prctl(24, 1)


def test_a_read_only_folder(lab):
    lab.sit(DOTS, count=3)
    before, folders = lab.snapshot(), [lab.csv.parent, lab.study.data, lab.study.results]
    for folder in folders:
        folder.chmod(0o555)
    for line in (f"run {DOTS} --observer 2 --pilot --yes", f"enrol {DOTS}", "analyze"):
        assert "Permission denied. Check the path" in lab.refused(
            line, preexec_fn=without_root_powers
        )
    assert "session 1 broken off" in lab.do("status", preexec_fn=without_root_powers)
    for folder in folders:
        folder.chmod(0o755)
    assert lab.snapshot() == before


def test_another_numpy_and_a_clock_that_is_set_back(lab, tmp_path, monkeypatch):
    (twin := Lab(tmp_path / "unbroken")).sit(DOTS, kind=Kind.SIMULATED)
    lab.sit(DOTS, count=30, kind=Kind.SIMULATED)
    hours = count(1)

    class Backwards(datetime):
        @classmethod
        def now(cls):
            return datetime.now() - timedelta(hours=next(hours))

    for module in (sidecar, virtual):
        monkeypatch.setattr(module, "datetime", Backwards)
    monkeypatch.setattr(planning, "stream", lambda seed: np.random.RandomState(seed + 1))
    monkeypatch.setitem(sidecar.software_versions(), "numpy", "9.0")
    lab.sit(DOTS, kind=Kind.SIMULATED)
    assert trials(lab) == trials(twin)
    assert [each["software"]["numpy"] for each in lab.sidecar()["sittings"]] == [
        np.__version__,
        "9.0",
    ]
    loaded = load_study(lab.root)
    assert loaded["trial"].is_monotonic_increasing
    assert loaded["started_at"][30:].is_monotonic_decreasing


@pytest.mark.parametrize(
    "save",
    [
        lambda path, old: path.write_bytes(old),
        lambda path, old: (path.unlink(), path.write_bytes(old.replace(b",", b";"))),
        lambda path, old: path.unlink(),
    ],
    ids=["in place", "by replacing", "deleted"],
)
def test_a_spreadsheet_saves_its_older_rows_during_the_session(lab, save):
    settings = lab.library.rig("crt")
    rig = VirtualRig(stated_screen(settings, ""), lambda clips: Answer("1", 0.5))
    with lab.open("same-different-demo", "demo", sync_each=True) as session:
        rows = session.run(rig, settings, "tester")
        next(rows)
        old = lab.csv.read_bytes()
        next(rows)
        save(lab.csv, old)
        list(rows)
    assert load_study(lab.root)["trial"].tolist() == [1, 2, 3, 4]
    assert "its version is subject-demo" in lab.sidecar()["interruptions"][0]["reason"]
    assert_psych_ds(lab.root)

    save(path := lab.csv, old)  # and again, when the session is long over
    with pytest.raises(UserError, match=r"data\.csv\.bak, beside it, is a copy"):
        load_study(lab.root)
    shutil.copy(f"{path}.bak", path)
    assert len(load_study(lab.root)) == 4


def test_windows_refuses_files_that_another_program_holds(lab, monkeypatch):
    lab.sit("same-different-demo", "demo", count=3)
    before, open_, replace, tries = lab.csv.read_bytes(), Path.open, Path.replace, count()

    def held_by_excel(path, mode="r", *others, **options):
        if path.suffix == ".csv" and mode != "rb":
            raise PermissionError(13, "Permission denied", str(path))
        return open_(path, mode, *others, **options)

    def read_for_a_moment(path, target):
        if next(tries) % 3 < 2:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "open", held_by_excel)
        with pytest.raises(PermissionError):
            lab.sit("same-different-demo", "demo")
    assert lab.csv.read_bytes() == before
    monkeypatch.setattr(Path, "replace", read_for_a_moment)
    lab.sit("same-different-demo", "demo")
    assert lab.sidecar()["finished_at"]


def test_output_to_a_windows_pipe(lab):
    (lab.root / "t.csv").write_text(
        "pair,response\n" + "same,s\nsame,d\ndiff,d\ndiff,d\ndiff,s\n" * 20
    )
    lab.env["PYTHONIOENCODING"] = "ascii"
    assert "DF1" in lab.do("fit rules t.csv --pair pair --bootstrap 0")


def test_two_stations_work_side_by_side(lab):
    lines = ["arrow-of-time-frozen", "same-different-binary", "arrow-of-time-demo"]
    for process in [lab.start(f"simulate {line}") for line in lines]:
        lab.finish(process)
    assert len(load_study(lab.root)) == 4 * 400 + 5 * 781 + 4
    assert_psych_ds(lab.root)


def test_each_station_gets_its_own_rig(lab, monkeypatch):
    for name in ("left", "right"):
        lab.library.save_default_rig(lab.add_rig(name, computer=f"pc-{name}"))
    for name in ("left", "right"):
        monkeypatch.setattr(platform, "node", lambda name=name: f"PC-{name}.local")
        assert lab.library.rig().name == name
    monkeypatch.setattr(platform, "node", lambda: "laptop")
    with pytest.raises(UserError, match=r"calibrated on the computer pc-right.*--rig right"):
        lab.library.rig()


def test_a_window_that_is_hidden_or_destroyed(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    lab.add_protocol("slow", "arrow-of-time-demo", training_trials=0, timing={"position_s": 5})
    for fault in ("windowunmap", "windowclose"):
        session = lab.start("run slow --observer demo --pilot --yes")
        person.reads_on_until("white")
        person.do(f"search --onlyvisible --name motionlab|PsychoPy {fault}")
        person.do("sleep 0.1 key Up")
        assert "minimised or destroyed" in lab.finish(session, 1)
        assert not lab.rows()
