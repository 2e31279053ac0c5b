"""`motionlab classify`"""

from typing import Annotated, Any

import typer

from motionlab.commands import FileArgument, JsonOption, SheetOption, print_json, remark
from records.errors import UserError


def classify(
    file: FileArgument,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="resdep or heuristic for any series; bayes, exact or network for the paper's.",
        ),
    ],
    noise: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="bimodal, super_gaussian, gaussian or smoothed_uniform."),
    ] = None,
    exponent: Annotated[float | None, typer.Option(metavar="R", help="Of that noise.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="COL", help="Only this one. Repeatable.")
    ] = None,
    in_rows: Annotated[
        bool | None, typer.Option("--rows/--columns", help="Which of them are the series.")
    ] = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether each time series in a table runs forward or backward."""
    from analysis.arrow_of_time.standalone import classified
    from records.series_file import read_series

    series, remarks = read_series(file, column or [], in_rows, sheet)
    by_length: dict[int, list[str]] = {}
    for name, values in series.items():
        by_length.setdefault(len(values), []).append(name)
    scores: dict[str, float] = {}
    for length, names in by_length.items():
        if length < 2:
            raise UserError(f"{file}, {names[0]}: a series needs two or more values.")
        found = classified([series[name] for name in names], method, noise, exponent)
        scores |= dict(zip(names, found.tolist(), strict=True))

    if method.lower() not in ("resdep", "heuristic"):
        remarks.append(f"{method} assumes the paper's process, centred on 0 and in its pixels.")
    for text in remarks:
        remark(text)
    rows: list[dict[str, Any]] = [
        {
            "series": name,
            "length": len(values),
            "direction": "forward" if scores[name] > 0 else "backward" if scores[name] else "tie",
            "score": scores[name],
        }
        for name, values in series.items()
    ]
    if as_json:
        return print_json(rows)
    width = max(map(len, series))
    lines = (
        f"{row['series']:<{width}}  {row['direction']:<8}  {row['score']:+.4g}" for row in rows
    )
    return typer.echo("\n".join(lines))
