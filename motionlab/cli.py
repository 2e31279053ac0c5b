"""The `motionlab` command: its subcommands, and how errors and signals end it."""

import gc
import io
import os
import signal
import sys
from types import FrameType

import typer

from motionlab.commands import (
    analyze,
    calibrate,
    check,
    classify,
    demo,
    enrol,
    exclude,
    fit,
    init,
    launch,
    power,
    replay,
    run,
    simulate,
    status,
)
from records.errors import UserError

app = typer.Typer(
    help="Run two published motion experiments, and analyse their data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    init.init,
    calibrate.calibrate,
    check.check,
    status.status,
    enrol.enrol,
    exclude.exclude,
    launch.launch,
    run.run,
    simulate.simulate,
    replay.replay,
    analyze.analyze,
    classify.classify,
    power.power,
):
    app.command()(command)
app.add_typer(fit.app, name="fit")


class Terminated(BaseException):
    """Like KeyboardInterrupt, it unwinds through every clean-up and past `except Exception`."""


def _terminate(number: int, frame: FrameType | None) -> None:
    raise Terminated(signal.Signals(number).name)


def main() -> None:
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # the last two come when the terminal closes
        if hasattr(signal, name) and signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:
            signal.signal(signal.Signals[name], _terminate)
    # By default the collector takes a fifth of the time to import, read tables and draw figures.
    gc.set_threshold(100_000)
    # Our matrices are small. Threads only spin, and would make sums depend on the number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows pipes cannot take d′ or −
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="motionlab")
    except Terminated as ended:
        sys.exit(128 + signal.Signals[str(ended)])
    except UserError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename or 'A file'}: {error.strerror or error}. Check the path, its "
            "permissions and the free space, and that no other program holds it. Then try again."
        )
