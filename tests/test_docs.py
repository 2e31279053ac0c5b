"""The manual's examples run, and its data dictionary is the schema's."""

import re
from pathlib import Path

from records.columns import COLUMNS

DOCS = Path(__file__).parents[1] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def test_every_column_is_described():
    page = (DOCS / "data.md").read_text("utf-8")
    for columns in COLUMNS.values():
        for column in columns:
            assert f"| `{column.name}` | {column.description} |" in page


def test_the_variant(lab):
    (lab.study.configs / "protocols/slow-dots.yaml").write_text(example("protocols.md", "yaml"))
    lab.do("simulate slow-dots --observers 1")
    assert len(lab.rows()) == 61 + 5 * 72
    assert round(lab.sidecar()["sittings"][0]["stimulus"]["step_px"], 2) == 1.64


def test_the_python_example(lab, monkeypatch, capsys):
    lab.do("simulate arrow-of-time --observers 1 --study my-study")
    monkeypatch.chdir(lab.root)
    exec(example("analysis.md", "python"), names := {})
    assert (len(names["main"]), names["series"].shape) == (640, (1000, 100))
    assert "super_gaussian" in capsys.readouterr().out


def test_the_fitting_and_classifying_examples(capsys):
    exec(example("psychometric.md", "python"), names := {})
    assert names["low"] < names["level"] < names["high"]
    assert capsys.readouterr().out.startswith("0.6")
    exec(example("arrow-of-time.md", "python"), names)
    assert 0.87 < (names["scores"] > 0).mean() < 0.93


def test_the_rules_example():
    exec(example("same-different.md", "python"), names := {})
    assert names["ab"] < names["ba"]
    assert names["fits"].query("verdict == 'best'")["rule"].item() in ("DF2", "LR2")


def test_the_device_examples(lab):
    examples = re.findall("```yaml\n(.*?)```", (DOCS / "devices.md").read_text("utf-8"), re.DOTALL)
    named = set()
    for text in examples:
        (lab.study.configs / "rigs/mine.yaml").write_text(f"extends: crt\n{text}")
        rig = lab.library.rig("mine")
        named |= {part.device for part in (rig.buttons, rig.triggers) if part}
    assert named == {"responsepixx", "digital-out", "xid", "serial"}
