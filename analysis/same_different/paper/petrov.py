"""Petrov's (2009) tests as the paper applies them: χ² summed over blocks and criteria."""

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.item import Item
from analysis.published import TABLE_2
from analysis.same_different.cohort import Cohort, beyond
from analysis.same_different.symmetry import COMPARISONS, homogeneity, p_value

CASES = {
    1: ("pAA = pBB, pAB = pBA", "DF1, CC2s, LR1"),
    2: ("pAA ≠ pBB, pAB = pBA", "CC1, CC2a"),
    3: ("pAA = pBB, pAB ≠ pBA", "DF2, RC2a, LR2"),
    4: ("pAA ≠ pBB, pAB ≠ pBA", "None"),
}


def _two_by_twos(cohort: Cohort, at_middle: bool) -> Array:
    """Observers × blocks × boundaries × pairs × (different, same)."""
    different = beyond(cohort.by_block)
    if at_middle:
        different = different[:, :, [cohort.boundaries // 2]]
    return np.stack([different, cohort.by_block.sum(axis=-1)[:, :, None] - different], axis=-1)


def _scales(cohort: Cohort) -> dict[str, bool]:
    return {"ratings": False, "binary": True} if cohort.boundaries > 1 else {"binary": True}


def symmetry_table(cohort: Cohort) -> pd.DataFrame:
    table = cohort.who.copy()
    for scale, at_middle in _scales(cohort).items():
        counts = _two_by_twos(cohort, at_middle)
        for name, pairs in COMPARISONS.items():
            parts = homogeneity(counts[..., pairs, :])
            table[f"p_{name}_{scale}"] = p_value(*(part.sum(axis=(1, 2)) for part in parts))
        same, order = (table[f"p_{name}_{scale}"] for name in COMPARISONS)
        table[f"case_{scale}"] = (1 + (same < 0.05) + 2 * (order < 0.05)).where(
            (same + order).notna()
        )
    return table


def symmetry_item(cohort: Cohort, table: pd.DataFrame) -> Item:
    summary = pd.DataFrame(CASES.values(), list(CASES), ["Equalities", "Candidate rules"])
    for scale in _scales(cohort):
        summary[f"Observers, {scale}"] = [(table[f"case_{scale}"] == case).sum() for case in CASES]
    summary["In the paper: ratings (binary)"] = TABLE_2
    return Item(
        "paper_symmetry",
        "The paper's analysis: symmetry, as in its Table 2",
        "χ² is summed over blocks, and over all criteria (ratings) or at the middle one (binary). "
        "Criteria are not independent, so the test on ratings rejects too often.",
        table,
        summary=summary.rename_axis("Case").reset_index(),
    )


def identity_item(cohort: Cohort, cases: pd.Series) -> Item:
    """Each block's gap in the identity, over its standard error by the delta method."""
    table = cohort.who.assign(case=cases)
    for scale, at_middle in _scales(cohort).items():
        counts = _two_by_twos(cohort, at_middle)
        trials = counts.sum(axis=-1)
        usable, trials = trials.all(axis=-1), np.maximum(trials, 1)
        excess = counts[..., 0] / trials - 0.5
        smoothed = (counts[..., 0] + 0.5) / (trials + 1)
        variances = smoothed * (1 - smoothed) / trials
        gap = excess[..., 1] * excess[..., 2] - excess[..., 0] * excess[..., 3]
        # Reversed, each pair meets its partner in the product.
        partners = np.maximum(excess**2, variances)[..., ::-1]
        chi_square = (usable * gap**2 / (variances * partners).sum(axis=-1)).sum(axis=(1, 2))
        table[f"p_{scale}"] = p_value(chi_square, usable.sum(axis=(1, 2)))
    candidates = table[table["case"] == 2]
    rejected = (candidates.filter(like="p_") < 0.05).all(axis=1).sum()
    return Item(
        "paper_cc1_identity",
        "The paper's Appendix F: the CC1 identity",
        "CC1 implies (pAB − ½)(pBA − ½) = (pAA − ½)(pBB − ½). CC2a does not, although the paper "
        "says so. χ² is summed over blocks as for symmetry.",
        table,
        findings=[
            f"Of the {len(candidates)} observers in case 2, every test rejects it for {rejected}."
        ],
    )
