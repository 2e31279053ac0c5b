"""`motionlab analyze`"""

from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import StudyOption, cache_of
from records.errors import UserError
from records.names import Kind


def analyze(
    kind: Annotated[
        Kind | None,
        typer.Option(case_sensitive=False, help="By default real, or else the only kind there."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write results/report.html, with its tables as CSV and its figures as PDF."""
    from analysis.dataset import load_dataset
    from analysis.report.writing import write_report
    from records.study import Study

    folder = Study.open(study)
    dataset = load_dataset(folder, kind)
    report = write_report(dataset, folder.results, study.resolve().name, cache_of(study))
    typer.echo(f"Report on the {dataset.kind} data: {report.resolve()}")
    if dataset.problems:
        raise UserError("\n".join(["The report leaves these out.", *dataset.problems]))
