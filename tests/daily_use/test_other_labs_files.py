"""The same simulated trials, as other programs write them, give the same fit."""

import gzip
import os

import numpy as np
import openpyxl
import pytest

from experiments.schedule import Schedule
from motionlab import UserError, fit_psychometric, fit_rules
from tests.support import in_process, outside, read_csv

LEVELS, CORRECT = [0.05, 0.1, 0.15, 0.2, 0.25], [10, 12, 15, 19, 20]
TRIALS = [(x, int(n < k)) for x, k in zip(LEVELS, CORRECT, strict=True) for n in range(20)]
NAMED = "--level level --correct correct"


def lines(top, row, bottom=""):
    each = (
        row.format(n=n, x=x, ok=ok, word=bool(ok), code=2 - ok) + "\n"
        for n, (x, ok) in enumerate(TRIALS, 1)
    )
    return top + "".join(each) + bottom


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def assert_same_fit(path, options):
    (fit,), remarks = in_process(f"fit psychometric {path} {options} --json")
    assert fit["threshold"] == pytest.approx(fit_psychometric(LEVELS, CORRECT, 20).threshold)
    return remarks


@pytest.mark.parametrize(
    ("text", "options", "remark"),
    [
        pytest.param(
            lines(
                "\ufefflevel,notes,go.keys,key_resp.corr,key_resp.rt,notes,\n,,space,,,,\n",
                "{x},,,{ok},0.5,,",
                ",,space,,,,\n",
            ),
            "--level level --correct key_resp.corr",
            "Skipped 2 of 102 rows, without level.",
            id="PsychoPy Builder",
        ),
        pytest.param(
            lines(
                '"rt","stimulus","level","correct"\n"812","<p>Hi, ""you""\n</p>","",""\n',
                '"null","+","{x}","null"\n"430","a.png","{x}","{word}"',
            ).lower(),
            NAMED,
            "Skipped 100 of 200 rows, without correct.",
            id="jsPsych",
        ),
        pytest.param(
            lines("% subject 7\n% trial level correct\n", "  {n:3d}   {x:.7e}  {ok} "),
            NAMED,
            "",
            id="Psychtoolbox",
        ),
        pytest.param(
            lines("", "{n}\t{x}\t{ok}", "101\t0.1\tNaN"),
            "--level 2 --correct 3",
            "1 of 101",
            id="dlmwrite",
        ),
        pytest.param(
            lines('"","level","correct"\n', '"{n}",{x},{word}'), NAMED, "", id="write.csv"
        ),
        pytest.param(
            lines('"level" "correct" "n"\n', '"{n}" {x} {ok} 1'), NAMED, "", id="write.table"
        ),
        pytest.param(
            lines("level\tcorrect\n", "{n}\t{x}\t{ok}"), NAMED, "", id="the same, unquoted"
        ),
        pytest.param(
            lines("level;correct\n", "{x};{word}").replace(".", ","), NAMED, "", id="German Excel"
        ),
        pytest.param(
            lines("level,correct\n", "{x:.0%},{ok}"), NAMED, "5% are read as 0.05", id="percent"
        ),
        pytest.param(
            lines("", "level,correct\n{x},{ok}"), NAMED, "99 of 199 rows, which repeat", id="joined"
        ),
        pytest.param(
            lines("level,correct\n", "{x},{code}"), f"{NAMED} --correct-is 1", "", id="1 and 2"
        ),
        pytest.param(
            lines("a,b,correct\n", "0,{x},{ok}"),
            "--level a --level b --correct correct",
            "larger",
            id="sides",
        ),
    ],
)
def test_text(tmp_path, text, options, remark):
    (path := tmp_path / "t.txt").write_text(text, encoding="utf-8")
    assert remark in assert_same_fit(path, options)


def test_gzip_and_workbooks(tmp_path):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(lines("", "{x},{ok}").encode()))
    assert_same_fit(path, "--level 1 --correct 2")

    rows = [["Contrast, pilot"], [], ["Level", "Correct"], *([x, bool(ok)] for x, ok in TRIALS)]
    workbook(path := tmp_path / "t.xlsx", Data=rows)
    assert_same_fit(path, NAMED)
    workbook(path, Practice=rows[:9], Data=rows[3:])
    with pytest.raises(UserError, match=r"the sheets practice, data\. Choose one with --sheet"):
        assert_same_fit(path, NAMED)
    assert_same_fit(path, "--level 1 --correct 2 --sheet Data")
    path.write_text("level,correct")
    with pytest.raises(UserError, match="not a readable workbook"):
        assert_same_fit(path, NAMED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("level,correct\n", "{x},{code}"), "coded 1 and 2. Which means correct?"),
        ('level,correct\n500,0\n"1,000",1', "row 3, column level: the ',' in '1,000' may mark"),
        (lines('level,correct,note\n1,1,"5 inches\n', "{x},{ok},"), "is never closed"),
        (lines("level,correct\n", "{x},{ok}").replace(".", ","), "such as a decimal comma"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        assert_same_fit(path, NAMED)


def test_at_a_terminal_the_code_is_asked_for(lab):
    (lab.root / "t.csv").write_text(lines("level,correct\n", "{x},{code}"))
    output = lab.finish(lab.start_at_terminal(f"fit psychometric t.csv {NAMED}", "1\n"))
    assert fit_psychometric(LEVELS, CORRECT, 20).interval in output


def test_an_ordering_table_that_excel_saved_as_a_workbook_is_not_passed_over(lab):
    workbook(path := lab.study.configs / "orderings/same-different.xlsx")
    os.utime(path.with_suffix(".csv"), (0, 0))
    with pytest.raises(UserError, match=r"xlsx is newer than same-different\.csv"):
        Schedule(lab.study, "same-different")
    path.with_suffix(".csv").touch()
    assert len(Schedule(lab.study, "same-different").observers) == 54


def test_a_real_psychtoolbox_log():
    path = outside("ptb_motion_coherence.csv")
    rows = read_csv(path)
    levels = [max(float(row["LeftCoh"]), float(row["RightCoh"])) for row in rows]
    expected = fit_psychometric(levels, [row["Acc"] == "TRUE" for row in rows])
    (fit,), _ = in_process(
        f"fit psychometric {path} --level LeftCoh --level RightCoh --correct Acc --json"
    )
    assert fit["threshold"] == expected.threshold


def test_real_same_different_trials_and_their_tallies_agree():
    trials, tallies = outside("qdm_tones_trials.txt.gz"), outside("qdm_tones_four_pairs.csv")
    row = read_csv(tallies)[0]
    counts = [
        [int(row[f"{what}_{pair}"]) for what in ("n", "diff")] for pair in ("AA", "AB", "BA", "BB")
    ]
    expected = fit_rules(np.array([[[n - k, k] for n, k in counts]]), ["DF1"])["d_prime"].item()
    for options in (
        f"{trials} --first s1 --second s2 --response resp --where id=subj1 --where s1=5.9|6.3 "
        "--where s2=5.9|6.3",
        f"{tallies} --where dataset=FMrate --where observer=subj1 --where A=5.9 --where B=6.3",
    ):
        (fit,), _ = in_process(f"fit rules {options} --rule DF1 --bootstrap 0 --json")
        assert fit["d_prime"] == pytest.approx(expected)
