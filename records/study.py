"""The study folder, which is a Psych-DS dataset."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from records.columns import Column
from records.errors import UserError
from records.files import replace_file
from records.names import Kind, SessionName, natural_order
from records.sidecar import Sidecar, damaged, read_sidecar

_DESCRIPTION = "dataset_description.json"
# What Psych-DS's validator is to pass over
_NO_DATA = "configs/\nresults/\n*_plan.json\n*_data.*.txt\n*.bak\n*.lock\n*.tmp\nroster_*.jsonl\n"


@dataclass(frozen=True)
class Study:
    root: Path

    @staticmethod
    def exists(root: Path) -> bool:
        """True for a study, and for motionlab's own checkout, which serves as one."""
        return (root / _DESCRIPTION).is_file() or (root / "motionlab" / "cli.py").is_file()

    @classmethod
    def open(cls, root: Path) -> Self:
        if not cls.exists(root):
            raise UserError(
                f"{root.resolve()} is not a study: it has no {_DESCRIPTION}. Give --study DIR, "
                "or make one with: motionlab init DIR"
            )
        return cls(root)

    @classmethod
    def create(cls, root: Path) -> Self:
        study = cls(root)
        for folder in (study.configs, study.data, study.results):
            folder.mkdir(parents=True, exist_ok=True)
        replace_file(root / ".psychds-ignore", _NO_DATA.encode())
        study._describe([])
        return study

    @property
    def configs(self) -> Path:
        return self.root / "configs"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def results(self) -> Path:
        return self.root / "results"

    def observers(self) -> list[str]:
        return [folder.name.removeprefix("subject-") for folder in self.data.glob("subject-*")]

    def csv_path(self, name: SessionName) -> Path:
        return self.data / f"subject-{name.observer}" / f"{name.stem}_data.csv"

    def protocols_in_use(self) -> list[str]:
        """Those with a roster or a real session, the most lately used first."""
        rosters = self.data.glob("roster_*.jsonl")
        times = {path.stem.removeprefix("roster_"): path.stat().st_mtime for path in rosters}
        sidecars = sorted(self.data.glob("subject-*/*-real_data.json"), key=os.path.getmtime)
        by_task = {path.name.split("_")[1]: path for path in sidecars}
        for path in by_task.values():
            with suppress(UserError):
                name = read_sidecar(path).name.protocol
                times[name] = max(times.get(name, 0), path.stat().st_mtime)
        return sorted(times, key=times.__getitem__, reverse=True)

    def roster_path(self, protocol: str) -> Path:
        return self.data / f"roster_{protocol}.jsonl"

    def csv_paths(self, kind: Kind) -> list[Path]:
        """Every session of that kind, also one whose CSV has gone missing."""
        files = self.data.glob(f"subject-*/subject-*_condition-{kind}_data.*")
        paths = {file.with_suffix(".csv") for file in files if file.suffix in (".csv", ".json")}
        return sorted(paths, key=lambda path: natural_order(path.name))

    def sidecar(self, name: SessionName) -> Sidecar | None:
        """None until that session has been planned."""
        path = self.csv_path(name)
        return read_sidecar(path) if path.with_suffix(".json").exists() else None

    def finished(self, name: SessionName) -> bool:
        sidecar = self.sidecar(name)
        return bool(sidecar and sidecar.finished_at)

    def describe(self, columns: Iterable[Column]) -> None:
        """List these columns too. Psych-DS wants just the columns that occur in some CSV."""
        with FileLock(self.data / ".description.lock"):  # or another station's would be lost
            self._describe(columns)

    def _describe(self, columns: Iterable[Column]) -> None:
        path = self.root / _DESCRIPTION
        description: dict[str, Any] = {
            "@context": "https://schema.org/",
            "@type": "Dataset",
            "name": self.root.resolve().name,
            "description": "Trials of motion perception experiments, logged by motionlab.",
            "variableMeasured": [],
        }
        try:
            description |= json.loads(path.read_bytes()) if path.exists() else {}
            variables = description["variableMeasured"]
            listed = {entry if isinstance(entry, str) else entry["name"] for entry in variables}
        except (ValueError, KeyError, TypeError):
            raise damaged(path) from None
        variables += [
            {"@type": "PropertyValue", "name": column.name, "description": column.description}
            for column in columns
            if column.name not in listed
        ]
        if len(variables) > len(listed) or not path.exists():
            replace_file(path, json.dumps(description, indent=2, ensure_ascii=False).encode())
