"""Seeds and random streams that stay the same on every machine and in every version."""

import hashlib

import numpy as np


def derive_seed(*parts: object) -> int:
    """A 31-bit seed from any labels. It is short enough to survive a spreadsheet."""
    digest = hashlib.sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def stream(seed: int | tuple[int, ...]) -> np.random.RandomState:
    """NumPy promises never to change this generator's draws; it does not for `default_rng`."""
    return np.random.RandomState(seed)
