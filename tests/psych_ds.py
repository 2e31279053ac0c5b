"""The rules of Psych-DS 1.5.0, from its schema."""

import csv
import json
import re
from fnmatch import fnmatch

NAME = r"([a-z]+-[a-zA-Z0-9]+)(_[a-z]+-[a-zA-Z0-9]+)*_data\.csv"
KEYS = {"study", "site", "subject", "session", "task", "condition", "trial", "stimulus"}


def assert_psych_ds(root):
    description = json.loads((root / "dataset_description.json").read_text(encoding="utf-8"))
    assert (description["@context"], description["@type"]) == ("https://schema.org/", "Dataset")
    assert description["name"]
    assert description["description"]
    variables = description["variableMeasured"]
    assert all(each["@type"] == "PropertyValue" and each["description"] for each in variables)

    ignored, columns = (root / ".psychds-ignore").read_text().split(), set()
    for path in (root / "data").rglob("*.*"):
        if any(fnmatch(path.name, pattern) for pattern in ignored):
            continue
        assert re.fullmatch(NAME, path.with_suffix(".csv").name)
        assert set(re.findall("([a-z]+)-", path.name)) <= KEYS
        if path.suffix == ".json":
            assert isinstance(json.loads(path.read_bytes()), dict)
            continue
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file, strict=True)
        assert len(set(header)) == len(header)
        assert {len(row) for row in rows} <= {len(header)}
        columns |= set(header)
    assert columns
    assert sorted(each["name"] for each in variables) == sorted(columns)
