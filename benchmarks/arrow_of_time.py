"""The psychometric fitter, ResDep and the network, each beside its peer."""

import warnings

import numpy as np
import psignifit
import torch
from scipy.special import ndtr
from statsmodels.tsa.ar_model import AutoReg, ar_select_order
from timing import race

from analysis.arrow_of_time import network
from motionlab import classify_series, fit_psychometric, generate_series

random = np.random.default_rng(2027)


def counts(levels, trials, guess=0.5):
    x = np.sort(random.uniform(0, 1, levels))
    risen = ndtr(3.29 * (x - random.uniform(0.3, 0.7)) / random.uniform(0.2, 0.9))
    return np.c_[x, random.binomial(trials, guess + (0.98 - guess) * risen), [trials] * levels]


def psychometric():
    warnings.simplefilter("ignore")
    for levels, trials, sets in ((7, 40, 30), (9, 400, 10), (70, 40, 5)):
        race(
            f"fit_psychometric, {levels} levels of {trials}",
            lambda data: fit_psychometric(*data.T),
            lambda data: psignifit.psignifit(data, experiment_type="2AFC"),
            [counts(levels, trials) for _ in range(sets)],
        )
    race(
        "fit_psychometric, free guess rate",
        lambda data: fit_psychometric(*data.T, guess=None),
        lambda data: psignifit.psignifit(data, experiment_type="yes/no"),
        [counts(7, 40, 0.05) for _ in range(3)],
    )


def peer_dependence(x, most):
    criteria = ar_select_order(x, most, ic="aic").aic
    order = len(min((lags for lags in criteria if lags), key=criteria.get))
    residuals, kernels = AutoReg(x, order).fit().resid, []
    for values in (residuals, x[order - 1 : -1]):
        squares = np.subtract.outer(values, values) ** 2
        kernels.append(np.exp(-squares / np.median(squares[np.triu_indices(len(values), 1)])))
    first, second = kernels
    centred = first - first.mean(axis=0) - first.mean(axis=1)[:, None] + first.mean()
    return (centred * second).mean()


def peer_resdep(series):
    most = 10 if series.shape[1] >= 100 else 5
    standard = (series - series.mean(axis=1, keepdims=True)) / series.std(axis=1, keepdims=True)
    return np.array([peer_dependence(x[::-1], most) - peer_dependence(x, most) for x in standard])


def resdep():
    for count, length in ((1000, 100), (40, 100), (1000, 25), (100, 500)):
        batches = [
            generate_series("bimodal", r, count=count, length=length, seed=1)
            for r in (0.5, 0.7, 0.8)
        ]
        ours, theirs = race(
            f"resdep, {count} series of {length}",
            lambda series: classify_series(series, "resdep"),
            peer_resdep,
            batches,
        )
        print(f"  decisions that differ: {(np.sign(ours) != np.sign(theirs)).sum()} of {3 * count}")


def peer_training(data):
    """The same layers, data, batches and validation, for all 30 epochs."""
    series, labels = (
        torch.tensor(data[0] / data[0].std()).float()[:, None],
        torch.tensor(data[1]).long(),
    )
    span, count = min(10, series.shape[2]), len(series) * 3 // 4
    layers = torch.nn.Sequential(
        torch.nn.Conv1d(1, 10, span),
        torch.nn.BatchNorm1d(10),
        torch.nn.ReLU(),
        torch.nn.Flatten(),
        torch.nn.Linear(10 * (series.shape[2] - span + 1), 2),
    )
    adam = torch.optim.Adam(layers.parameters(), 0.01, weight_decay=1e-4, fused=True)
    losses = []
    for _ in range(30):
        layers.train()
        for rows in torch.randperm(count)[: count // 128 * 128].reshape(-1, 128):
            adam.zero_grad()
            torch.nn.functional.cross_entropy(layers(series[rows]), labels[rows]).backward()
            adam.step()
        layers.eval()
        with torch.no_grad():
            losses.append(torch.nn.functional.cross_entropy(layers(series[count:]), labels[count:]))
    return float(min(losses))


def training():
    for length in (100, 16):
        series = generate_series("bimodal", 0.76, count=30_000, length=length, seed=1)
        forward = np.arange(len(series)) % 2 == 0
        series[~forward] = series[~forward, ::-1]
        for threads in (1, 2):
            torch.set_num_threads(threads)
            ours, theirs = race(
                f"30 epochs at {length} points, PyTorch on {threads} threads",
                lambda data: network.train(*data, random, patience=30)[1],
                peer_training,
                [(series, forward)] * 3,
            )
            print(f"  best validation loss: {min(ours):.3f} against {min(theirs):.3f}")


if __name__ == "__main__":
    psychometric()
    resdep()
    training()
