"""`motionlab power`"""

from pathlib import Path
from typing import Annotated

import typer

from motionlab.commands import (
    JsonOption,
    ProtocolArgument,
    RuleOption,
    StudyOption,
    print_json,
    print_table,
    progress_bar,
    remark,
)


def power(
    protocol: ProtocolArgument,
    trials: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Per observer, or for thresholds per level. Repeatable."),
    ] = None,
    observers: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Default: the table's. Repeatable.")
    ] = None,
    studies: Annotated[int, typer.Option(metavar="N", help="Simulated, for each case.")] = 100,
    truth: Annotated[
        float | None,
        typer.Option("--d-prime", "--threshold", metavar="X", help="Default: near the paper's."),
    ] = None,
    rule: RuleOption = None,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
    as_json: JsonOption = False,
    study: StudyOption = Path(),
) -> None:
    """Simulate a planned study: how precise it will be, and how often it finds the true rule."""
    from analysis.cache import silently
    from analysis.power.rules import confusion_figure
    from analysis.power.thresholds import precision_figure
    from motionlab.power_designs import power_table
    from records.study import Study

    progress = silently if as_json else progress_bar
    table = power_table(
        study, protocol, trials or [], observers or [], studies, truth, rule, seed, progress
    )
    figure = (confusion_figure if "true_rule" in table else precision_figure)(table)
    figure.suptitle(f"{protocol}: {studies} simulated studies per case")
    folder = Study(study).results if Study.exists(study) else study
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / f"power_{protocol}.csv", index=False, float_format="%.6g")
    figure.savefig(picture := folder / f"power_{protocol}.png", dpi=150)
    if as_json:
        print_json(table.to_dict("records"))
    else:
        print_table(table.loc[:, ~table.columns.str.contains("_chose_")])
    remark(f"These data are simulated. The picture, with the table beside it: {picture.resolve()}")
