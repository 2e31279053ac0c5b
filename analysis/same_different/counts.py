"""Rating tables, checked, and what they cannot tell whatever the rule."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.arrays import Array
from analysis.same_different.forms import FORMS
from records.columns import MOST_RATINGS, PAIRS
from records.errors import UserError

CEILING = "at ceiling, so d′ is too high to estimate"


class Counts(NamedTuple):
    tables: Array  # observers × ratings × pairs
    is_pooled: bool  # same pairs stand as AA, and different ones as AB

    @classmethod
    def of(cls, counts: ArrayLike) -> Self:
        try:
            given = np.array(counts, float, ndmin=3)
        except (TypeError, ValueError):
            given = np.empty(0)
        if given.ndim != 3 or given.shape[1] not in (2, 4) or not len(given) or given.shape[2] < 2:
            raise UserError(
                "counts must be observers × pairs × ratings, with the pairs AA, AB, BA and BB, or "
                "same and different, and two or more ratings."
            )
        if given.shape[2] > MOST_RATINGS:
            raise UserError(f"There may be {MOST_RATINGS} ratings at most. Put them into bins.")
        if not (whole := (given >= 0) & (given < 1e9) & (given == given.round())).all():
            raise UserError(
                f"counts{np.argwhere(~whole)[0].tolist()} is {given[~whole][0]:g}: no count."
            )
        tables = np.zeros((len(given), given.shape[2], 4))
        tables[..., : given.shape[1]] = given.mT
        return cls(tables, given.shape[1] == 2)

    def at_middle(self) -> "Counts":
        """The lower half of the ratings is "same", with the middle one of an odd number."""
        halves = np.split(self.tables, [(self.tables.shape[1] + 1) // 2], axis=1)
        return self._replace(tables=np.stack([half.sum(axis=1) for half in halves], axis=1))

    @property
    def _used(self) -> NDArray[np.bool_]:
        return np.asarray(self.tables.any(axis=2))

    @property
    def _present(self) -> NDArray[np.bool_]:
        return np.asarray(self.tables.any(axis=1))

    @property
    def boundaries(self) -> NDArray[np.int_]:
        """Between the ratings that each observer used. An unused one needs no criterion."""
        return np.asarray(np.maximum(self._used.sum(axis=1) - 1, 0))

    @property
    def free_cells(self) -> NDArray[np.int_]:
        return np.asarray(self.boundaries * self._present.sum(axis=1))

    def unidentified(self, name: str) -> NDArray[np.str_]:
        """For each observer, why this rule's d′ cannot be had; empty if it can."""
        form, present = FORMS[name], self._present
        kinds = (present @ np.eye(3)[list(form.equal_pairs)] > 0).sum(axis=1)
        reasons = {
            "needs both same and different pairs": ~(
                present[:, ::3].any(axis=1) & present[:, 1:3].any(axis=1)
            ),
            "needs more than one kind of answer": self.boundaries == 0,
            "needs to know which stimulus came when": np.full(
                len(kinds), self.is_pooled and not form.is_symmetric
            ),
            "is not identified without the missing pair": kinds <= form.sides,
        }
        return np.select(list(reasons.values()), [f"{name} {reason}" for reason in reasons], "")

    def at_ceiling(self) -> NDArray[np.bool_]:
        """No ROC point has both a false alarm and a miss, so a higher d′ always fits better."""
        same, different = self.tables[..., ::3].sum(axis=2), self.tables[..., 1:3].sum(axis=2)
        highest_same = same.shape[1] - 1 - (same[:, ::-1] > 0).argmax(axis=1)
        return np.asarray(highest_same <= (different > 0).argmax(axis=1))

    def above_chance_z(self) -> Array:
        """A rank-sum test of whether different pairs got higher ratings than same ones."""
        same, both = self.tables[..., ::3].sum(axis=2), self.tables.sum(axis=2)
        n, total = same.sum(axis=1), np.maximum(both.sum(axis=1), 1)
        ranks = both.cumsum(axis=1) - both / 2 - total[:, None] / 2
        variance = n * (total - n) * (both * ranks**2).sum(axis=1) / total**2
        return np.asarray(-(same * ranks).sum(axis=1) / np.sqrt(variance + 1e-12))

    def gaps(self) -> list[str]:
        """For each observer, the unused ratings and missing pairs, in words."""
        texts = []
        for used, present in zip(self._used, self._present, strict=True):
            unused = [f"rating {n + 1} unused" for n in np.flatnonzero(~used)]
            missing = (
                []
                if self.is_pooled
                else [f"no {PAIRS[n]} trials" for n in np.flatnonzero(~present)]
            )
            texts.append("; ".join(unused + missing))
        return texts
