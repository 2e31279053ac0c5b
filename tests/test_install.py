"""The wheel, installed by pip in a new environment and used from a folder of the user's own."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support import Lab

CHECKOUT = Path(__file__).parents[1]


def installed(folder):
    """Its command. To save a 1.5 GB download, the dependencies are those of this environment."""
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert len(names) == len(set(names))
    assert {name.split("/")[0].split("-")[0] for name in names} == {"motionlab"}

    venv.create(home := folder / "new é", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps"]
    subprocess.run([*pip, "--no-index", "--quiet", wheel], check=True)
    (site,) = home.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return [home / "bin/motionlab"]


def test_demo_init_run_and_analyze(screen_lab, tmp_path):
    lab, folder = screen_lab, tmp_path / "my études"
    lab.command = installed(tmp_path)
    lab.do(f"init '{folder}'")
    lab.move_to(folder)
    # A user's own modules come first on the path, and must not be taken for ours.
    lab.env["PYTHONPATH"] = str(folder)
    for name in ("analysis", "configs", "experiments", "hardware", "records", "stimuli"):
        (folder / f"{name}.py").write_text("raise SystemExit('the user module was imported')")
    lab.do("run same-different-demo --observer demo --autopilot DF2 --max-trials 1")
    assert "Answered main trials: 1" in lab.report()

    # As if it had run before, and shorter
    (demo := Lab(folder / "motionlab-demo")).shorten_arrow_of_time()
    for table in demo.study.configs.glob("orderings/*.csv"):
        table.write_text("\n".join(table.read_text().splitlines()[:2]))
    demo.do("simulate same-different")
    (Lab(demo.root / "try-out").study.data / "subject-demo1").mkdir()
    del lab.env["DISPLAY"]
    output, errors = lab.start("demo", stderr=subprocess.PIPE).communicate(timeout=400)
    assert (lab.processes[-1].returncode, errors) == (0, "")
    assert (output.count("Finished."), output.count("observer demo2")) == (2, 2)
    assert "1 were there already" in output
    page = (demo.study.results / "report.html").read_text(encoding="utf-8")
    assert page.count("Observers: 1.") == 3
