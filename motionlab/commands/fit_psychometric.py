"""`motionlab fit psychometric`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from motionlab.commands import (
    ByOption,
    FileArgument,
    JsonOption,
    SheetOption,
    WhereOption,
    has_terminal,
    print_json,
    remark,
)
from records.errors import UserError

if TYPE_CHECKING:
    from analysis.psychometric.fit import PsychometricFit

_MOST_PANELS = 500


def psychometric(
    file: FileArgument,
    level: Annotated[
        list[str],
        typer.Option(metavar="COL", help="By name, or by number from 1. Of two, the larger."),
    ],
    correct: Annotated[str, typer.Option(metavar="COL", help="1 or 0, or with --trials a count.")],
    trials: Annotated[
        str | None, typer.Option(metavar="COL", help="Without it, each row is one trial.")
    ] = None,
    incorrect: Annotated[
        str | None, typer.Option(metavar="COL", help="A count, in place of --trials.")
    ] = None,
    correct_is: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The code of a right answer, if not 1.")
    ] = None,
    by: ByOption = None,
    where: WhereOption = None,
    sigmoid: Annotated[
        Literal["normal", "logistic"], typer.Option(case_sensitive=False)
    ] = "normal",
    slope: Annotated[
        Literal["rising", "falling"] | None,
        typer.Option(case_sensitive=False, help="Default: from the data."),
    ] = None,
    guess: Annotated[str, typer.Option(metavar="P", help="The chance level, or free.")] = "0.5",
    log: Annotated[bool, typer.Option("--log", help="Fit on the logarithm of the level.")] = False,
    percent: Annotated[
        list[float] | None, typer.Option(metavar="P", help="Also the level for P% correct.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Draw it, as .pdf, .png or .svg.")
    ] = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit psychometric functions, with the Bayesian model of psignifit 4."""
    import numpy as np

    from analysis.psychometric.blocks import Blocks
    from analysis.psychometric.fit import PsychometricFit
    from records.cells import number
    from records.counts_file import read_counts, read_levels, read_trials
    from records.selection import Selection

    try:
        chance = None if guess.lower() == "free" else number(guess)
    except ValueError:
        raise UserError(f"--guess {guess} will not do. Give a rate like 0.25, or free.") from None
    if sum(map(bool, (trials, incorrect, correct_is))) > 1:
        raise UserError("Give only one of --trials, --incorrect and --correct-is.")
    if plot and plot.suffix.lower() not in (".pdf", ".png", ".svg"):
        raise UserError(f"--plot {plot} must end in .pdf, .png or .svg.")
    by = by or []
    other = trials or incorrect
    selection = Selection(file, [*level, *filter(None, (correct, other)), *by], where or [], sheet)
    levels = read_levels(selection, level)
    if other:
        counts = np.array([levels, *read_counts(selection, correct, other, bool(trials))])
    else:
        right = read_trials(selection, correct, correct_is, _ask)
        counts = np.array([levels, right, np.ones(len(levels))])
    fits, groups = {}, selection.groups(by)
    if plot and len(groups) > _MOST_PANELS:
        raise UserError(f"{len(groups):,} fits are over the limit of {_MOST_PANELS} in one plot.")
    for group, rows in groups.items():
        try:
            fits[group] = PsychometricFit(Blocks.of(*counts[:, rows]), sigmoid, slope, chance, log)
        except UserError as error:
            raise UserError(f"{', '.join([str(file), *_named(by, group)])}: {error}") from None

    for text in selection.remarks:
        remark(text)
    if as_json:
        print_json(
            [
                dict(zip(by, group, strict=True)) | _fields(fit, percent or [])
                for group, fit in fits.items()
            ]
        )
    else:
        blocks = [
            "\n".join([*_named(by, group), *_lines(fit, percent or [])])
            for group, fit in fits.items()
        ]
        typer.echo("\n\n".join(blocks))
    if plot:
        from analysis.psychometric.figure import fits_figure

        titled = {", ".join(_named(by, group)): fit for group, fit in fits.items()}
        fits_figure(titled, " or ".join(level)).savefig(plot, dpi=150)


def _ask(question: str, codes: list[str]) -> str:
    if not has_terminal():
        raise UserError(f"{question} Say so with --correct-is VALUE. For counts, add --trials.")
    return str(typer.prompt(f"{question} ({'/'.join(codes)})", err=True))


def _named(by: list[str], group: tuple[str, ...]) -> list[str]:
    return [f"{name} {value}" for name, value in zip(by, group, strict=True)]


def _fields(fit: "PsychometricFit", percents: list[float]) -> dict[str, Any]:
    levels = [{"percent": each, **fit.level_at(each)._asdict()} for each in percents]
    return fit.as_dict() | ({"levels": levels} if levels else {})


def _lines(fit: "PsychometricFit", percents: list[float]) -> list[str]:
    from analysis.psychometric.fit import with_interval

    def estimate(name: str) -> str:
        return with_interval(*(getattr(fit, name + end) for end in ("", "_low", "_high")))

    curve = f"{fit.slope} {fit.sigmoid}{' on a log axis' * fit.log_axis}"
    found = {
        "curve": curve + " (the slope was taken from the data)" * fit.slope_from_data,
        "trials": f"{fit.blocks.trials.sum():,.0f}, in {len(fit.blocks.levels)} blocks",
    }
    if not fit.in_range:
        found["result"] = f"{fit}, {fit.blocks.levels[0]:g} to {fit.blocks.levels[-1]:g}"
    else:
        found |= {
            "threshold [95%]": str(fit),
            "width": estimate("width") + " in log10 units" * fit.log_axis,
            "lapse": estimate("lapse"),
            "guess": estimate("guess")
            if fit.guess_low < fit.guess_high
            else f"{fit.guess:g}, fixed",
            "overdispersion": estimate("overdispersion"),
            **{f"{each:g}% correct at": str(fit.level_at(each)) for each in percents},
            "deviance": f"{fit.deviance:.2f}, p = {fit.deviance_p:.2g}",
        }
    return [f"  {name:<17}{text}" for name, text in found.items()]
