"""The time and memory that it takes to refuse an input past each stated limit."""

import tempfile
from pathlib import Path

from commands import measure, new_study

from tests.faults.limits import CASES

for case, (name, write, line) in CASES.items():
    with tempfile.TemporaryDirectory() as folder:
        write((study := new_study(Path(folder, "study"), 1)) / name)
        print(f"{case:<28}{measure(study, line.format(name), fails=True)}", flush=True)
