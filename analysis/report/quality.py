"""What a reader must know about a protocol's data before trusting its results."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from analysis.dataset import LoggedSession
from analysis.item import counted
from records.sidecar import Sitting


def sessions_table(sessions: Sequence[LoggedSession]) -> pd.DataFrame:
    def each_once(values: Iterable[str | None]) -> str:
        return ", ".join(filter(None, dict.fromkeys(values)))

    return pd.DataFrame(
        {
            "observer": sidecar.observer,
            "session": sidecar.session,
            "finished": bool(sidecar.finished_at),
            "trials": len(columns["trial"]),
            "timeouts": columns["outcome"].count("timeout"),
            "frames_late": sum(columns["frames_late"]),
            "interruptions": len(sidecar.interruptions),
            "rig": each_once(sitting.rig["name"] for sitting in sidecar.sittings),
            "pacing": each_once(sitting.found["pacing"] for sitting in sidecar.sittings),
            "model": sidecar.model or "",
            "answered_by": each_once(columns["response_device"]),
            "rt_clock": each_once(columns["rt_clock"]),
            "operator": each_once(sitting.operator for sitting in sidecar.sittings),
        }
        for sidecar, columns, *_ in sessions
    )


def facts(sessions: Sequence[LoggedSession], trials: pd.DataFrame) -> list[str]:
    main = trials[trials["phase"] == "main"]
    finished = sum(bool(each.sidecar.finished_at) for each in sessions)
    answered, late = main["correct"].count(), trials["frames_late"]
    luminances = _whom(sessions, lambda sitting: [luminance_of(sitting)])
    return [
        f"Observers: {trials['observer'].nunique()}.",
        f"Finished sessions: {finished} of {len(sessions)} begun.",
        f"Answered main trials: {answered}"
        + (f", of which {main['correct'].mean():.1%} are correct." if answered else "."),
        f"Main trials that timed out, and are left out of accuracy: {len(main) - answered}.",
        f"Late frames: {late.sum()} of {trials['frames_planned'].sum():,}, in "
        f"{counted((late > 0).sum(), 'trial')}.",
        f"Interruptions: {sum(len(each.sidecar.interruptions) for each in sessions)}.",
        f"Main trials that may have been seen twice: {main['repeated'].sum()}.",
        *(
            f"Luminance is {state}{f' for observers {whom}' * (len(luminances) > 1)}."
            for state, whom in luminances.items()
        ),
    ]


def cautions(sessions: Sequence[LoggedSession]) -> Iterator[str]:
    done: Counter[str] = Counter()
    for each in sessions:
        done[each.sidecar.observer] += each.columns["phase"].count("main")
    planned = {each.sidecar.observer: each.protocol.main_trials for each in sessions}
    if short := [f"{who} ({n} of {planned[who]})" for who, n in done.items() if n < planned[who]]:
        yield f"Main trials are still missing for observers {', '.join(short)}."
    for cause, whom in _whom(sessions, lambda sitting: sitting.found.get("fallbacks", [])).items():
        yield f"Observers {whom} ran without a device. {cause}"
    for name, whom in _whom(sessions, _failed_checks).items():
        yield f"The rig check “{name}” failed for observers {whom}. Their sidecars say more."
    if whom := _whom(sessions, lambda sitting: [sitting.found["pacing"]]).get("software", ""):
        yield (
            f"Observers {whom} were paced by software, without sync to the display, so their "
            "frame timing is not assured."
        )
    yield from _mixed_settings(sessions)


def luminance_of(sitting: Sitting) -> str:
    state: str = sitting.found.get("luminance", "nominal")
    if state != "calibrated":
        return state
    colours = sitting.found["colours"].items()
    listed = ", ".join(f"{name.replace('_', ' ')} {each['cd_m2']:.1f}" for name, each in colours)
    return f"calibrated ({listed} cd/m²)"


def _failed_checks(sitting: Sitting) -> list[str]:
    return [check["name"] for check in sitting.found.get("checks", []) if check["passed"] is False]


def _whom(
    sessions: Sequence[LoggedSession], statements: Callable[[Sitting], Iterable[str]]
) -> dict[str, str]:
    """Each statement about a sitting, with the observers whom it concerns."""
    whom: dict[str, dict[str, None]] = {}
    for sidecar, *_ in sessions:
        for sitting in sidecar.sittings:
            for text in statements(sitting):
                whom.setdefault(text, {})[sidecar.observer] = None
    return {text: ", ".join(observers) for text, observers in whom.items()}


def _mixed_settings(sessions: Sequence[LoggedSession]) -> Iterator[str]:
    whom: dict[str, dict[str, dict[str, None]]] = {}
    for sidecar, _, protocol, *_ in sessions:
        settings = protocol.model_dump(mode="json") | {"model observer": sidecar.model}
        for sitting in sidecar.sittings:
            station = {"rig": sitting.rig["name"], "screen": sitting.screen}
            for key, value in _flat(settings | station):
                whom.setdefault(key, {}).setdefault(value, {})[sidecar.observer] = None
    for key, values in whom.items():
        if len(values) > 1:
            each = [
                f"{value if len(value) <= 40 else f'version {n}'} for observers {', '.join(own)}"
                for n, (value, own) in enumerate(values.items(), 1)
            ]
            yield f"These sessions ran with different settings. {key} is {'; '.join(each)}."


def _flat(fields: dict[str, Any], above: str = "") -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if isinstance(value, dict) and "codes" not in value:  # a colour may also be a plain list
            yield from _flat(value, f"{above}{key}.")
        else:
            yield above + key, str(value)
