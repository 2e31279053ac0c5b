"""One module per command. Each defers its imports, so that `--help` answers at once."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    import pandas as pd

    from analysis.cache import Cache

T = TypeVar("T")

PAPERS_PROTOCOLS = ("arrow-of-time", "same-different")

StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study folder.")]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A table: text or xlsx.")]
SheetOption = Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
ByOption = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="One fit per value. Repeatable.")
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COL=VALUE", help="Use only these rows. Also != and A|B. Repeatable."),
]
RuleOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Only this rule, like DF2. Repeatable.")
]
OperatorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who does this. Default: the login name.")
]
RigOption = Annotated[
    str | None,
    typer.Option("--rig", metavar="NAME", help="Default: the last calibrated on this computer."),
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


def progress_bar(steps: Iterable[T], description: str, total: int) -> Iterable[T]:
    from rich.progress import track

    return track(steps, description, total)


def cache_of(study: Path) -> "Cache":
    from analysis.cache import Cache
    from records.study import Study

    return Cache(Study(study).results / "cache", progress_bar)


def remark(text: str) -> None:
    """Beside the result, on standard error."""
    typer.echo(text, err=True)


def print_json(rows: Sequence[Mapping[Any, Any]]) -> None:
    """JSON has no infinity or NaN, so those become null."""
    import json

    finite = json.loads(json.dumps(rows), parse_constant=lambda _: None)
    typer.echo(json.dumps(finite, indent=2))


def print_table(table: "pd.DataFrame") -> None:
    """Any notes go last, flush left."""
    text = table.drop(columns="note", errors="ignore").to_string(
        index=False, na_rep="–", float_format="{:.3f}".format
    )
    notes = ["", *table.get("note", [""] * len(table))]
    for line, note in zip(text.splitlines(), notes, strict=False) if len(table) else ():
        typer.echo(f"  {line}  {note}".rstrip())
