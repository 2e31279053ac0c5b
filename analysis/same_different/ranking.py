"""Comparing rules by an information criterion, for one observer or summed over a group."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Array
from analysis.same_different.symmetry import p_value

TIE = 0.05  # of AIC: within the precision of the fits


def excess(criterion: Array) -> Array:
    """Over the lowest along the last axis. NaN is not ranked."""
    return np.asarray(criterion - np.fmin.reduce(criterion, axis=-1, keepdims=True))


def weights(criterion: Array) -> Array:
    odds = np.exp(-excess(criterion) / 2)
    return np.asarray(odds / np.maximum(np.nansum(odds, axis=-1, keepdims=True), 1))


def verdicts(aic: Array, observers: int = 1) -> NDArray[np.str_]:
    leading = excess(aic) < TIE * observers**0.5
    alone = leading.sum(axis=-1, keepdims=True) == 1
    return np.select([leading & alone, leading], ["best", "indistinguishable"], "")


def group_table(fits: pd.DataFrame) -> pd.DataFrame:
    """Sums are comparable only over the same observers: those who have every rule."""
    ranked = fits.dropna(subset="aic")
    complete = ranked[
        ranked.groupby("observer")["rule"].transform("size") == ranked["rule"].nunique()
    ]
    table = (
        complete.assign(won=complete["verdict"] == "best")
        .groupby("rule", sort=False)
        .agg(
            observers=("aic", "size"),
            best_for=("won", "sum"),
            mean_d_prime=("d_prime", "mean"),
            log_likelihood=("log_likelihood", "sum"),
            aic=("aic", "sum"),
            bic=("bic", "sum"),
            g2=("g2", "sum"),
            df=("df", "sum"),
        )
        .sort_values("aic", kind="stable")
        .reset_index()
    )
    if len(table):
        for name in ("aic", "bic"):
            table[f"{name}_excess"] = excess(table[name].to_numpy())
            table[f"{name}_weight"] = weights(table[name].to_numpy())
        table["fit_p"] = p_value(table["g2"].to_numpy(), table["df"].to_numpy())
        table["verdict"] = verdicts(table["aic"].to_numpy(), int(table["observers"].iloc[0]))
    return table


def group_finding(table: pd.DataFrame) -> str:
    if not len(table):
        return "No observer's data can rank the rules."
    leaders = table[table["verdict"] != ""]
    each = [
        f"{rule} (mean d′ {d:.2f})"
        for rule, d in zip(leaders["rule"], leaders["mean_d_prime"], strict=True)
    ]
    count = table["observers"].iloc[0]
    over = f"Summed over {count} observer" + "s" * int(count > 1)
    if len(each) > 1:
        return f"{over}, there is no winner: {', '.join(each)} are indistinguishable."
    ahead = (
        f", {table['aic_excess'].iloc[1]:.1f} ahead of {table['rule'].iloc[1]}"
        if len(table) > 1
        else ""
    )
    return f"{over}, the best rule by AIC is {each[0]}{ahead}."
