"""Finding settings by name: in the study's configs folder, then among the shipped ones."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from configs.arrow_of_time import ArrowProtocol
from configs.protocol import Protocol
from configs.rig import RigSettings, StudySettings, this_computer
from configs.same_different import SameDifferentProtocol
from configs.yaml_file import Document, read_yaml
from records.errors import UserError, suggestion
from records.files import replace_file
from records.names import refuse_lookalike

SHIPPED = Path(__file__).parent

_SUFFIX = {
    "protocols": ".yaml",
    "rigs": ".yaml",
    "texts": ".yaml",
    "orderings": ".csv",
    "series": ".csv",
}
_MODELS: dict[str, type[Protocol]] = {
    "arrow-of-time": ArrowProtocol,
    "same-different": SameDifferentProtocol,
}


def stored_protocol(fields: dict[str, Any], source: Path) -> Protocol:
    """The resolved protocol that a sidecar holds."""
    return _validated(Document(fields, {(): str(source)}))


def stored_rig(fields: dict[str, Any], source: Path) -> RigSettings:
    return Document(fields, {(): str(source)}).validate(RigSettings)


def _validated(document: Document, **given: Any) -> Protocol:
    experiment = str(document.fields.get("experiment", ""))
    if experiment not in _MODELS:
        raise UserError(
            f"{document.place('experiment')}: experiment: {experiment!r} is not known. "
            f"{suggestion(experiment, _MODELS)}"
        )
    return document.validate(_MODELS[experiment], **given)


def _refuse_resaved(path: Path, shelf: Path) -> None:
    """An edit that Excel or Notepad saved under another ending must not be passed over."""
    for ending in (".xlsx", ".xls", ".ods", ".tsv", ".yml", ".txt", f"{path.suffix}.txt"):
        other = shelf / (path.stem + ending)
        if other.exists() and (
            path.parent != shelf or other.stat().st_mtime > path.stat().st_mtime
        ):
            raise UserError(
                f"{other} is newer than {path.name}, which is the file that counts. Save it under "
                f"that name{' as CSV UTF-8' * (path.suffix == '.csv')}, or move it away."
            )


@dataclass(frozen=True)
class Library:
    folder: Path = SHIPPED

    def files(self, shelf: str) -> dict[str, Path]:
        return {
            path.stem: path
            for root in (SHIPPED, self.folder)
            for path in sorted((root / shelf).glob("[!.]*"))
            if path.suffix.lower() == _SUFFIX[shelf]
        }

    def find(self, shelf: str, name: str) -> Path:
        files = self.files(shelf)
        refuse_lookalike("name", name, files)
        if name not in files:
            advice = suggestion(name, files) if files else "Put the file there."
            raise UserError(
                f"There is no {name}{_SUFFIX[shelf]} in {self.folder / shelf}. {advice}"
            )
        _refuse_resaved(files[name], self.folder / shelf)
        return files[name]

    def protocol(self, name: str) -> Protocol:
        document = self._read("protocols", name)
        if not isinstance(texts := document.fields.get("texts"), str):
            raise UserError(f"{document.place('texts')}: texts must name a file in configs/texts.")
        return _validated(document.with_section("texts", self._read("texts", texts)), name=name)

    def rig(self, name: str | None = None) -> RigSettings:
        """That rig, or the study's default."""
        if name is None:
            return self._default_rig()
        document = self._read("rigs", name)
        rig = document.validate(RigSettings, name=name)
        protocols = self.files("protocols")
        for protocol in rig.distance_cm_by_protocol.keys() - protocols.keys():
            raise UserError(
                f"{document.place('distance_cm_by_protocol', protocol)}: {protocol!r} is not a "
                f"protocol. {suggestion(protocol, protocols)}"
            )
        return rig

    def save_default_rig(self, rig: RigSettings) -> Path:
        path = self.folder / "rigs" / f"{rig.name}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        fields = rig.model_dump(mode="json", exclude={"name", "assumed"})
        text = yaml.safe_dump(fields, sort_keys=False, default_flow_style=None)
        replace_file(path, text.encode())
        replace_file(self.folder / "study.yaml", yaml.safe_dump({"default_rig": rig.name}).encode())
        return path

    def copy_shipped(self) -> None:
        """Give the study its own editable copy of each file that it lacks."""
        for shelf in _SUFFIX:
            for path in self.files(shelf).values():
                if not (copy := self.folder / shelf / path.name).exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)

    def _default_rig(self) -> RigSettings:
        """Stations that share a study must not take one another's sizes."""
        path = self.folder / "study.yaml"
        study = read_yaml(path).validate(StudySettings) if path.exists() else StudySettings()
        if (default := self.rig(study.default_rig)).computer in (None, this_computer()):
            return default
        if own := [r for r in map(self.rig, self.files("rigs")) if r.computer == this_computer()]:
            return max(own, key=lambda rig: rig.calibrated_at or "")
        raise UserError(
            f"The default rig, {default.name}, was calibrated on the computer {default.computer}, "
            f"and this is {this_computer()}. Calibrate this one under a name of its own, or if it "
            f"is the same screen, give --rig {default.name}."
        )

    def _read(self, shelf: str, name: str, extended_by: tuple[str, ...] = ()) -> Document:
        document = read_yaml(self.find(shelf, name))
        if "extends" not in document.fields:
            return document
        base = str(document.fields.pop("extends"))
        if base in (name, *extended_by):
            raise UserError(
                f"{document.place('extends')}: extending {base} leads back to this file. Give "
                "this file a name of its own, or extend another."
            )
        return document.over(self._read(shelf, base, (name, *extended_by)))
