"""The report as a whole: its order, its data quality, and that it can be made again."""

import html
import pickle
import re
import shutil

import numpy as np
import pytest
from matplotlib.figure import Figure

from analysis.report.pictures import pictures_of
from tests.support import read_csv

BINARY = "same-different-binary"


def results(lab):
    return {path.name: path.read_bytes() for path in lab.study.results.glob("*.*")}


def test_findings_come_first_beside_the_papers_and_the_same_input_gives_the_same_bytes(lab):
    lab.add_protocol("short", "same-different", blocks=2)
    lab.do("simulate short --observers 2")
    lab.add_protocol("shorter", "same-different", blocks=1)
    lab.do("simulate shorter --observers 2")
    page, first = html.unescape(lab.report()), results(lab)
    assert re.findall("<h2[^>]*>(.*?)<", page)[:3] == [
        "Findings",
        "Data quality",
        "Figures and tables",
    ]
    main = [row for row in lab.rows() if (row["protocol"], row["phase"]) == ("short", "main")]
    right = np.mean([row["correct"] == "1" for row in main])
    assert re.search(rf"At 4° apart, accuracy is {right:.2f}.*<td>0.55 ± 0.01", page)
    assert not re.search(r"""(src|href)="(?!data:|#|short(er)?_simulated_)|<script|@import""", page)
    assert sum(name.endswith(".pdf") for name in first) >= 16  # enough to share between cores
    shutil.rmtree(lab.study.results)
    lab.env["LOKY_MAX_CPU_COUNT"] = "1"
    lab.do("analyze")
    assert results(lab) == first


def test_a_figure_of_many_observers_can_be_shared_between_cores():
    def crowded():
        figure = Figure()
        for ax in figure.subplots(12, 12, sharex=True).flat:
            ax.set_axis_off()
        return figure

    with pytest.raises(RecursionError):
        pickle.dumps(crowded())
    (svg, _), *_ = pictures_of([(crowded, "many"), *[(Figure, "empty")] * 15])
    assert svg.count(b'id="axes_') == 144


def test_gaps_mixed_settings_and_exclusions_in_a_study_in_progress(lab):
    lab.edit(
        f"protocols/{BINARY}.yaml",
        "extends: same-different",
        "extends: same-different\npractice: []",
    )
    lab.sit(BINARY, "1", count=200)
    lab.edit("protocols/same-different.yaml", "motion_s: 0.5", "motion_s: 0.4")
    lab.sit(BINARY, "2", count=150)
    page = lab.report()
    assert "still missing for observers 1 (200 of 720), 2 (150 of 720)." in page
    assert "timing.motion_s is 0.5 for observers 1; 0.4 for observers 2." in page
    assert "settings of 1 of 2 sessions" in page
    assert [
        row["trials"] for row in read_csv(lab.study.results / f"{BINARY}_real_sessions.csv")
    ] == ["200", "150"]

    # No table of the earlier report may outlive those whom it describes; a user's own file does.
    (lab.study.results / f"{BINARY}_real_accuracy_edited.csv").write_text("mine")
    lab.csvs()[0].write_text("damaged, but excluded")
    for observer in "12":
        lab.do(f"exclude {BINARY} --observer {observer} --reason 'wrong settings'")
    assert "Every observer is excluded." in lab.report()
    assert {name.removeprefix(f"{BINARY}_real_") for name in results(lab) if name[0] != "."} == {
        "report.html",
        "exclusions.csv",
        "accuracy_edited.csv",
    }
