"""Percent correct of a separate implementation, on 4,000 to 40,000 simulated series each."""

import numpy as np

from motionlab import generate_series

BY_EXPONENT = {
    exponent: dict(zip(("bayes", "network", "resdep", "heuristic"), row, strict=True))
    for exponent, *row in [
        (6, 100, 100, 98.2, 96.0),
        (4, 100, 100, 98.8, 95.4),
        (2, 100, 100, 96.8, 86.7),
        (1.8, 100, 99.9, 93.5, 83.2),
        (1.6, 99.9, 99.7, 87.8, 79.1),
        (1.41, 99.0, 98.0, 78.4, 72.0),
        (1.3, 95.0, 95.1, 70.1, 67.5),
        (0.1, 100, 100, 98.7, 95.9),
        (0.3, 100, 100, 98.3, 91.5),
        (0.5, 100, 100, 94.3, 82.9),
        (0.6, 100, 99.9, 87.8, 78.6),
        (0.7, 99.6, 98.8, 76.3, 71.7),
        (0.76, 97.3, 95.8, 68.4, 67.0),
        (0.8, 93.6, 87.6, 63.3, 64.2),
        (1, 50, 50, 50, 50),
        (None, 98.4, 97.5, 69.9, 74.3),
    ]
}
BY_LENGTH = {  # at r = 0.5; the exact observer was not run at 50, where it can only beat Bayes
    length: dict(zip(("exact", "bayes", "network", "resdep", "heuristic"), row, strict=True))
    for length, *row in [
        (50, 100, 100, 99.9, 84.0, 79.5),
        (25, 99.5, 99.1, 96.8, 72.4, 72.8),
        (20, 98.8, 98.1, 96.3, 67.1, 70.4),
        (16, 97.8, 96.1, 91.3, 60.0, 68.7),
        (12, 95.3, 92.2, 86.6, 51.9, 65.2),
        (8, 90.4, 82.7, 75.0, 50, 61.7),
        (4, 77.8, 50, 74.1, 50, 54.8),
        (2, 62.5, 50, 61.9, 50, 44.0),
    ]
}


def noise_of(exponent):
    if exponent is None:
        return "smoothed_uniform", None
    return {-1: "bimodal", 0: "gaussian", 1: "super_gaussian"}[np.sign(exponent - 1)], exponent


def accuracy(score, exponent, length, count):
    """Every other series is reversed, and a tie counts half."""
    series = generate_series(*noise_of(exponent), count=count, length=length, seed=5).copy()
    series[1::2] = series[1::2, ::-1].copy()
    scores = score(series)
    assert np.isfinite(scores).all()
    return 50 + 50 * np.mean(np.sign(scores) * np.resize([1, -1], count))
