"""The report's files. The same input gives the same bytes."""

import base64
import math
import os
import platform
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd

from analysis.cache import Cache
from analysis.dataset import Dataset
from analysis.report.pictures import pictures_of
from analysis.report.sections import Section
from records.files import replace_file
from records.names import Kind

_PACKAGES = ("motionlab", "numpy", "scipy", "pandas", "matplotlib")


def write_report(dataset: Dataset, folder: Path, title: str, cache: Cache) -> Path:
    folder.mkdir(exist_ok=True)
    (record := folder / f".written_{dataset.kind}.txt").touch()  # a read-only folder fails at once
    protocols = sorted({*dataset.by_protocol, *dataset.excluded})
    sections = [Section(dataset, protocol, cache) for protocol in protocols]
    # The kind is in each name and table, so that no simulated file can pass for a real one.
    items = {
        f"{section.protocol}_{dataset.kind}_{item.name}": (section.protocol, item)
        for section in sections
        for item in section.items
    }
    files = {f"{stem}.csv": _csv(item.table, dataset.kind) for stem, (_, item) in items.items()}
    mark = "" if dataset.kind is Kind.REAL else f" ({dataset.kind} data)"
    figures = {stem: (item.draw, name + mark) for stem, (name, item) in items.items() if item.draw}
    drawn = cache.progress(pictures_of(list(figures.values())), "Drawing figures", len(figures))
    pictures = {}
    for (svg, pdf), stem in zip(drawn, figures, strict=True):
        files[f"{stem}.pdf"] = pdf
        pictures[stem] = base64.b64encode(svg).decode()

    source = Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        title=title,
        kind=dataset.kind,
        problems=dataset.problems,
        sections=sections,
        pictures=pictures,
        versions={name: version(name) for name in _PACKAGES}
        | {"python": platform.python_version()},
        cell=_cell,
    )
    _remove_stale(record, list(files))
    for name, content in (files | {"report.html": page.encode()}).items():
        replace_file(folder / name, content, sync=False)
    return folder / "report.html"


def _csv(table: pd.DataFrame, kind: Kind) -> bytes:
    table = table.drop(columns="kind", errors="ignore")
    for name in table.select_dtypes(exclude="number"):
        table[name] = table[name].map(_no_formula)
    table.insert(0, "kind", kind)
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n").encode()


def _no_formula(value: object) -> object:
    """A spreadsheet would run text that starts like this."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs else value


def _remove_stale(record: Path, names: list[str]) -> None:
    """An earlier report's table could still hold someone who has since been excluded."""
    stale = set(record.read_bytes().splitlines()) - {name.encode() for name in names}
    for path in record.parent.iterdir():
        if os.fsencode(path.name) in stale:
            path.unlink()
    replace_file(record, "\n".join(names).encode(), sync=False)


def _cell(value: object) -> object:
    if isinstance(value, float) and not math.isnan(value):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return "–" if value is None or isinstance(value, float) else value
