"""Tables and YAML as people save them, and the errors for those that are wrong."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.schedule import Schedule
from records.cells import number
from records.errors import UserError
from records.tables import read_table

CLEAN = "observer,reference_deg,difference_deg\n007,-45.5,4\nB2,45,8\n"
ORDERING = "orderings/same-different.csv"
DOTS, ARROW = "protocols/same-different.yaml", "protocols/arrow-of-time.yaml"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "Observers, spring term\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",\n"),
        'Difference (deg), "Observer" ,备注,Reference Deg\n4°, 007 ,"晚, 了",−45.5\n8.0,B2,,+45',
    ],
)
def test_an_ordering_table_however_it_was_saved(lab, text):
    (lab.study.configs / ORDERING).write_bytes(text.encode())
    schedule = Schedule(lab.study, "same-different")
    table = schedule.experiment.read_ordering(lab.library)
    assert {observer: plan(1).summary for observer, (plan,) in table.items()} == {
        "007": "4° apart, around -45.5°",
        "B2": "8° apart, around +45°",
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (ORDERING, "2,-45,4", "2,left,4", r"row 3, column reference_deg: 'left' is not a number"),
        (ORDERING, "2,-45,4", "2,-45", r"row 3, column difference_deg: '' is not a number"),
        (ORDERING, "2,-45,4", "2,-45,4,5", r"row 3, '5' stands under no column"),
        (ORDERING, "2,-45,4", "2,-45,-4", r"row 3, .*'-4' is out of range"),
        (ORDERING, "2,-45,4", "2,-45,6", r"row 3, .*'6' has no practice stage"),
        (ORDERING, "2,-45,4", "01,-45,4", r"row 3, observer '01' repeats '1' of row 2"),
        (ORDERING, "2,-45,4", "../2,-45,4", r"row 3, .*letters \(A to Z\) and digits only"),
        (
            ORDERING,
            "reference_deg",
            "angle",
            r"no column reference_deg. Row 1 has: observer, angle",
        ),
        (ORDERING, "observer", "observer,Observer", r"row 1: two columns are called observer"),
        ("orderings/arrow-of-time.csv", "1,bimodal", "1,bimodel", r"row 2, .*mean 'bimodal'"),
        ("orderings/arrow-of-time.csv", "1,bimodal,gaussian", "1,,", r"row 2, a day has no noise"),
        ("orderings/arrow-of-time.csv", "day2_part2", "day2_prt2", r"day2_prt2 is not understood"),
        (DOTS, "speed_deg_s", "sped_deg_s", r"line 21: dots.sped_deg_s: .*mean 'speed_deg_s'"),
        (DOTS, "count: 400", "count: many", r"line 18: dots.count: 'many' will not do"),
        (DOTS, "count: 400", "count: 99999999", r"dots.count: .* less than or equal to 50000"),
        (DOTS, "count: 400", "count: yes", r"dots.count: True will not do"),
        (DOTS, "motion_s: 0.5", "motion_s: 0,5", r"timing.motion_s: '0,5' will not do"),
        (DOTS, "motion_s: 0.5", "motion_s: .nan", r"timing.motion_s: nan will not do"),
        (DOTS, "  count: 400\n", "", r"line 17: dots.count: this setting is missing"),
        (DOTS, "blocks: 10", "blocks: 10\nblocks: 2", r"line 14: blocks is set a second time"),
        (DOTS, "  count: 400", "\tcount: 400", r"line 18: .*no tabs"),
        (DOTS, "blocks: 10", "blocks: &a [*a]", r"over the limit"),
        (DOTS, "blocks: 10", "extends: same-different-binary", r"leads back to this file"),
        (DOTS, "experiment: same-different", "experiment: same-diff", r"line 3: .*Did you mean"),
        (DOTS, "ordering: same-different", "ordering: gone", r"no gone.csv in"),
        ("texts/same-different.yaml", "diff, surely", "surely", r"line 2: texts.labels: give 2, 4"),
        (ARROW, "[0.4, 0.2,", "[0.9, 0.2,", r"line 10: .*grows without limit"),
        (ARROW, "[6, 4,", "[0.6, 4,", r"line 17: .*exponent over 1"),
        (ARROW, "exponents: [1]", "exponents: [1]\n    seeds: [1, 2]", r"one seed for each"),
    ],
)
def test_a_bad_file_is_named_with_its_place_and_remedy(lab, file, old, new, message):
    lab.edit(file, old, new)
    with pytest.raises(UserError, match=message):
        Schedule(lab.study, file.partition("/")[2].partition(".")[0])


@pytest.mark.parametrize(("file", "encoding"), [(ORDERING, "utf-16"), (DOTS, "cp1252")])
def test_another_encoding_is_named(lab, file, encoding):
    path = lab.study.configs / file
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    with pytest.raises(UserError, match=rf"{path.name} is not .*UTF-8"):
        Schedule(lab.study, "same-different")


def test_an_error_in_an_extended_file_names_that_file(lab):
    lab.edit(DOTS, "count: 400", "count: 0")
    with pytest.raises(UserError, match=r"protocols/same-different\.yaml, line 18"):
        Schedule(lab.study, "same-different-binary")


def test_a_distance_for_a_misspelt_protocol_is_refused(lab):
    lab.edit("rigs/crt.yaml", "screen: 0", "distance_cm_by_protocol: {arow-of-time: 45}")
    with pytest.raises(UserError, match=r"line 2: .*Did you mean 'arrow-of-time'"):
        lab.library.rig("crt")


def test_protocol_names_that_would_share_a_file_name_are_refused(lab):
    lab.add_protocol("samedifferent", "same-different")
    with pytest.raises(UserError, match="only in case, hyphens or leading zeros"):
        Schedule(lab.study, "samedifferent")


@given(st.text('ab,;"\n\r\t 1.\0', max_size=60))
def test_any_text_gives_a_table_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(f"a,b\n{text}".encode())
    try:
        table = read_table(path, ["a", "b"])
        outcome = len(table.column("b", number)) == len(table.lines)
    except UserError as error:
        outcome = str(error).startswith(str(path))
    assert outcome
