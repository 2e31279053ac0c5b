"""Timing ours and a peer in turns."""

import statistics
import time


def timed(call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - start, result


def race(name, ours, peer, inputs):
    """Prints the median times and ratio, and returns each one's results."""
    ours(inputs[0])  # imports and first-use set-up are not the work
    runs = [(timed(ours, each), timed(peer, each)) for each in inputs]
    ratios = sorted(theirs[0] / own[0] for own, theirs in runs)
    own_ms, peer_ms = (1000 * statistics.median(run[n][0] for run in runs) for n in (0, 1))
    print(
        f"{name}: {own_ms:,.2f} ms against {peer_ms:,.1f} ms, {statistics.median(ratios):,.1f} "
        f"times ({ratios[0]:,.1f} to {ratios[-1]:,.1f})",
        flush=True,
    )
    return [run[0][1] for run in runs], [run[1][1] for run in runs]
