"""`motionlab status`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from motionlab.commands import PAPERS_PROTOCOLS, JsonOption, StudyOption, print_json


def status(
    protocol: Annotated[
        str | None, typer.Argument(metavar="[PROTOCOL]", help="Default: all that are in use.")
    ] = None,
    as_json: JsonOption = False,
    study: StudyOption = Path(),
) -> None:
    """Show who is assigned, partly done, complete or excluded, and who is next."""
    from experiments.enrolment import Enrolment, next_observer
    from experiments.schedule import Schedule
    from records.study import Study

    folder, reports = Study.open(study), []
    for name in [protocol] if protocol else sorted(folder.protocols_in_use()) or PAPERS_PROTOCOLS:
        enrolment = Enrolment(Schedule(folder, name))
        standings = enrolment.standings()
        groups = enrolment.balance(standings)
        reports.append(
            {
                "protocol": name,
                "next": next_observer(standings),
                "balanced": len({group["now"] - group["planned"] for group in groups}) == 1,
                "groups": groups,
                "observers": [each._asdict() for each in standings],
            }
        )
    if as_json:
        print_json(reports)
    else:
        typer.echo("\n\n".join("\n".join(_lines(report)) for report in reports))


def _lines(report: dict[str, Any]) -> list[str]:
    from experiments.enrolment import ASSIGNED, COMPLETE, DAMAGED, EXCLUDED, PARTLY_DONE

    def named(each: dict[str, Any]) -> str:
        about = [f"row {each['row']}"] * (each["row"] != each["observer"])
        if each["state"] == PARTLY_DONE:
            about.append(
                f"session {each['sessions_finished'] + 1} "
                f"{'broken off' if each['interrupted'] else 'to come'}"
            )
        about += filter(None, [each["note"]])
        return str(each["observer"]) + f" ({'; '.join(about)})" * bool(about)

    lines = [report["protocol"], f"  {'next':<17}{report['next'] or 'nobody'}"]
    for state in (COMPLETE, PARTLY_DONE, ASSIGNED, EXCLUDED, DAMAGED):
        if own := [named(each) for each in report["observers"] if each["state"] == state]:
            lines.append(f"  {f'{state} ({len(own)})':<17}{', '.join(own)}")
    lines.append(
        "  The groups are balanced as planned."
        if report["balanced"]
        else "  The groups are NOT balanced as planned."
    )
    for group in report["groups"]:
        counts = ", ".join(f"{count} {name}" for name, count in list(group.items())[1:])
        short = "; enrol a replacement" * (group["now"] < group["planned"])
        lines.append(f"    {group['group']}: {counts}{short}")
    return lines
