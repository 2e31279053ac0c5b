"""The analyses of a same-different protocol: ours first, and then the paper's."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis import published
from analysis.cache import Cache
from analysis.dataset import LoggedSession
from analysis.item import Headline, Item
from analysis.plotting import BLUE, ORANGE, WIDTH_IN, legend_below, panels
from analysis.same_different.cohort import Cohort
from analysis.same_different.fit import RESAMPLES, fit_table
from analysis.same_different.paper.appendices import cloud_item, rival_items
from analysis.same_different.paper.least_squares import BOUNDED, least_squares
from analysis.same_different.paper.petrov import identity_item, symmetry_item, symmetry_table
from analysis.same_different.paper.residuals import MAIN_RULES, fit_items
from analysis.same_different.paper.roc import false_alarm_item, slope_items
from analysis.same_different.ranking import group_finding, group_table
from analysis.same_different.sensitivity import sensitivity_table


def same_different_items(
    sessions: Sequence[LoggedSession], trials: pd.DataFrame, cache: Cache
) -> Iterator[Item]:
    cohort = Cohort.of(sessions, trials)
    yield from _our_items(cohort)
    if cohort.boundaries > 1:
        yield from slope_items(cohort)
    yield false_alarm_item(cohort)
    symmetry = symmetry_table(cohort)
    yield symmetry_item(cohort, symmetry)
    if cohort.boundaries > 1:
        fits = {name: least_squares(name, cohort.by_block) for name in (*MAIN_RULES, *BOUNDED)}
        yield from fit_items(cohort, fits)
        yield from rival_items(cohort, fits, symmetry["case_ratings"])
        yield identity_item(cohort, symmetry["case_ratings"])
        yield cloud_item()


def _our_items(cohort: Cohort) -> Iterator[Item]:
    fits = fit_table(cohort.counts, None, RESAMPLES, seed=0)
    fits = cohort.who.join(fits.set_index("observer"), how="inner").reset_index(drop=True)
    group, leading = group_table(fits), fits[fits["verdict"] != ""]
    observers = cohort.who["observer"].tolist()
    step = len(observers) // 70 + 1

    def draw_weights() -> Figure:
        weights = fits.pivot(index="rule", columns="observer", values="aic_weight").loc[
            group["rule"], observers
        ]
        figure, (ax,) = panels(1, 1, 0.28 * len(weights) + 0.3)
        figure.set_figwidth(min(WIDTH_IN, 4 + 0.2 * len(observers)))
        figure.colorbar(ax.pcolormesh(weights, cmap="Blues", vmin=0, vmax=1), label="AIC weight")
        ax.set_xticks(
            np.arange(len(observers))[::step] + 0.5,
            observers[::step],
            rotation=90,
            fontsize="small",
        )
        ax.set_yticks(np.arange(len(weights)) + 0.5, weights.index)
        ax.set(xlabel="Observer", ylim=(len(weights), 0))
        return figure

    shown = [
        "rule",
        "best_for",
        "mean_d_prime",
        "aic_excess",
        "aic_weight",
        "bic_excess",
        "bic_weight",
        "fit_p",
        "verdict",
    ]
    yield Item(
        "rules_group",
        "Decision rules, by maximum likelihood",
        "Each observer's AIC weights, with the rules in the order of their summed AIC. RC2s is "
        "CC2s. Independence and CC1 are ranked only on binary answers.",
        group,
        draw_weights if len(group) else None,
        [group_finding(group)],
        group[shown] if len(group) else None,
        [Headline(group_finding(group), published.BEST_RULE * (cohort.boundaries > 1))],
    )

    def draw_d_primes() -> Figure:
        figure, (ax,) = panels(1, 1, 3)
        figure.set_figwidth(min(WIDTH_IN, 5 + 0.2 * len(observers)))
        x = leading["observer"].map(observers.index) + 0.12 * leading.groupby("observer").cumcount()
        for index, (rule, rows) in enumerate(leading.groupby("rule")):
            colour = {"DF": BLUE, "LR": ORANGE}.get(str(rule)[:2], "0.4")
            ax.vlines(
                x[rows.index], rows["d_prime_low"], rows["d_prime_high"], colour, linewidth=0.8
            )
            ax.plot(
                x[rows.index],
                rows["d_prime"],
                "os^vDP<>X*h"[index],
                color=colour,
                markersize=4,
                label=rule,
            )
        ax.set_xticks(
            range(0, len(observers), step), observers[::step], rotation=90, fontsize="small"
        )
        ax.set(xlabel="Observer", ylabel="d′", ylim=(0, None), xlim=(-1, len(observers)))
        legend_below(figure, 5)
        return figure

    unranked = fits[~fits["observer"].isin(leading["observer"])].drop_duplicates(
        "observer", keep="last"
    )
    columns = [
        "observer",
        "difference_deg",
        "rule",
        "verdict",
        "d_prime",
        "d_prime_low",
        "d_prime_high",
        "aic_weight",
        "fit_p_bootstrap",
        "note",
    ]
    flagged = leading["observer"][leading["note"].str.contains("biased|chance")].unique()
    yield Item(
        "rules_best",
        "Each observer's best rule",
        f"With 95% intervals from {RESAMPLES} parametric resamples. Rules that tie stand side by "
        "side.",
        leading[columns],
        draw_d_primes if len(leading) else None,
        [f"Observer {row.observer} has no best rule: {row.note}." for row in unranked.itertuples()]
        + [f"At or near chance, where d′ is biased upward: observers {', '.join(flagged)}."]
        * bool(len(flagged)),
    )
    yield Item(
        "rules",
        "Every fit, and d′ per group",
        "d′ depends on the rule that is assumed. The direction noise is the difference over it.",
        fits.drop(columns=["p_aa_bb", "p_ab_ba"]),
        summary=sensitivity_table(fits[fits["rule"].isin(group["rule"].head(4))])
        if len(group)
        else None,
    )
    symmetry = fits.drop_duplicates("observer")[
        ["observer", "difference_deg", "p_aa_bb", "p_ab_ba"]
    ]
    same, order = ((symmetry[name] < 0.05).sum() for name in ("p_aa_bb", "p_ab_ba"))
    yield Item(
        "symmetry",
        "Symmetry",
        "By a χ² test of homogeneity on each observer's whole rating table.",
        symmetry,
        findings=[
            f"At p < 0.05, AA differs from BB for {same} of {len(symmetry)} observers, and AB "
            f"from BA for {order}."
        ],
    )
