"""A logged trial, run again by the same trial function."""

from dataclasses import fields
from pathlib import Path

from pydantic import TypeAdapter

from configs.library import stored_protocol, stored_rig
from experiments.catalogue import experiment_of
from hardware.rig import Rig
from records.errors import UserError
from records.rows import read_rows
from records.sidecar import read_sidecar
from stimuli.geometry import Screen


class LoggedTrial:
    def __init__(self, path: Path, number: int) -> None:
        if not path.is_file() or path.suffix.lower() != ".csv":
            raise UserError(
                f"{path} is not a session. Give a file in data/ that ends in _data.csv."
            )
        sidecar = read_sidecar(path)
        rows = read_rows(path, sidecar)
        if not 1 <= number <= len(rows):
            raise UserError(f"There is no trial {number}: {path} holds {len(rows)}, from 1.")
        self.row = row = rows[number - 1]
        sitting = sidecar.sitting_of(number)
        luminance = stored_rig(sitting.rig, path).luminance
        self.experiment = experiment_of(stored_protocol(sidecar.protocol, path), luminance)
        self.screen = TypeAdapter(Screen).validate_python(sitting.screen)
        self.had_sound = row.get("feedback") != "mark"
        answered = row["outcome"] == "answered"
        self.answer = self.experiment.answer_given(row, self.screen) if answered else None

    def run(self, rig: Rig) -> None:
        """From the stimulus onset to the start of the blank after it."""
        kind = self.experiment.trial_type
        trial = kind(**{field.name: self.row[field.name] for field in fields(kind)})
        self.experiment.run_trial(rig, trial, self.row["phase"], lambda shown, result: None)
        rig.rest(self.experiment.blank)
