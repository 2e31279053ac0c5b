"""What the paper does with its least-squares fits: χ², the residuals' ANOVA, and d′ per group."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis import published
from analysis.arrays import Array
from analysis.item import Headline, Item
from analysis.plotting import BLUE, GREEN, ORANGE, PINK, guide, legend_below, panels
from analysis.published import CHANCE_UP_TO
from analysis.same_different.cohort import Cohort, accuracy, share
from analysis.same_different.forms import FORMS
from analysis.same_different.paper.least_squares import BOUNDED, Projection
from analysis.same_different.paper.statistics import repeated_measures_anova, with_error
from analysis.same_different.sensitivity import sensitivity_table
from records.columns import PAIRS

MAIN_RULES = ("LR1", "LR2", "DF1", "DF2")
_EFFECTS = ("criterion", "pair", "interaction")


def mean_residuals(name: str, cohort: Cohort, fit: Projection) -> Array:
    """Observers × boundaries × pairs, averaged over blocks, for those who have every cell.

    The CC rules get the two strictest boundaries, of the observers above chance.
    """
    residuals = fit.points - fit.nearest
    means = share(np.nansum(residuals, axis=1), (~np.isnan(residuals)).sum(axis=1))
    if name in BOUNDED:
        means = means[accuracy(cohort.counts) > CHANCE_UP_TO, -2:]
    return np.asarray(means[~np.isnan(means).any(axis=(1, 2))])


def is_accepted(anova: Sequence[tuple[float, int, int, float]]) -> bool:
    """Neither main effect is significant."""
    return all(p > 0.05 for *_, p in anova[:2])


def residual_item(cohort: Cohort, fits: Mapping[str, Projection]) -> Item:
    residuals = {
        name: mean_residuals(name, cohort, fits[name]) for name in (*MAIN_RULES, "CC2a", "CC1")
    }
    residuals = {name: values for name, values in residuals.items() if len(values) > 1}
    rows, summary = [], []
    for name, values in residuals.items():
        anova = repeated_measures_anova(values)
        effects = dict(zip(_EFFECTS, anova, strict=True))
        rows += [(name, len(values), effect, *test) for effect, test in effects.items()]
        texts = {
            effect.capitalize(): "F({1}, {2}) = {0:.2f}, p = {3:.2g}".format(*test)
            for effect, test in effects.items()
        }
        summary.append({"Rule": name, **texts, "Accepted": "yes" if is_accepted(anova) else "no"})

    def draw() -> Figure:
        figure, axes = panels(len(residuals), 3, 2.5, sharey=True)
        for ax, (name, values) in zip(axes, residuals.items(), strict=True):
            x = np.arange(cohort.boundaries)[-values.shape[1] :] + 1
            means, errors = values.mean(axis=0).T, values.std(axis=0, ddof=1).T / len(values) ** 0.5
            for n, (colour, marker) in enumerate(
                zip((BLUE, ORANGE, GREEN, PINK), "o^vs", strict=True)
            ):
                style = {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1}
                ax.errorbar(x + (n - 1.5) * 0.06, means[n], errors[n], label=PAIRS[n], **style)  # type: ignore[arg-type]
            guide(ax, 0)
            ax.set(
                title=name,
                xticks=x,
                xlim=(x[0] - 0.5, x[-1] + 0.5),
                xlabel="Criterion, loosest first",
            )
        figure.supylabel("Residual proportion (data − model)", fontsize="medium")
        legend_below(figure)
        return figure

    accepted = ", ".join(row["Rule"] for row in summary if row["Accepted"] == "yes")
    return Item(
        "paper_residuals",
        "The paper's analysis: residuals and their ANOVA",
        "Means with standard errors, as in its Figs. 4 to 8. A rule is accepted if neither main "
        "effect is significant. LR is Eq. 1's approximation. The CC rules "
        f"get only points with p(F) ≤ 1/2, and observers over {CHANCE_UP_TO}.",
        pd.DataFrame(rows, columns=["rule", "observers", "effect", "f", "df1", "df2", "p"]),
        draw if residuals else None,
        [
            f"The ANOVA accepts: {accepted or 'no rule'}."
            if summary
            else "The ANOVA needs two observers.",
            "In simulated studies, our reading of this ANOVA accepted the true rule in under a "
            "quarter, because it projects noisy 18-trial proportions, while summed AIC found the "
            "true rule every time. The paper leaves details open and the ANOVA seldom accepted the "
            "wrong family, so this does not overturn its preference for differencing.",
        ],
        pd.DataFrame(summary) if summary else None,
        [
            Headline(
                f"The paper's ANOVA accepts {accepted or 'no rule'}. In simulation it often "
                "rejects the true one.",
                published.ANOVA,
            )
        ]
        * bool(summary),
    )


def fit_items(cohort: Cohort, fits: Mapping[str, Projection]) -> Iterator[Item]:
    trials, parts = cohort.by_block.sum(axis=-1)[:, :, None], []
    for name, fit in fits.items():
        edge = 0.5 / np.maximum(trials, 1)
        model = np.clip(fit.nearest, edge, 1 - edge)
        terms = share(trials * (fit.points - fit.nearest) ** 2, model * (1 - model))
        points = (~np.isnan(terms[..., 0])).sum(axis=(1, 2))
        df = np.maximum(points * (4 - FORMS[name].sides) - 1, 0)
        parts.append(
            cohort.who.assign(
                rule=name,
                d_prime=fit.d_prime,
                points=points,
                chi_square=np.nansum(terms, axis=(1, 2, 3)),
                df=df,
            )
        )
    table = pd.concat(parts, ignore_index=True)
    sums = (
        table.groupby(["rule", "difference_deg"], sort=False)[["chi_square", "df"]]
        .sum()
        .reset_index()
    )
    sums["z"] = (sums["chi_square"] - sums["df"]) / np.sqrt(2 * sums["df"].where(sums["df"] > 0))
    summary = sensitivity_table(table).merge(sums)
    yield Item(
        "paper_fits",
        "The paper's analysis: d′ and cumulative χ²",
        "By least squares on each block's points, with d′ from 0 to 5 in steps of 0.05. The paper "
        "found Z ≥ 9.25 for every rule. Cumulative proportions are not independent, so this Z is "
        "no test of fit.",
        table,
        summary=summary,
        headlines=[
            Headline(
                f"At {row['difference_deg']:g}° apart, least squares under DF2 give a d′ of "
                f"{with_error(row['d_prime'], row['d_prime_se'])}"
                + f", or direction noise of {row['noise_deg']:.2f}°" * (row["d_prime"] > 0)
                + ".",
                published.D_PRIMES.get(row["difference_deg"], ""),
            )
            for row in summary[summary["rule"] == "DF2"].to_dict("records")
        ],
    )
    yield residual_item(cohort, fits)
