"""Decision rules for the same-different task: Huang et al. (2021), Table 1."""

from typing import NamedTuple


class Differencing(NamedTuple):
    """DF2: "same" while −k1 ≤ x2 − x1 ≤ k2. With equal criteria it is DF1."""

    k1: float
    k2: float

    def says_different(self, x1: float, x2: float) -> bool:
        return not -self.k1 <= x2 - x1 <= self.k2
