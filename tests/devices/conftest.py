import json
import os
import sys
from pathlib import Path

import pytest

from tests.devices.pypixxlib_emulator import Library
from tests.devices.vpixx_emulator import Device


@pytest.fixture
def plug_in(monkeypatch):
    def plug(kind=Library, read_s=lambda: 0.00025, **options):
        library, modules = kind(Device(**options), read_s), {}
        library.install(modules)
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        return library

    return plug


@pytest.fixture
def wire(tmp_path):
    wires = []

    def connect(kind):
        wires.append(kind(tmp_path / f"tty{len(wires)}"))
        return wires[-1]

    yield connect
    for each in wires:
        each.unplug()


class Emulated:
    """Makes a lab's commands run beside an emulated VIEWPixx, and works its buttons and cable."""

    def __init__(self, lab):
        self.folder = lab.home
        lab.command = [sys.executable, str(Path(__file__).with_name("emulated_lab.py")), lab.home]
        os.mkfifo(lab.home / "hands")
        self.hands = os.open(lab.home / "hands", os.O_RDWR)
        self.set()

    def set(self, **options):
        (self.folder / "options.json").write_text(json.dumps(options))

    def do(self, word):
        os.write(self.hands, f"{word}\n".encode())

    def happened(self):
        return json.loads((self.folder / "happened.json").read_text())


@pytest.fixture
def emulated(screen_lab):
    made = Emulated(screen_lab)
    yield made
    os.close(made.hands)
