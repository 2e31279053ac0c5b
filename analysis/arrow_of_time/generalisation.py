"""What the networks have learnt: supplement A.5."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.arrow_of_time.algorithms import Algorithms, Task, credit, labelled_series
from analysis.arrow_of_time.distances import super_gaussian_as_far_as
from analysis.arrow_of_time.scoring import Scored, condition_label
from analysis.cache import Arrays, Cache
from analysis.item import Item
from analysis.plotting import WIDTH_IN, panels

TEST_SERIES = 2000
MIXED_BIMODAL_EXPONENT = 0.5  # assumed: the paper says only that the divergences are equal


def network_tasks(scored: Scored) -> dict[str, Task]:
    """The conditions of the longest length, and a mixture if both families are there."""
    conditions = scored.conditions()
    length = int(conditions["length"].max())
    tasks: dict[str, Task] = {
        condition_label(noise, exponent): ((scored.process(exponent),), length)
        for noise, exponent, own_length in conditions.values.tolist()
        if own_length == length
    }
    if {"bimodal", "super_gaussian"} <= set(conditions["noise"]):
        pair = MIXED_BIMODAL_EXPONENT, super_gaussian_as_far_as(MIXED_BIMODAL_EXPONENT)
        tasks["r = {:g} and {:g}".format(*pair)] = tuple(map(scored.process, pair)), length
    return tasks


def network_items(algorithms: Algorithms, tasks: dict[str, Task]) -> Iterator[Item]:
    networks = {name: algorithms.network(task) for name, task in tasks.items()}
    matrix = algorithms.cache.get(cross_accuracies, algorithms.cache, tuple(tasks.values()))[0]

    def draw_matrix() -> Figure:
        figure, (ax,) = panels(1, 1, 2 + 0.3 * len(tasks))
        figure.set_figwidth(4 + 0.35 * len(tasks))
        image = ax.pcolormesh(100 * matrix, cmap="RdBu", vmin=0, vmax=100)
        for (row, column), accuracy in np.ndenumerate(matrix):
            colour = "white" if abs(accuracy - 0.5) > 0.3 else "black"
            ax.text(
                column + 0.5,
                row + 0.5,
                f"{100 * accuracy:.0f}",
                color=colour,
                fontsize=7,
                ha="center",
                va="center",
            )
        middles = np.arange(len(tasks)) + 0.5
        ax.set_xticks(middles, tasks, rotation=45, ha="right", rotation_mode="anchor")
        ax.set_yticks(middles, tasks)
        ax.set(xlabel="Tested on", ylabel="Trained on", ylim=(len(tasks), 0))
        figure.colorbar(image, label="Correct (%)")
        return figure

    yield Item(
        "generalisation",
        "The network's generalisation",
        f"Accuracy on {TEST_SERIES:,} fresh simulated series. Below 50%, the network has the "
        "directions exchanged.",
        pd.DataFrame(matrix, pd.Index(tasks, name="trained_on"), list(tasks)).reset_index(),
        draw_matrix,
    )

    weights = {
        name: {"convolution": network.kernels[:, :-1], "dense": network.dense}
        for name, network in networks.items()
    }

    def draw_weights() -> Figure:
        figure, (ax,) = panels(1, 1, 0.55 * len(tasks))
        figure.set_figwidth(WIDTH_IN)
        gap = np.full((len(next(iter(networks.values())).dense), 2), np.nan)
        strips = [
            np.pad(
                np.hstack(
                    [part for layer in layers.values() for part in (layer / abs(layer).max(), gap)]
                ),
                ((0, 2), (0, 0)),
                constant_values=np.nan,
            )
            for layers in weights.values()
        ]
        image = ax.imshow(
            np.vstack(strips), "RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="none"
        )
        span = weights[next(iter(weights))]["convolution"].shape[1]
        ax.set_yticks((np.arange(len(tasks)) + 0.4) * len(strips[0]), tasks)
        ax.set_xticks(
            [span / 2, (span + strips[0].shape[1]) / 2],
            ["Kernels, by lag", "Dense layer, by position"],
        )
        ax.spines[:].set_visible(False)
        figure.colorbar(image, label="Weight, as a share of the layer's largest", shrink=0.6)
        return figure

    rows = [
        (name, layer, kernel + 1, place + 1, float(weight))
        for name, layers in weights.items()
        for layer, values in layers.items()
        for (kernel, place), weight in np.ndenumerate(values)
    ]
    yield Item(
        "weights",
        "The networks' weights",
        "Each strip is one network, with a row per kernel. Kernels include their normalisation. "
        "The dense weights are the forward unit's minus the backward unit's.",
        pd.DataFrame(rows, columns=["trained_on", "layer", "kernel", "position", "weight"]),
        draw_weights,
    )


def cross_accuracies(cache: Cache, tasks: tuple[Task, ...]) -> Arrays:
    networks, matrix = list(map(Algorithms(cache).network, tasks)), np.empty((len(tasks),) * 2)
    for column, (processes, length) in enumerate(tasks):
        series, forward = labelled_series(processes, TEST_SERIES, length, "testing")
        matrix[:, column] = [credit(each.scores(series), forward).mean() for each in networks]
    return [matrix]
