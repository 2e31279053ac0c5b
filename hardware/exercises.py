"""The checks that put an open rig to work: stimuli, buttons and triggers."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from configs.devices import BUTTON_NUMBERS, Buttons
from hardware.connections import Connections
from hardware.findings import Finding, judged
from hardware.frame_loop import ScreenRig
from hardware.peripherals import button_press
from hardware.refresh import FlipLog
from hardware.rig import CONTINUE, KEY_LABELS
from hardware.vpixx.buttons import ResponsePixx
from stimuli.clips import Clip, Page, Still

_PRESS_WITHIN_S = 10


def late_frames(
    name: str, rig: ScreenRig, flips: FlipLog, clips: Sequence[Clip]
) -> tuple[Finding, NDArray[np.float64]]:
    """Also gives the intervals between flips, in seconds. Devices work as they do in a trial."""
    rig.rest(Still(None, 0.5))
    shown = rig.present(answerable=clips, triggers=["stimulus"])
    finding = judged(
        f"late frames, {name}",
        not shown.frames_late,
        f"{shown.frames_late} of {shown.frames_planned}",
        "Close other programs, switch off the desktop's compositor and power saving, and check "
        "that the graphics card's own driver is installed.",
    )
    return finding, np.diff(flips.times_s[-max(2, shown.frames_planned - shown.frames_late) :])


def pressed_button(
    rig: ScreenRig, buttons: Buttons, text: str, within_s: float | None
) -> int | None:
    """The next button pressed on the box. None after the space bar, or when time is up."""
    numbers = {button_press(number): number for number in BUTTON_NUMBERS[buttons.device]}
    return numbers.get(rig.choose(Page(text), [*numbers, CONTINUE], within_s))


def button_findings(rig: ScreenRig, buttons: Buttons | None) -> Iterator[Finding]:
    """Someone presses each button in turn, or without a box each answer key."""
    if not buttons:
        for answer, label in KEY_LABELS.items():
            page = Page(f"Press the {label} on the observer's keyboard.")
            heard = rig.choose(page, KEY_LABELS, _PRESS_WITHIN_S) == answer
            found = "Heard" if heard else "Not heard"
            yield judged(f"key {label}", heard, found, "Check the keyboard and its cable.")
        return
    for number, answers in buttons.answers_by_number.items():
        name, meaning = buttons.button_name(number), " and ".join(answers)
        text = (
            f"Press button {name.upper()}, which answers {meaning}.\n\nIf it is dead, press space."
        )
        pressed = pressed_button(rig, buttons, text, _PRESS_WITHIN_S)
        if pressed is None:
            yield judged(f"button {name}", False, "Not heard", "Check the box and its cable.")
        else:
            found = f"Heard as {buttons.button_name(pressed)}"
            remedy = "Map the buttons again, with motionlab calibrate and --buttons."
            yield judged(f"button {name}", pressed == number, found, remedy)


def resting_findings(devices: Connections, buttons: Buttons | None) -> Iterator[Finding]:
    """With the wrong polarity every button looks held, and releases would be timed as presses."""
    if buttons and isinstance(devices.box, ResponsePixx):
        held = [
            buttons.button_name(n) for n in devices.box.held() if n in buttons.answers_by_number
        ]
        yield judged(
            "buttons at rest",
            not held,
            f"Down: {', '.join(held)}" if held else "None is down",
            "Let go of the RESPONSEPixx and check its cable. If nothing is pressed, set "
            f"pressed_level: {1 - buttons.pressed_level} in the rig file.",
            blocks=True,
        )


def loopback_findings(devices: Connections) -> Iterator[Finding]:
    if not (triggers := devices.triggers):
        return
    name, codes = "trigger loopback", [code for _, code in triggers.codes if code]
    if devices.trigger_box:
        read = devices.trigger_box.looped_back(codes)
        if not (read or triggers.echo):
            yield Finding(name, None, f"The port has no echo. Look for {codes} on the recorder.")
            return
        remedy = "Check the port, its baud rate and the loopback cable."
    elif triggers.device == "digital-out" and devices.monitor:
        read, remedy = devices.monitor.looped_back(codes), "Restart the VIEWPixx, or ask VPixx."
    else:
        if not devices.sync:  # otherwise the pixels that the VIEWPixx receives have been checked
            yield Finding(name, None, "This monitor cannot be read back. Look at the recorder.")
        return
    yield judged(name, read == codes, f"Sent {codes}, and read {read}", remedy)
