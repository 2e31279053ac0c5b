"""The wheel, and the demo run from it."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support import Lab

CHECKOUT = Path(__file__).parents[1]


def test_the_demo_runs_twice_from_a_wheel_with_one_top_level_package(lab, tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall(site := tmp_path / "site")
    assert len(names) == len(set(names))
    assert {name.split("/")[0].split("-")[0] for name in names} == {"motionlab"}

    # A user's own modules come first on the path, and must not be taken for ours.
    (folder := tmp_path / "my études").mkdir()
    for name in ("analysis", "configs", "experiments", "hardware", "records", "stimuli"):
        (folder / f"{name}.py").write_text("raise SystemExit('the user module was imported')")
    Lab(folder / "motionlab-demo").shorten_arrow_of_time()
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-m", "motionlab", "demo"],
            cwd=folder,
            env=lab.env | {"PYTHONPATH": str(site)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.count("Finished.") == 2
    report = (folder / "motionlab-demo/results/report.html").read_text(encoding="utf-8")
    assert "Observers: 54." in report
