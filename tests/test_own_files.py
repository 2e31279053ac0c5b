"""`fit psychometric` and `classify` on users' own tables."""

import json

import numpy as np
import pytest

from motionlab import classify_series, fit_psychometric, generate_series
from records.errors import UserError
from records.series_file import read_series
from tests.support import outside

LEVELS, CORRECT = [0.5, 1, 1.5, 2, 2.5], [10, 12, 15, 19, 20]
FIT = "fit psychometric t.csv --level level --correct correct"


def test_trials_by_group_with_rows_to_skip_and_a_plot(lab):
    trials = [(x, n < k) for x, k in zip(LEVELS, CORRECT, strict=True) for n in range(20)]
    rows = [f"01;main;{x};{right}" for x, right in trials] + [f"$2;main;{x};1" for x, _ in trials]
    text = "\n".join(["My study", "Who;Part;Level;Correct", "01;main;;", "01;practice;9;0", *rows])
    (lab.root / "t.csv").write_text(text.replace(".", ","), encoding="utf-8-sig")
    line = f"{FIT} --by Who --where part=Main --percent 80 --percent 99.9"
    ceiling, first = sorted(lab.as_json(line), key=lambda fit: fit["Who"])
    expected = fit_psychometric(LEVELS, CORRECT, 20)
    assert (first["Who"], first["threshold_low"]) == ("01", pytest.approx(expected.threshold_low))
    assert (first["levels"][0]["level"], first["levels"][1]["high"]) == (
        expected.level_at(80).level,
        None,
    )
    assert (ceiling["in_range"], ceiling["note"]) == (False, "threshold outside the tested range")

    output = lab.do(f"{line} --plot fit.png")
    assert (
        "Skipped 1 of 202 rows, where part is not Main.\nSkipped 1 of 201 rows, without level."
        in output
    )
    assert ("the slope was taken from the data" in output, output.count("threshold [95%]")) == (
        True,
        1,
    )
    assert (lab.root / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_other_labs_files(lab):
    known = json.loads(outside("psignifit_results.json").read_bytes())["fits"]
    for name, options, to_fitted in (
        ("matlab_2afc_norm.csv", "--level 1 --correct 2", float),
        ("modelfree_xie_griffin.csv", "--level x --correct r --trials m", np.negative),
        ("mpdir_staircase.csv", "--level Contrast --correct Response --log", np.log10),
        (
            "psyphy_ecc2.csv",
            "--level Contr --correct Correct --incorrect Incorrect --log --guess .25 "
            "--where task=DET --where Size=12.4",
            np.log10,
        ),
    ):
        (fit,) = lab.as_json(f"fit psychometric {outside(name)} {options}")
        assert to_fitted(fit["threshold"]) == pytest.approx(
            known[name]["MAP"]["threshold"], rel=0.003
        )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("level,correct\n1,1\n2,2", "", "coded 1 and 2"),
        ("level,correct\n1,1\n2,7\n3,0", "", "row 3, column correct: '7' is neither"),
        ("level,correct,n\n1,10,4\n2,3,4", "--trials n", "row 2, 10 is more than the 4"),
        ("level,right\n1,1", "", "no column correct"),
        ("level,correct,who\n1,1,a\n2,1,b", "--by who", "who a: A psychometric function needs"),
        ("level,correct,who\n1,1,a\n2,1,b", "--where who=c", "It has: a, b"),
    ],
)
def test_a_table_that_cannot_be_fitted(lab, text, options, message):
    (lab.root / "t.csv").write_text(text)
    assert message in lab.refused(f"{FIT} {options}")


SERIES = generate_series("bimodal", 0.3, count=3, seed=1).round(4)


@pytest.mark.parametrize(
    "save",
    [
        lambda path: np.savetxt(path, SERIES),
        lambda path: path.write_text("series\n" + "".join(f'"{s}"\n' for s in SERIES.tolist())),
        lambda path: np.savetxt(path, SERIES.T, delimiter=","),
        lambda path: np.savetxt(
            path,
            SERIES,
            delimiter=",",
            header=",".join(map(str, range(100))).replace(",", ",x").join(["x", ""]),
            comments="",
        ),
        lambda path: np.savetxt(
            path,
            np.c_[np.arange(100) / 128, SERIES.T],
            "%.4f",
            "\t",
            header="Recording\n\nsecs\tFz\tCz\tPz",
            comments="",
        ),
        lambda path: path.write_text(
            "\n".join(["a;b;c", *(";".join(map(str, row)) for row in SERIES.T)]).replace(".", ",")
        ),
    ],
)
def test_series_are_found_however_they_are_laid_out(tmp_path, save):
    save(tmp_path / "t.csv")
    assert list(read_series(tmp_path / "t.csv", [], None)[0].values()) == SERIES.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n,5\n3,1", "row 3, column a: the series has a gap"),
        ("a\n1\nx\n3", "row 3, column a: 'x' is not a number"),
        ("1,5\n-2,25\n3,5", "decimal commas"),
        ("1,5,2\n5,5,1\n2,1,5\n1,4,4", "Add --rows or --columns"),
        ("", "is empty"),
    ],
)
def test_series_that_cannot_be_read(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_series(tmp_path / "t.csv", [], None)


def test_classify_series_of_unequal_length_and_a_session(lab):
    rows = [
        f"{a},{b if n < 60 else ''}"
        for n, (a, b) in enumerate(zip(SERIES[0], SERIES[1, ::-1], strict=True))
    ]
    (lab.root / "t.csv").write_text("\n".join(["one,two", *rows]))
    one, two = lab.as_json("classify t.csv --method resdep")
    assert (one["direction"], one["score"]) == ("forward", classify_series(SERIES[0], "resdep")[0])
    assert (two["series"], two["length"], two["direction"]) == ("two", 60, "backward")
    assert "use resdep or heuristic" in lab.refused("classify t.csv --method bayes")

    lab.do("simulate arrow-of-time-demo")
    found = lab.as_json(f"classify {lab.csv} --method exact --exponent 0.1")
    main = [row for row in lab.rows() if row["phase"] == "main"]
    assert [each["direction"] for each in found] == [row["direction"] for row in main]
