"""Commands forked from a process that has done their imports, which saves a second each."""

import atexit
import multiprocessing
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib.externals.loky import get_reusable_executor

from motionlab.cli import main

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["analysis.report.writing", "tests.faults.test_kills"])


class Forked:
    """As much of `subprocess.Popen` as the tests use. Standard input is empty."""

    def __init__(self, arguments, cwd, env):
        self._scratch = TemporaryDirectory()
        self._streams = [Path(self._scratch.name, name) for name in ("out", "err")]
        self._process = PROCESSES.Process(target=_main, args=(arguments, cwd, env, self._streams))
        for path in self._streams:
            path.touch()
        self._process.start()
        self.kill = self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def communicate(self, timeout=None):
        self._process.join(timeout)
        self.kill()  # if it hangs, or pytest would wait for it at exit
        with self._scratch:
            return tuple(path.read_text(encoding="utf-8") for path in self._streams)


def _main(arguments, cwd, env, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    sys.argv = ["motionlab", *arguments]
    try:
        main()
    finally:  # what a real exit does, and a forked one skips
        if multiprocessing.active_children():
            get_reusable_executor().shutdown()
        atexit._run_exitfuncs()
