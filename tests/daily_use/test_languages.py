"""Instructions in Chinese and German, read back from the screen."""

import numpy as np
import yaml

from tests.person import Person

CHINESE = "请判断两次运动的方向是否相同。" * 9
GERMAN = "Drücken Sie die Leertaste, wenn Sie die Größe geprüft haben."


def test_a_missing_glyph_is_refused_and_a_font_that_has_it_renders(screen_lab):
    lab, person = screen_lab, Person(screen_lab)
    texts = {"extends": "same-different-demo", "instructions": [CHINESE, GERMAN]}
    path = lab.study.configs / "texts/mine.yaml"
    path.write_text(yaml.safe_dump(texts, allow_unicode=True), encoding="utf-8")
    line = "run mine --observer 1 --pilot --yes"

    lab.add_protocol("mine", "same-different-demo", texts="mine")
    missing = lab.refused(line).partition("'Noto Sans' cannot show")[2]
    assert ("判" in missing, "ü" in missing, lab.sidecar()["sittings"]) == (True, False, [])

    lab.add_protocol("mine", "same-different-demo", texts="mine", font="WenQuanYi Micro Hei")
    lab.start(line)
    person.waits_for("page")
    ink = person.look()[..., 0] < 64
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    lines = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    # Wrapped although it has no spaces, and so neither cut off nor shrunk
    assert len(lines) >= 3
    assert min(map(len, lines)) >= 14
    assert 20 < columns[0] < columns[-1] < 780
    # Boxes would all look alike.
    first = ink[lines[0]]
    filled = np.flatnonzero(first.any(axis=0))
    glyphs = np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)
    assert len({first[:, each].tobytes() for each in glyphs}) >= 10
