"""What a rig check finds, and the checks that need no window."""

import os
import shutil
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from configs.rig import RigSettings
from records.errors import UserError

FREE_MB = 200  # a session takes under 5
CALIBRATION_DAYS = 180


class Finding(NamedTuple):
    name: str
    passed: bool | None  # None if it could not be checked
    detail: str  # after a failure, with the remedy
    blocks: bool = False  # a failure means a wrong stimulus or lost answers, so no session starts

    @property
    def verdict(self) -> str:
        return {True: "pass", False: "FAIL", None: "not checked"}[self.passed]


def refuse(finding: Finding) -> None:
    if finding.blocks and finding.passed is False:
        raise UserError(finding.detail)


def judged(name: str, passed: bool, found: str, remedy: str, *, blocks: bool = False) -> Finding:
    return Finding(name, passed, found if passed else f"{found}. {remedy}", blocks)


def required(name: str, found: str, requirement: Callable[[], object]) -> Finding:
    """A requirement raises UserError, with the remedy."""
    try:
        requirement()
    except UserError as error:
        return Finding(name, False, str(error), blocks=True)
    return Finding(name, True, found, blocks=True)


def computer_findings(settings: RigSettings, data_folder: Path) -> Iterator[Finding]:
    wayland = "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    yield judged(
        "Wayland",
        not wayland,
        "This is a Wayland session, which hides when frames appear" if wayland else "Not in use",
        "Log out, and choose an X11 (Xorg) session at the login screen.",
    )
    free_mb = shutil.disk_usage(data_folder).free // 2**20
    yield judged("free disk", free_mb >= FREE_MB, f"{free_mb:,} MB", f"Free {FREE_MB} MB.")

    again = f"Run: motionlab calibrate {'lab' if settings.assumed else settings.name}"
    yield _age("calibration age", settings.calibrated_at, again)
    if luminance := settings.luminance:
        again += " --luminance typed (or ls100)"
        yield _age("luminance age", luminance.measured_at, again)
        backlight = settings.vpixx and settings.vpixx.backlight
        if backlight != luminance.backlight:
            found = (
                f"Luminance was measured with the backlight {luminance.backlight or 'not set'}, "
                f"but it is now {backlight or 'not set'}"
            )
            yield judged("backlight", False, found, again, blocks=True)


def _age(name: str, timestamp: str | None, remedy: str) -> Finding:
    try:
        days = (
            datetime.now().astimezone() - datetime.fromisoformat(timestamp or "").astimezone()
        ).days
    except ValueError:
        return judged(name, False, "This rig was never measured here", remedy)
    return judged(
        name, days <= CALIBRATION_DAYS, f"{days} days, of {CALIBRATION_DAYS} allowed", remedy
    )
