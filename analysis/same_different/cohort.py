"""A protocol's answered main trials as counts."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.dataset import LoggedSession
from configs.same_different import SameDifferentProtocol
from records.errors import UserError
from records.names import natural_order


class Cohort(NamedTuple):
    who: pd.DataFrame  # each observer, with the difference in degrees
    by_block: Array  # observers × blocks × pairs × ratings

    @classmethod
    def of(cls, sessions: Sequence[LoggedSession], trials: pd.DataFrame) -> Self:
        protocols = [each.protocol for each in sessions]
        scales = {len(p.texts.labels) for p in protocols if isinstance(p, SameDifferentProtocol)}
        if len(scales) > 1:
            raise UserError(
                f"The sessions of {protocols[0].name} have scales of {sorted(scales)} answers, so "
                "no rule is fitted. Move those of one scale to a study of their own."
            )
        main = trials[(trials["phase"] == "main") & (trials["outcome"] == "answered")]
        who = main[["observer", "difference_deg"]].drop_duplicates("observer")
        who = who.iloc[
            sorted(range(len(who)), key=lambda n: natural_order(who["observer"].iloc[n]))
        ]
        rating = main["rating"].fillna(1.0 + (main["response"] == "different")).astype(int)
        if not rating.between(1, ratings := scales.pop()).all():
            odd = main[~rating.between(1, ratings)].iloc[0]
            raise UserError(
                f"Observer {odd['observer']}, trial {odd['trial']} of {protocols[0].name}: rating "
                f"{odd['rating']:g} is not on the scale. Restore the file from a backup."
            )
        places = (
            pd.Index(who["observer"]).get_indexer(pd.Index(main["observer"])),
            pd.factorize(main["block"], sort=True)[0],
            (2 * (main["first"] == "B") + (main["second"] == "B")).to_numpy(),
            rating.to_numpy() - 1,
        )
        by_block = np.zeros((len(who), main["block"].nunique(), 4, ratings))
        np.add.at(by_block, places, 1)
        return cls(who.reset_index(drop=True), by_block)

    @property
    def counts(self) -> Array:
        return np.asarray(self.by_block.sum(axis=1))

    @property
    def boundaries(self) -> int:
        return int(self.by_block.shape[-1] - 1)


def beyond(counts: Array) -> Array:
    """From pairs × ratings to boundaries × pairs: the answers above each, loosest first."""
    return counts[..., :0:-1].cumsum(axis=-1)[..., ::-1].mT


def share(part: Array, whole: Array) -> Array:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def roc_points(counts: Array) -> tuple[Array, Array]:
    """False-alarm and hit rates at each boundary. Like the paper, it weights the pairs equally."""
    rates = share(beyond(counts), counts.sum(axis=-1)[..., None, :])
    return rates[..., ::3].mean(axis=-1), rates[..., 1:3].mean(axis=-1)


def accuracy(counts: Array) -> Array:
    """With the scale split at its middle."""
    different = counts[..., counts.shape[-1] // 2 :].sum(axis=-1)
    right = np.where([False, True, True, False], different, counts.sum(axis=-1) - different)
    return share(right.sum(axis=-1), counts.sum(axis=(-2, -1)))
