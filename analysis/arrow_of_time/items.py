"""Which analyses an arrow-of-time protocol gets. That follows from its design, not its name."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analysis.arrow_of_time.algorithms import METHODS, Algorithms
from analysis.arrow_of_time.comparison import block_item, pooled_item
from analysis.arrow_of_time.frozen import consistency_items, identity_item, response_time_item
from analysis.arrow_of_time.generalisation import network_items, network_tasks
from analysis.arrow_of_time.noisy import noisy_items
from analysis.arrow_of_time.scoring import CONDITION, OBSERVERS, SEEN, Scored
from analysis.arrow_of_time.screening import flagged, screening, screening_items
from analysis.arrow_of_time.thresholds import curves_of, distance_item, threshold_items
from analysis.cache import Cache
from analysis.dataset import LoggedSession
from analysis.item import Item


def arrow_of_time_items(
    sessions: Sequence[LoggedSession], trials: pd.DataFrame, cache: Cache
) -> Iterator[Item]:
    scored = Scored(sessions, trials, algorithms := Algorithms(cache))
    protocol = scored.protocol
    networks = network_tasks(scored) if curves_of(scored, "exponent") else {}
    algorithms.train([*scored.tasks(), *networks.values()])
    scored.score()
    by_exponent, by_length = curves_of(scored, "exponent"), curves_of(scored, "length")

    screened = screening(protocol, scored.main)
    yield from screening_items(protocol, scored.main, screened)
    left_out = flagged(screened)
    if protocol.is_frozen:
        yield identity_item(scored)
    yield pooled_item(scored, left_out)
    if by_exponent:
        yield from threshold_items(by_exponent, left_out)
        yield block_item(scored)
        yield distance_item(by_exponent, left_out)
        yield from network_items(algorithms, networks)
    if by_length:
        yield from threshold_items(by_length, left_out)
        yield response_time_item(scored)
    if protocol.is_frozen:
        yield from consistency_items(scored)
    if by_length:
        yield from noisy_items(scored, by_length)

    columns = ["observer", "session", "trial", *CONDITION, "direction", "positions_seen", "series"]
    yield Item(
        "trial_credits",
        "Each answered trial",
        "1 is right, 0 is wrong, and 0.5 is an algorithm's tie. Equal series share a number.",
        scored.trials[[*columns, OBSERVERS, *METHODS, *SEEN]],
    )
