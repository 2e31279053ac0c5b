"""Mistakes in a rig file's devices are named, with their line and remedy."""

import pytest

from records.errors import UserError


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("buttons: {device: responsepixx}", "responsepixx needs a VIEWPixx"),
        ("triggers: {device: digital-out}", "digital-out needs a VIEWPixx"),
        ("buttons: {device: xid}", "line 2: buttons: port is missing"),
        ("triggers: {device: serial}", "port is missing"),
        ("buttons: {device: xid, port: x, answers: {9: red}}", "'9' is no button .* 1 to 8"),
        ("buttons: {device: xid, port: x, answers: {1: gren}}", "Did you mean 'green'"),
        ("buttons: {device: xid, port: x, answers: {1: [1, 2]}}", "cannot answer 1 and 2"),
        ("buttons: {device: responsepixx, answers: {0: red, Red: 1}}", "one button twice"),
        ("triggers: {device: pixel-mode, codes: {scale: 3}}", "scale: 3 shares a bit"),
        ("vpixx: {backlight: 3}", "Did you mean 'backlight_intensity'|'scanning_backlight'"),
    ],
)
def test_a_mistake(lab, line, message):
    (lab.study.configs / "rigs/mine.yaml").write_text(f"extends: crt\n{line}\n")
    with pytest.raises(UserError, match=message):
        lab.library.rig("mine")
