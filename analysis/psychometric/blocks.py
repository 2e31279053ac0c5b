"""The counts that a psychometric function is fitted to, checked."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Array
from records.errors import UserError

MOST_BLOCKS = 2000
MOST_TRIALS = 10**7  # in one block


class Blocks(NamedTuple):
    """In the order of their levels."""

    levels: Array
    correct: Array  # a tie counts as half
    trials: Array

    @classmethod
    def of(cls, levels: ArrayLike, correct: ArrayLike, trials: ArrayLike = 1) -> Self:
        """Single trials are pooled by level. Counts stay the blocks that they are."""
        try:
            x, k, n = (np.asarray(values, float) for values in (levels, correct, trials))
            n = np.broadcast_to(n, x.shape)
        except (TypeError, ValueError):
            x = k = n = np.empty(())
        if x.ndim != 1 or k.shape != x.shape:
            raise UserError("levels, correct and trials must be lists of numbers, equally long.")
        for wrong, problem in (
            (~np.isfinite(x + k + n), "holds a value that is no number. Leave it out"),
            (
                (n % 1 != 0) | (n < 0) | (n > MOST_TRIALS),
                f"needs 0 to {MOST_TRIALS:,} whole trials",
            ),
            ((k % 0.5 != 0) | (k < 0) | (k > n), "needs a count correct from 0 to its trials"),
        ):
            if wrong.any():
                at = wrong.argmax()
                raise UserError(
                    f"The block at level {x[at]:g}, with {k[at]:g} of {n[at]:g}, {problem}."
                )

        order = np.flatnonzero(n)[np.argsort(x[n > 0], kind="stable")]
        x, k, n = x[order], k[order], n[order]
        if not len(x) or x[-1] - x[0] <= 1e-12 * abs(x[0]):
            raise UserError("A psychometric function needs trials at two or more different levels.")
        # 0.1 + 0.2 and 0.3 are one level; their gap would otherwise set the narrowest width.
        is_new = np.concatenate([[True], np.diff(x) > 1e-9 * (x[-1] - x[0])])
        level = is_new.cumsum() - 1
        if n.max() == 1:
            blocks = cls(x[is_new], *(np.bincount(level, each).astype(float) for each in (k, n)))
        else:
            blocks = cls(x[is_new][level], k, n)
        if len(blocks.levels) > MOST_BLOCKS:
            raise UserError(
                f"{len(blocks.levels):,} blocks are over the limit of {MOST_BLOCKS:,}. Round the "
                "levels, or add up the counts at each."
            )
        return blocks

    def slope(self) -> str:
        """By the sign of the rank correlation between level and accuracy."""
        excess = self.correct - self.trials * self.correct.sum() / self.trials.sum()
        return "falling" if excess @ self.levels.searchsorted(self.levels) < -1e-9 else "rising"
