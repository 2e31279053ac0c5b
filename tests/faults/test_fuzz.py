"""Whatever our parsers are fed, they give a result or a clear error."""

import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.dataset import load_dataset
from analysis.report.methods import methods
from analysis.report.quality import cautions, facts, sessions_table
from configs.library import SHIPPED, Library
from hardware.serial_devices import photometer
from hardware.serial_devices.boxes import XidPackets
from hardware.worker import DeviceError
from records.errors import UserError
from records.selection import Selection
from records.series_file import read_series
from tests.support import Lab

PIECES = st.binary(max_size=6) | st.sampled_from(
    [
        *(each.encode() for each in ',;"\n\r\t[]{}:#&*- '),
        b"nan",
        b"1e99",
        b"-1",
        b"0",
        b"end",
        b"2027-13-45",
    ]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), PIECES), min_size=1, max_size=3)
VALUES = st.sampled_from([None, "", "x", -1, 0, 1e300, True, [], [1], {}, {"a": 1}, "calibrated"])


def edited(content, edits):
    for where, cut, piece in edits:
        at = int(where * len(content))
        content = content[:at] + piece + content[at + cut :]
    return content


@pytest.fixture(scope="module", params=["arrow-of-time-demo", "same-different-demo"])
def begun(request, tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("fuzz") / "study")
    lab.sit(request.param, "demo", 3)
    return lab, request.param, lab.snapshot()


def read_and_resume(begun, suffix, change):
    lab, protocol, files = begun
    for path in lab.snapshot():
        path.unlink()
    for path, content in files.items():
        path.write_bytes(change(content) if path.name.endswith(suffix) else content)
    with suppress(UserError):
        dataset = load_dataset(lab.study)
        assert all(str(lab.root) in problem for problem in dataset.problems)
        for name, sessions in dataset.by_protocol.items():
            trials = dataset.trials(name)
            assert trials["trial"].tolist() == list(range(1, len(trials) + 1))
            facts(sessions, trials), list(cautions(sessions)), sessions_table(sessions)
            methods(sessions, trials, dataset.rosters[name], 0)
    with suppress(UserError):
        lab.sit(protocol, "demo", answers=None)


@settings(max_examples=60)
@given(st.sampled_from(["data.csv", "data.json", "plan.json"]), EDITS)
def test_a_sessions_bytes(begun, suffix, edits):
    read_and_resume(begun, suffix, lambda content: edited(content, edits))


@settings(max_examples=60)
@given(st.data())
def test_a_sidecars_values(begun, data):
    def change(content):
        node = fields = json.loads(content)
        while True:
            key = data.draw(st.sampled_from(list(node) if type(node) is dict else range(len(node))))
            if not (type(node[key]) in (dict, list) and node[key] and data.draw(st.integers(0, 5))):
                break
            node = node[key]
        node[key] = data.draw(VALUES)
        if data.draw(st.booleans()):
            del node[key]
        return json.dumps(fields).encode()

    read_and_resume(begun, "data.json", change)


@given(EDITS)
def test_a_protocol(tmp_path_factory, edits):
    (folder := tmp_path_factory.getbasetemp() / "protocols").mkdir(exist_ok=True)
    content = (SHIPPED / "protocols/same-different.yaml").read_bytes()
    (folder / "mine.yaml").write_bytes(edited(content, edits))
    try:
        outcome = Library(folder.parent).protocol("mine").main_trials > 0
    except UserError as error:
        outcome = ".yaml" in str(error)
    assert outcome


@settings(max_examples=200)
@given(st.sampled_from([b"", b'"a" "b"\n"1" 2 3\n', b"a,b\n1,2.5\n3,4\n", b"1\t2\n3\t4\n"]), EDITS)
def test_any_table(tmp_path_factory, content, edits):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(edited(content, edits))
    for read in (
        lambda: Selection(path, ["a", "b"], [], None).groups(["a"]),
        lambda: Selection(path, ["1", "2"], [], None).groups(["2"]),
        lambda: read_series(path, [], None)[0],
    ):
        try:
            outcome = len(read()) > 0
        except UserError as error:
            outcome = str(error).startswith(str(path))
        assert outcome


@given(st.lists(st.binary(max_size=5) | st.just(b"k\x30"), max_size=40), st.floats(0, 1e7))
def test_any_bytes_from_an_xid_box(pieces, since_reset_s):
    packets = XidPackets()
    for byte in b"".join(pieces):
        if press := packets.press(byte, since_reset_s):
            assert press[0] in range(1, 9)
            assert 0 <= press[1] < 1.01 * since_reset_s + 0.01


@settings(max_examples=200)
@given(EDITS)
def test_any_reply_from_the_photometer(edits):
    reply = edited(b"OK00,CcPM  22.51\r\n", edits)
    meter = object.__new__(photometer.Photometer)
    worker = SimpleNamespace(call=lambda job, patience_s: reply)
    meter._port = SimpleNamespace(line=SimpleNamespace(port="COM3"), worker=worker)
    try:
        outcome = 0 <= meter.cd_m2() < float("inf")
    except DeviceError as error:
        outcome = str(error).startswith("The photometer on COM3")
    assert outcome
