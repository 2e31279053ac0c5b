"""One module per command. Each defers its imports, so that `--help` answers at once."""

import sys
from pathlib import Path
from typing import Annotated

import typer

PAPERS_PROTOCOLS = ("arrow-of-time", "same-different")

StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study folder.")]
RigOption = Annotated[
    str | None, typer.Option("--rig", metavar="NAME", help="Default: the last one calibrated.")
]
ProtocolArgument = Annotated[
    str,
    typer.Argument(
        metavar="PROTOCOL",
        help="arrow-of-time, arrow-of-time-frozen, same-different, same-different-binary, or the "
        "name of a file of yours in configs/protocols.",
    ),
]


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
