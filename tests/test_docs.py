"""The manual's examples run, and its data dictionary is the schema's."""

import re
from pathlib import Path

import motionlab
from hardware.rig import stated_screen
from hardware.virtual import VirtualRig
from motionlab.cli import app
from records.columns import COLUMNS
from stimuli.answers import Answer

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
    exec(example("python.md", "python"), names := {})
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


def test_the_assistants_commands(lab):
    lines = re.findall(r"^ *motionlab ([^#\n]*)", (DOCS / "assistants.md").read_text("utf-8"), re.M)
    output = [lab.do(line) for line in lines if not line.startswith("check")]  # that needs a rig
    assert "Observer 11 is enrolled in arrow-of-time, on row 1" in output[-1]


def test_the_new_trial(lab):
    exec(example("protocols.md", "python"), names := {})
    experiment, rows = names["OneInterval"](lab.library.protocol("same-different-binary"), None), []
    trials = experiment.read_ordering(lab.library)["1"][0](1).blocks[-1].trials
    reference_deg = trials[0].reference_deg
    rig = VirtualRig(
        stated_screen(lab.library.rig("crt"), ""),
        lambda clips: Answer("2" if clips[0].direction_deg > reference_deg else "1", 0.5),
    )
    for trial in trials:
        experiment.run_trial(rig, trial, "main", lambda shown, row: rows.append(row))
    assert [row["correct"] for row in rows] == [1] * 72


def test_every_command_and_function_is_in_the_manual_and_every_link_leads_somewhere():
    for command in app.registered_commands:
        assert f"`{command.callback.__name__}" in (DOCS / "running.md").read_text("utf-8")
    for name in motionlab.__all__:
        assert f"{name}`" in (DOCS / "python.md").read_text("utf-8")
    for page in (*DOCS.glob("*.md"), DOCS.parent / "README.md"):
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = (page.parent / file if file else page).read_bytes().lower()
            assert not anchor or f"# {anchor}\n".encode() in target.replace(b" ", b"-").replace(
                b"#-", b"# "
            )
