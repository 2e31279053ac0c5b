"""`motionlab fit rules`"""

from typing import TYPE_CHECKING, Annotated

import typer

from motionlab.commands import (
    ByOption,
    FileArgument,
    JsonOption,
    RuleOption,
    SheetOption,
    WhereOption,
    print_json,
    print_table,
    remark,
)

if TYPE_CHECKING:
    import pandas as pd


def rules(
    file: FileArgument,
    first: Annotated[str, typer.Option(metavar="COL", help="The first stimulus.")] = "first",
    second: Annotated[str, typer.Option(metavar="COL", help="The second stimulus.")] = "second",
    pair: Annotated[
        str | None,
        typer.Option(metavar="COL", help="In place of those: same or different, or AA to BB."),
    ] = None,
    response: Annotated[
        str | None,
        typer.Option(
            metavar="COL", help="A rating, or same or different. Default: rating, response."
        ),
    ] = None,
    different: Annotated[
        str | None,
        typer.Option(
            metavar="VALUE", help="The answer, or end of the scale, that means different."
        ),
    ] = None,
    ratings: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="On the scale, if the last went unused.")
    ] = None,
    count: Annotated[
        str | None, typer.Option(metavar="COL", help="How many trials each row stands for.")
    ] = None,
    by: ByOption = None,
    where: WhereOption = None,
    rule: RuleOption = None,
    bootstrap: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Resamples; 0 for none. Default: 399.")
    ] = None,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the same-different decision rules by maximum likelihood, and compare them."""
    from analysis.same_different.fit import RESAMPLES, fit_table
    from analysis.same_different.ranking import group_finding, group_table
    from records.ratings_file import TALLIES, RatingColumns, read_ratings, read_tallies
    from records.selection import Selection, is_blank
    from records.tables import MissingColumn

    by, columns = by or [], RatingColumns(first, second, pair, response or "", count)
    try:
        selection = Selection(file, [*columns.used, *by], where or [], sheet)
    except MissingColumn as missing:
        try:
            selection = Selection(file, TALLIES, where or [], sheet)
        except MissingColumn:
            raise missing from None
        selection.require(*by)
        groups = selection.groups(by)
        counts = read_tallies(selection, list(groups.values()))
    else:
        if not response:
            rated = "rating" in selection.table.header and not all(
                selection.column("rating", is_blank)
            )
            columns = columns._replace(response="rating" if rated else "response")
            selection.require(columns.response)
        groups = selection.groups(by)
        counts = read_ratings(selection, columns, list(groups.values()), different, ratings)
    fits = fit_table(counts, rule, RESAMPLES if bootstrap is None else bootstrap, seed=0)

    for text in selection.remarks:
        remark(text)
    names = [dict(zip(by, group, strict=True)) for group in groups]
    if as_json:
        rows = fits.drop(columns="observer").to_dict("records")
        print_json([{**names[n], **row} for n, row in zip(fits["observer"], rows, strict=True)])
        return
    for named, (_, own) in zip(names, fits.groupby("observer"), strict=True):
        _print_one(", ".join(map(" ".join, named.items())), own)
    if len(names) > 1:
        typer.echo(group_finding(group := group_table(fits)))
        shown = ["rule", "best_for", "mean_d_prime", "aic_excess", "aic_weight", "bic_excess"]
        print_table(group.filter([*shown, "fit_p"]))


def _print_one(name: str, fits: "pd.DataFrame") -> None:
    leaders = [
        f"{row.rule}, d′ {row.d_prime:.2f}"
        + f" [{row.d_prime_low:.2f}, {row.d_prime_high:.2f}]".replace(" [nan, nan]", "")
        for row in fits[fits["verdict"] != ""].itertuples()
    ]
    verdict = {0: "no rule can be ranked", 1: "best: "}.get(
        len(leaders), "no winner; indistinguishable: "
    )
    typer.echo(f"{name}: " * bool(name) + verdict + "; ".join(leaders))
    shown = [
        "rule",
        "d_prime",
        "log_likelihood",
        "aic",
        "aic_weight",
        "bic_weight",
        "fit_p",
        "note",
    ]
    print_table(fits.sort_values("aic", kind="stable")[shown])
    tests = {"AA and BB": fits["p_aa_bb"].iloc[0], "AB and BA": fits["p_ab_ba"].iloc[0]}
    typer.echo("".join(f"{pairs} alike: p = {p:.2g}\n" for pairs, p in tests.items() if p >= 0))
