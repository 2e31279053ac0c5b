"""`motionlab launch`"""

import getpass
from pathlib import Path
from typing import Any

import typer

from motionlab.commands import StudyOption
from records.errors import UserError


def launch(study: StudyOption = Path()) -> None:
    """Choose the next session in a dialog, and run it."""
    from hardware.dialog import Field, ask
    from motionlab.sitting import Booking, conduct

    def confirm(text: str, question: str) -> bool:
        return ask("confirm", f"{text}\n\n{question}", "") is not None

    def accept(text: str, question: str) -> bool:  # Enter alone must not accept a fallback
        answers = ask(
            "a device is missing", question, text, agreed=Field("Yes, go on without", False)
        )
        return bool(answers and answers["agreed"])

    if not (chosen := _choose_protocol(study)):
        raise typer.Abort
    fields, problem = _session_fields(*chosen), ""
    while answers := ask(
        "who", f"Protocol {chosen[1]}, in {chosen[0].resolve()}", problem, **fields
    ):
        fields = {key: field._replace(initial=answers[key]) for key, field in fields.items()}
        number = None if answers["session"] == "next" else int(answers["session"])
        try:
            booking = Booking.of(
                *chosen, answers["observer"].strip(), number, answers["rig"], pilot=answers["pilot"]
            )
            if conduct(booking, answers["operator"].strip() or getpass.getuser(), confirm, accept):
                return
            problem = ""
        except UserError as error:
            problem = str(error)
            typer.echo(f"Not started, or stopped: {problem}")
    raise typer.Abort


def _choose_protocol(study: Path) -> tuple[Path, str] | None:
    from configs.library import Library
    from experiments.schedule import Schedule
    from hardware.dialog import Field, ask
    from records.study import Study

    protocol, problem = next(iter(Study(study).protocols_in_use()), ""), ""
    while True:
        names = list(Library(Study(study).configs).files("protocols"))
        names.sort(key=lambda name: (name.endswith("-demo"), name))
        fields = {
            "protocol": Field("Protocol", protocol, names),
            "study": Field("Study folder", str(study.resolve())),
        }
        if not (answers := ask("which study", "", problem, **fields)):
            return None
        study, protocol = Path(answers["study"].strip()).expanduser(), answers["protocol"]
        try:
            Schedule(Study.open(study), protocol)
        except UserError as error:
            problem = str(error)
        else:
            return study, protocol


def _session_fields(study: Path, protocol: str) -> dict[str, Any]:
    from configs.rig import StudySettings
    from experiments.enrolment import Enrolment, next_observer
    from experiments.schedule import Schedule
    from hardware.dialog import Field
    from records.study import Study

    schedule = Schedule(Study(study), protocol)
    standings = Enrolment(schedule).standings()
    numbers = map(str, range(1, 1 + max((each.sessions for each in standings), default=1)))
    try:
        rig = schedule.library.rig().name
    except UserError:  # it takes only pilots, and otherwise says to calibrate
        rig = StudySettings().default_rig
    return {
        "observer": Field("Observer", next_observer(standings) or ""),
        "session": Field("Session", "next", ["next", *numbers]),
        "rig": Field("Rig", rig, sorted(schedule.library.files("rigs"))),
        "operator": Field("Operator", getpass.getuser()),
        "pilot": Field("Only a pilot", False),
    }
