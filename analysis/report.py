"""The report: one HTML file, with each table as CSV and each figure as PDF beside it."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from analysis.accuracy import accuracy_table
from analysis.dataset import Dataset, LoggedSession
from analysis.figures import arrow_of_time_figure, same_different_figure
from records.files import replace_file
from records.names import Kind

# For each experiment: the columns that make a condition, and its figure
_ANALYSES = {
    "arrow-of-time": (("noise", "exponent", "length"), arrow_of_time_figure),
    "same-different": (("reference_deg", "difference_deg"), same_different_figure),
}


def write_report(dataset: Dataset, folder: Path, title: str) -> Path:
    folder.mkdir(exist_ok=True)
    sections = [_section(dataset, protocol, folder) for protocol in sorted(dataset.by_protocol)]
    source = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        title=title, kind=dataset.kind, problems=dataset.problems, sections=sections
    )
    replace_file(path := folder / "report.html", page.encode(), sync=False)
    return path


def _section(dataset: Dataset, protocol: str, folder: Path) -> dict[str, Any]:
    sessions = dataset.by_protocol[protocol]
    conditions, draw = _ANALYSES[sessions[0].sidecar.protocol["experiment"]]
    tables = {
        "accuracy": accuracy_table(dataset.trials(protocol), conditions),
        "sessions": pd.DataFrame(map(_session_row, sessions)),
    }
    # The kind is in each name, so that no stale simulated file can pass for a real one.
    stem = f"{protocol}_{dataset.kind}"
    for name, table in tables.items():
        table.to_csv(folder / f"{stem}_{name}.csv", index=False, float_format="%.6g")

    picture = io.BytesIO()
    if len(tables["accuracy"]):
        figure = draw(tables["accuracy"])
        marked = "" if dataset.kind is Kind.REAL else f" ({dataset.kind} data)"
        figure.suptitle(protocol + marked)
        figure.savefig(picture, format="svg")
        figure.set_layout_engine("none")  # laid out once is enough
        figure.savefig(folder / f"{stem}_accuracy.pdf")
    return {
        "protocol": protocol,
        "stem": stem,
        "conditions": conditions,
        "svg": base64.b64encode(picture.getvalue()).decode(),
        "settings_differ": any(
            s.sidecar.protocol != sessions[0].sidecar.protocol for s in sessions
        ),
        **_rig_notes(sessions),
        **{name: table.to_dict("records") for name, table in tables.items()},
    }


def _rig_notes(sessions: list[LoggedSession]) -> dict[str, Any]:
    """What the rigs reported, each statement with the observers whom it concerns."""
    notes: dict[str, dict[str, dict[str, None]]] = {"luminance": {}, "fallbacks": {}, "checks": {}}
    for sidecar, _ in sessions:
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
    sidecar, columns = session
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
