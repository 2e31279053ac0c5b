"""300 kills at random moments: no finished trial is lost, doubled or changed."""

import json
import random
import shutil
import time
from contextlib import suppress

import pytest

from analysis.cache import Cache
from analysis.observers import model_observer
from experiments.schedule import Schedule
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from records.names import Kind
from tests.forked import PROCESSES
from tests.psych_ds import assert_psych_ds
from tests.support import Lab, trials

KILLS = 75


def sit_all(study, protocol, finished, observers=None):
    """As `run` does, synced after each trial. Each finished trial is reported."""
    schedule = Schedule(study, protocol)
    settings = schedule.library.rig("crt")
    model = model_observer(schedule.protocol, None, Cache())
    finished.send(None)
    for observer in schedule.observers[:observers]:
        for name in schedule.sessions(observer, Kind.SIMULATED):
            if not study.finished(name):
                with schedule.open(name, None) as session:
                    answers = model.seeded(session.log.sidecar.seed)
                    rig = VirtualRig(stated_screen(settings, protocol), answers)
                    for row in session.run(rig, settings, "tester"):
                        finished.send((study.csv_path(name), row["trial"]))


@pytest.mark.parametrize(
    "protocol", ["arrow-of-time", "arrow-of-time-frozen", "same-different", "same-different-binary"]
)
def test_kills(lab, protocol):
    # Short sessions, so that many kills fall while one is planned, resumed or finished
    lab.shorten_arrow_of_time()
    lab.edit("protocols/arrow-of-time.yaml", "trials_per_block: 20", "trials_per_block: 2")
    lab.edit("protocols/same-different.yaml", "trials_per_block: 72", "trials_per_block: 2")
    lab.edit("protocols/same-different.yaml", "simulated_trials: 61", "simulated_trials: 9")
    ordering = lab.study.configs / f"orderings/{protocol}.csv"
    header, *rows = ordering.read_text().splitlines()
    rows = [f"{n},{rows[n % len(rows)].partition(',')[2]}" for n in range(200)]
    ordering.write_text("\n".join([header, *rows]))

    def start(study, observers=None):
        reports, end = PROCESSES.Pipe(duplex=False)
        process = PROCESSES.Process(target=sit_all, args=(study, protocol, end, observers))
        process.start()
        end.close()
        reports.recv()
        return process, reports

    def finish(study, observers):
        process, reports = start(study, observers)
        with suppress(EOFError):
            while reports.recv():
                pass
        process.join()
        assert process.exitcode == 0

    chance, saved = random.Random(protocol), {}
    for _ in range(KILLS):
        process, reports = start(lab.study)
        finished = dict(reports.recv() for _ in range(chance.choice((0, 1, 1, 30))))
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        process.join()
        assert process.exitcode == -9
        with suppress(EOFError):
            while report := reports.recv():
                finished.update([report])
        now = {path: path.read_bytes().rpartition(b"\n")[0] for path in lab.csvs()}
        assert all(now[path].startswith(lines) for path, lines in saved.items())
        assert all(now[path].count(b"\n") >= trial for path, trial in finished.items())
        saved = now

    twin, begun = Lab(lab.root.with_name("unbroken")), len(lab.study.observers())
    shutil.copytree(lab.study.configs, twin.study.configs, dirs_exist_ok=True)
    for each in (lab, twin):
        finish(each.study, begun)
    assert trials(lab) == trials(twin)
    assert_psych_ds(lab.root)
    sidecars = [json.loads(path.with_suffix(".json").read_bytes()) for path in lab.csvs()]
    assert sum(len(each["interruptions"]) for each in sidecars) > KILLS / 3
