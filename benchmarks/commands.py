"""Each command from a cold start, at the papers' size and at ten times that.

Usage: commands.py [WORD], for only the lines that hold that word.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageGrab

from hardware.virtual_screen import ensure_screen
from motionlab import load_study

COMMAND = [sys.executable, "-m", "motionlab"]
ONLY = "".join(sys.argv[1:])


def start(study, line):
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    # A child starts with its parent's peak memory, so a small process stands between them.
    meter = (
        "import os, sys; _, status, usage = os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0);"
        "open('.peak', 'w').write(str(usage.ru_maxrss)); sys.exit(status > 0)"
    )
    command = [sys.executable, "-Sc", meter, *COMMAND, *shlex.split(line)]
    return subprocess.Popen(command, cwd=study, start_new_session=True, **quiet)


def measure(study, line, fails=False):
    started_s = time.perf_counter()
    assert start(study, line).wait() == fails, line
    took_s, peak_kb = time.perf_counter() - started_s, int((study / ".peak").read_text())
    return f"{took_s:7.2f} s {peak_kb // 1024:5} MB"


def first_screen(study, line):
    def is_dark():
        return ImageGrab.grab().convert("L").getextrema()[1] < 100

    started_s, process = time.perf_counter(), start(study, line)
    while is_dark():
        time.sleep(0.03)
    took_s = time.perf_counter() - started_s
    os.killpg(process.pid, 9)
    while not is_dark():
        time.sleep(0.03)
    return f"{took_s:7.2f} s"


def new_study(folder, times):
    """With each ordering table that many times as long."""
    folder.mkdir()
    measure(folder, "init .")
    for path in folder.glob("configs/orderings/*.csv"):
        header, *rows = path.read_text().splitlines()
        rows = [f"{n},{row.partition(',')[2]}" for n, row in enumerate(rows * times, 1)]
        path.write_text("\n".join([header, *rows]))
    return folder


def as_real(study):
    """Only real sessions count for the roster."""
    for path in study.glob("data/*/*simulated_data.json"):
        text = path.read_text().replace('"simulated"', '"real"')
        path.with_name(path.name.replace("simulated", "real")).write_text(text)


def at_size(folder, times):
    dots, disk = (new_study(folder / f"{name}{times}", times) for name in ("dots", "disk"))

    def run(name, study, line, needed=False, fails=False):
        if ONLY in name or needed:
            print(f"{times:2}×  {name:<44}{measure(study, line, fails)}", flush=True)

    run("simulate same-different", dots, "simulate same-different", True)
    run("simulate arrow-of-time", disk, "simulate arrow-of-time", True)
    run("simulate arrow-of-time-frozen", disk, "simulate arrow-of-time-frozen", True)
    run("analyze same-different", dots, "analyze")
    run("analyze arrow-of-time, first time", disk, "analyze")
    run("analyze arrow-of-time, networks cached", disk, "analyze")

    for study, protocol in ((dots, "same-different"), (disk, "arrow-of-time")):
        trials = load_study(study, protocol=protocol).query("phase == 'main'")
        trials.drop(columns="series_px", errors="ignore").to_csv(study / "trials.csv", index=False)
    rounded = trials["series_px"].map(lambda series_px: [round(x, 3) for x in series_px])
    rounded.to_csv(disk / "series.csv", index=False)
    run("fit rules, per observer", dots, "fit rules trials.csv --by observer")
    fit = "fit psychometric trials.csv --level exponent --correct correct --where noise=bimodal"
    run("fit psychometric, per observer", disk, f"{fit} --by observer")
    run("classify every series by resdep", disk, "classify series.csv --method resdep")
    for protocol, observers in (("same-different", 54), ("arrow-of-time", 10)):
        line = f"power {protocol} --observers {observers} --studies {100 * times}"
        run(f"power {protocol}", dots, line)

    as_real(dots)
    run("status", dots, "status same-different")
    run("exclude", dots, "exclude same-different --observer 1 --reason benchmark")
    run("enrol", dots, "enrol same-different --observer new")
    for name, line in (
        ("run, to its first screen", "run same-different --observer new --pilot --yes"),
        ("launch, to its dialog", "launch"),
    ):
        if ONLY in name:
            print(f"{times:2}×  {name:<44}{first_screen(dots, line)}", flush=True)

    if times == 1:  # these do not grow with a study
        run("--help", dots, "--help")
        run("init", dots, "init new")
        run("calibrate", dots, "calibrate lab --width-cm 48.4 --distance-cm 70 --paced-hz 100")
        for study in (dots, disk):
            session = min(study.glob("data/subject-1/*session-1*.csv"))
            for out in ("frames", "film.mp4"):
                line = f"replay {session} --trial 11 --out {out}"
                run(f"replay {study.name[:4]} to {out}", study, line)
        run("check", dots, "check", fails=True)  # a virtual screen has no sync
        run("demo", dots, "demo")


def main():
    os.environ.pop("DISPLAY", None)  # a screen of our own, which is dark until a command draws
    ensure_screen()
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            at_size(Path(folder), times)


if __name__ == "__main__":
    main()
