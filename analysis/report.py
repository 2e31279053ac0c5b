"""The report: one HTML file, with each table as CSV and each figure as PDF beside it."""

import base64
import io
import math
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from analysis.accuracy import accuracy_table
from analysis.arrow_of_time.items import arrow_of_time_items
from analysis.cache import Cache
from analysis.dataset import Dataset, LoggedSession
from analysis.figures import arrow_of_time_figure, same_different_figure
from analysis.item import Item
from analysis.same_different.items import same_different_items
from records.errors import UserError
from records.files import replace_file
from records.names import Kind

# For each experiment: the columns that make a condition, its accuracy figure, and the rest
_ANALYSES: dict[
    str, tuple[tuple[str, ...], Callable[..., Figure], Callable[..., Iterable[Item]]]
] = {
    "arrow-of-time": (("noise", "exponent", "length"), arrow_of_time_figure, arrow_of_time_items),
    "same-different": (
        ("reference_deg", "difference_deg"),
        same_different_figure,
        same_different_items,
    ),
}


def write_report(dataset: Dataset, folder: Path, title: str, cache: Cache) -> Path:
    folder.mkdir(exist_ok=True)
    sections = [_section(dataset, protocol, cache) for protocol in sorted(dataset.by_protocol)]
    items = [(section["protocol"], item) for section in sections for item in section["items"]]
    pictures = {}
    for protocol, item in cache.progress(items, "Writing tables and figures", len(items)):
        pictures[protocol, item.name] = _write(item, folder, protocol, dataset.kind)

    source = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        title=title,
        kind=dataset.kind,
        problems=dataset.problems,
        sections=sections,
        pictures=pictures,
        cell=_cell,
    )
    replace_file(path := folder / "report.html", page.encode(), sync=False)
    return path


def _section(dataset: Dataset, protocol: str, cache: Cache) -> dict[str, Any]:
    sessions, trials = dataset.by_protocol[protocol], dataset.trials(protocol)
    conditions, draw, analyses = _ANALYSES[sessions[0].experiment]
    accuracy = accuracy_table(trials, conditions)
    about = pd.DataFrame(map(_session_row, sessions))
    items = [
        Item(
            "accuracy",
            "Accuracy",
            "Per observer and condition, with 95% Wilson intervals. The dashed line is chance.",
            accuracy,
            partial(draw, accuracy) if len(accuracy) else None,
        ),
    ]
    try:
        items += analyses(sessions, trials, cache) if accuracy["answered"].sum() else ()
    except UserError as error:
        dataset.problems.append(str(error))
    items.append(Item("sessions", "Sessions", "", about))
    return {
        "protocol": protocol,
        "items": items,
        "accuracy": accuracy,
        "sessions": about,
        "settings_differ": any(session.protocol != sessions[0].protocol for session in sessions),
        **_rig_notes(sessions),
    }


def _write(item: Item, folder: Path, protocol: str, kind: Kind) -> str:
    """Its table and figure as files. Returns the figure for the page, in base64."""
    # The kind is in each name and table, so that no stale simulated file can pass for a real one.
    stem = f"{protocol}_{kind}_{item.name}"
    table = item.table.assign(kind=kind)[
        ["kind", *item.table.columns.drop("kind", errors="ignore")]
    ]
    table.to_csv(folder / f"{stem}.csv", index=False, float_format="%.6g")
    if not item.draw:
        return ""
    figure, picture = item.draw(), io.BytesIO()
    figure.suptitle(protocol + ("" if kind is Kind.REAL else f" ({kind} data)"))
    figure.savefig(picture, format="svg")
    figure.set_layout_engine("none")  # laid out once is enough
    figure.savefig(folder / f"{stem}.pdf")
    return base64.b64encode(picture.getvalue()).decode()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return (
            "–" if math.isnan(value) else f"{value:.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        )
    return "–" if value is None else value


def _rig_notes(sessions: list[LoggedSession]) -> dict[str, Any]:
    """What the rigs reported, each statement with the observers whom it concerns."""
    notes: dict[str, dict[str, dict[str, None]]] = {"luminance": {}, "fallbacks": {}, "checks": {}}
    for sidecar, *_ in sessions:
        for found in (sitting.found for sitting in sidecar.sittings):
            failed = [check for check in found.get("checks", []) if check["passed"] is False]
            statements = {
                "luminance": [_luminance(found)],
                "fallbacks": found.get("fallbacks", []),
                "checks": [check["name"] for check in failed],
            }
            for topic, texts in statements.items():
                for text in texts:
                    notes[topic].setdefault(text, {})[sidecar.observer] = None
    return notes


def _luminance(found: dict[str, Any]) -> str:
    state: str = found.get("luminance", "nominal")
    if state != "calibrated":
        return state
    colours = found["colours"].items()
    listed = ", ".join(f"{name.replace('_', ' ')} {each['cd_m2']:.1f}" for name, each in colours)
    return f"calibrated ({listed} cd/m²)"


def _session_row(session: LoggedSession) -> dict[str, Any]:
    sidecar, columns, _ = session
    return {
        "kind": sidecar.kind,
        "observer": sidecar.observer,
        "session": sidecar.session,
        "finished": bool(sidecar.finished_at),
        "trials": len(columns["trial"]),
        "timeouts": columns["outcome"].count("timeout"),
        "frames_late": sum(columns["frames_late"]),
        "interruptions": len(sidecar.interruptions),
        "rig": ", ".join(dict.fromkeys(sitting.rig["name"] for sitting in sidecar.sittings)),
        "pacing": ", ".join(dict.fromkeys(sitting.found["pacing"] for sitting in sidecar.sittings)),
        "model": sidecar.model or "",
        "answered_by": ", ".join(filter(None, dict.fromkeys(columns["response_device"]))),
        "rt_clock": ", ".join(filter(None, dict.fromkeys(columns["rt_clock"]))),
    }
