"""The network of supplement A.3.1: convolution, batch normalisation, ReLU, dense layer, softmax.

Batches are time × series, so that each window of the convolution is a block of memory. The
normalisation is linear in the input's mean and covariance, so it folds into the kernels.
"""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Array = NDArray[np.floating]

KERNELS, KERNEL_LENGTH = 10, 10
LEARNING_RATE, BATCH, L2 = 0.01, 128, 1e-4
MOST_EPOCHS, PATIENCE_EPOCHS = 30, 5
_EPSILON = 1e-5


class Weights(NamedTuple):
    """Views of one vector. The two output units, forward and backward, are `dense[0]` and `[1]`."""

    vector: Array
    kernels: Array  # kernel × lag
    dense: Array  # unit × kernel × position
    scales: Array
    shifts: Array
    biases: Array

    @classmethod
    def zeros(cls, length: int, dtype: type = np.float32) -> Self:
        span = min(KERNEL_LENGTH, length)
        shapes = [(KERNELS, span), (2, KERNELS, length - span + 1), (KERNELS,), (KERNELS,), (2,)]
        ends = np.cumsum([np.prod(shape) for shape in shapes])
        vector: Array = np.zeros(ends[-1], dtype)
        return cls(vector, *map(np.reshape, np.split(vector, ends[:-1]), shapes))


class Network(NamedTuple):
    """With its normalisation folded in."""

    kernels: Array  # kernel × lag, and last an offset
    dense: Array  # kernel × position: the forward unit's weights minus the backward one's
    bias: Array

    def scores(self, series: Array) -> NDArray[np.float64]:
        """The log odds of forward."""
        scores = np.empty(len(series))
        for start in range(0, len(series), BATCH):
            batch = np.ascontiguousarray(series[start : start + BATCH].T, np.float32)
            scores[start : start + BATCH] = self.forward(_windows(batch))[0]
        return scores

    def forward(self, windows: Array) -> tuple[Array, Array]:
        """The log odds, and the units after the ReLU, as kernel and position × series."""
        # At these shapes, one matrix-vector product per kernel is faster than one matrix product.
        units = np.vecmat(self.kernels, windows).reshape(self.dense.size, -1)
        np.maximum(units, _zeros(units.shape), out=units)
        return self.dense.ravel() @ units + self.bias, units


@lru_cache(maxsize=4)
def _zeros(shape: tuple[int, ...]) -> Array:
    """NumPy compares with an array three times as fast as with a number."""
    return np.zeros(shape, np.float32)


def _windows(batch: Array) -> Array:
    """Lag × position and series, and last a row of ones."""
    span, (length, count) = min(KERNEL_LENGTH, len(batch)), batch.shape
    windows = np.empty((span + 1, (length - span + 1) * count), batch.dtype)
    windows[:-1] = np.ndarray(windows[:-1].shape, batch.dtype, batch, 0, batch.strides)
    windows[-1] = 1
    return windows


def _moments(windows: Array) -> tuple[Array, Array]:
    """The mean and covariance of the lags."""
    products = np.matvec(windows, windows[:-1]) / windows.shape[1]
    mean = products[:, -1]
    return mean, products[:, :-1] - mean * mean[:, None]


def _folded(weights: Weights, mean: Array, covariance: Array) -> tuple[Network, Array]:
    """Also gives each kernel's 1 / SD."""
    sharpness = 1 / np.sqrt(np.vecdot(weights.kernels @ covariance, weights.kernels) + _EPSILON)
    kernels = np.empty((KERNELS, len(mean) + 1), mean.dtype)
    kernels[:, :-1] = weights.kernels * (weights.scales * sharpness)[:, None]
    kernels[:, -1] = weights.shifts - kernels[:, :-1] @ mean
    dense, bias = weights.dense[0] - weights.dense[1], weights.biases[0] - weights.biases[1]
    return Network(kernels, dense, bias), sharpness


def loss(scores: Array, forward: Array) -> float:
    """The mean cross-entropy."""
    return float(np.logaddexp(0, np.where(forward, -scores, scores)).mean())


def backpropagate(weights: Weights, batch: Array, forward: Array, into: Weights) -> Array:
    """Write the gradient of the batch's loss, and return its scores."""
    windows = _windows(batch)
    mean, covariance = _moments(windows)
    network, sharpness = _folded(weights, mean, covariance)
    scores, units = network.forward(windows)
    errors = (expit(scores.clip(-25, 25)) - forward) / len(scores)  # subnormal numbers are slow

    into.dense[0].flat, into.biases[0] = units @ errors, errors.sum()
    into.dense[1], into.biases[1] = -into.dense[0], -into.biases[0]
    active = (units > 0).astype(units.dtype)
    active *= np.dot(network.dense.reshape(-1, 1), errors[None], out=units)
    by_window = np.matvec(windows, active.reshape(KERNELS, -1))
    into.shifts[:] = by_window[:, -1]
    by_kernel = by_window[:, :-1] - by_window[:, -1:] * mean
    into.scales[:] = np.vecdot(by_kernel, weights.kernels) * sharpness
    through_sd = (into.scales * sharpness)[:, None] * (weights.kernels @ covariance)
    into.kernels[:] = (weights.scales * sharpness)[:, None] * (by_kernel - through_sd)
    return scores


def train(
    series: Array,
    labels: NDArray[np.bool_],
    random: np.random.Generator,
    shift: float = 0,
    patience: int = PATIENCE_EPOCHS,
) -> tuple[Network, float]:
    """By Adam on the first 75%. Labels are True for forward. Gives the best epoch, and its loss.

    `shift` is where the normalisation's offsets start.
    """
    unit = np.float32(series.std())
    series, forward = (series / unit).astype(np.float32), labels.astype(np.float32)
    count, length = len(series) * 3 // 4, series.shape[1]
    population = _moments(_windows(series[: min(count, 1_000_000 // length)].T.copy()))
    weights, gradient, decay = (Weights.zeros(length) for _ in range(3))
    weights.kernels[:] = random.normal(0, 0.1, weights.kernels.shape)
    # Alike at every position, and the smaller the more positions they add up
    weights.dense[:] = random.normal(0, 0.5 / weights.dense.shape[2], (2, KERNELS, 1))
    if length > KERNEL_LENGTH:  # otherwise all kernels often end up looking for one direction
        half = KERNELS // 2
        weights.kernels[half:] = weights.kernels[:half, ::-1]
        weights.dense[:, half:] = weights.dense[::-1, :half, ::-1]
    weights.scales[:], weights.shifts[:], decay.kernels[:], decay.dense[:] = 1, shift, L2, L2
    momentum, power = np.zeros((2, len(weights.vector)), np.float32)

    best, steps = (_folded(weights, *population)[0], np.inf, 0), 0
    for epoch in range(MOST_EPOCHS):
        for rows in random.permutation(count)[: count // BATCH * BATCH].reshape(-1, BATCH):
            backpropagate(weights, series[rows].T.copy(), forward[rows], gradient)
            slope, steps = gradient.vector + decay.vector * weights.vector, steps + 1
            momentum += 0.1 * (slope - momentum)
            power += 0.001 * (slope * slope - power)
            rate = LEARNING_RATE * (1 - 0.999**steps) ** 0.5 / (1 - 0.9**steps)
            weights.vector[:] -= rate * momentum / (np.sqrt(power) + 1e-8)
        network = _folded(weights, *population)[0]
        if (now := loss(network.scores(series[count:]), forward[count:])) < best[1]:
            best = network, now, epoch
        elif epoch - best[2] >= patience:
            break
    network, least_loss, _ = best
    in_pixels = network.kernels / np.append([unit] * len(population[0]), np.float32(1))
    return network._replace(kernels=in_pixels), least_loss
