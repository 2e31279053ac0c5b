"""Input past a stated limit is refused."""

import pytest

from records.errors import UserError
from tests.faults.limits import CASES
from tests.support import in_process


@pytest.mark.parametrize("case", CASES)
def test_it_is_refused(lab, monkeypatch, case):
    name, write, line = CASES[case]
    write(path := lab.root / name)
    monkeypatch.chdir(lab.root)
    with pytest.raises(UserError, match=r"limit of|less than or equal to"):
        in_process(line.format(name))
    path.unlink()
    assert not lab.csvs()
