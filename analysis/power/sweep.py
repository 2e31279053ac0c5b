"""Running simulations in parallel. Results do not depend on where or in what order they ran."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed

from analysis.cache import Progress

T = TypeVar("T")


def sweep(
    function: Callable[..., T], jobs: Sequence[tuple[Any, ...]], progress: Progress
) -> list[T]:
    """No backend is named, so that `joblib.parallel_config` can choose one."""
    parallel = Parallel(n_jobs=-1)
    at_once = 64  # Dask's backend cannot hand back results one by one, so progress goes in rounds
    rounds = [jobs[start : start + at_once] for start in range(0, len(jobs), at_once)]
    with parallel:
        return [
            result
            for some in progress(rounds, "Simulating studies", len(rounds))
            for result in parallel(delayed(function)(*job) for job in some)
        ]
