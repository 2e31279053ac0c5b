"""Whether a rig is what its file says, and can show a stimulus. Each refusal gives the remedy."""

import math
from collections.abc import Iterator
from dataclasses import replace

from configs.rig import RigSettings
from hardware.findings import Finding, judged, required
from hardware.refresh import Refresh
from hardware.rig import stated_screen
from records.errors import UserError
from stimuli.geometry import Screen

REFRESH_TOLERANCE = 0.01
_ASPECT_TOLERANCE = 0.02
_JITTER_S = 0.001  # the looser of the two limits in Psychtoolbox's sync test
NO_SYNC_REMEDY = (
    "Switch on vertical sync in the graphics driver, and use a local X11 session, not a remote "
    "or virtual screen."
)


def require_fit(settings: RigSettings, protocol: str, extent_deg: tuple[float, float]) -> None:
    screen = stated_screen(settings, protocol)
    farthest_cm = screen.farthest_distance_cm(extent_deg)
    if screen.distance_cm > farthest_cm:
        fits_cm = math.floor(farthest_cm)
        raise UserError(
            f"The screen of rig {settings.name} is too small for {protocol}, which needs "
            f"{extent_deg[0]:.1f}° by {extent_deg[1]:.1f}°, at {screen.distance_cm:g} cm. It fits "
            f"at a viewing distance of {fits_cm} cm or less. Move the chin rest, and set this in "
            f"configs/rigs/{settings.name}.yaml: distance_cm_by_protocol: {{{protocol}: {fits_cm}}}"
        )


def require_resolution(settings: RigSettings, size_px: tuple[int, int]) -> None:
    if settings.size_px and size_px != settings.size_px:
        raise UserError(
            f"Screen {settings.screen} shows {size_px[0]}×{size_px[1]} px, but rig {settings.name} "
            f"states {settings.size_px[0]}×{settings.size_px[1]}. Set that resolution and 100% "
            f"scaling, or run: motionlab calibrate {settings.name}"
        )


def require_unscaled(size_px: tuple[int, int], signal_px: tuple[int, int]) -> None:
    if size_px != signal_px:
        raise UserError(
            f"We draw {size_px[0]}×{size_px[1]} px, but the monitor is sent {signal_px[0]}×"
            f"{signal_px[1]}, so the picture is rescaled or on another screen. Set the native "
            "resolution and 100% scaling, and check the rig's screen number."
        )


def require_square_pixels(size_px: tuple[int, int], width_cm: float, height_cm: float) -> None:
    expected_cm = width_cm * size_px[1] / size_px[0]
    if not abs(height_cm / expected_cm - 1) <= _ASPECT_TOLERANCE:
        raise UserError(
            f"At {size_px[0]}×{size_px[1]} px, a picture {width_cm:g} cm wide should be "
            f"{expected_cm:.1f} cm high, not {height_cm:g}. Pixels that are not square would bend "
            "every direction. Measure again, or use the screen's native resolution."
        )


def require_refresh(settings: RigSettings, measured_hz: float, source: str = "The display") -> None:
    if not refresh_matches(settings, measured_hz):
        raise UserError(
            f"{source} runs at {measured_hz:.2f} Hz, but rig {settings.name} states a refresh rate "
            f"of {settings.refresh_hz:g} Hz. Set that rate in the system's display settings, or "
            f"run: motionlab calibrate {settings.name}"
        )


def refresh_matches(settings: RigSettings, measured_hz: float) -> bool:
    return abs(measured_hz / settings.refresh_hz - 1) <= REFRESH_TOLERANCE


def screen_findings(
    settings: RigSettings, size_px: tuple[int, int], signal_px: tuple[int, int] | None
) -> Iterator[Finding]:
    found = f"Screen {settings.screen}, {size_px[0]}×{size_px[1]} px"
    yield required("screen and resolution", found, lambda: require_resolution(settings, size_px))
    if signal_px:
        unscaled = required("scaling", "None", lambda: require_unscaled(size_px, signal_px))
        yield unscaled._replace(blocks=not settings.assumed)
    else:
        yield Finding("scaling", None, "This system does not tell the size of its video signal")


def refresh_findings(settings: RigSettings, refresh: Refresh | None) -> Iterator[Finding]:
    yield judged(
        "sync to refresh",
        refresh is not None,
        "Flips wait for the display" if refresh else "The display gives no sync",
        NO_SYNC_REMEDY,
        blocks=settings.pacing == "display" and not settings.assumed,
    )
    if not refresh:
        yield Finding("refresh rate and jitter", None, "There is no refresh to measure")
        return
    if not settings.assumed:
        found = f"{refresh.hz:.2f} Hz"
        yield required("refresh rate", found, lambda: require_refresh(settings, refresh.hz))
    yield judged(
        "jitter",
        refresh.jitter_s <= _JITTER_S,
        f"SD {refresh.jitter_s * 1000:.2f} ms, of {_JITTER_S * 1000:g} allowed",
        "Close other programs, and switch off the desktop's compositor and variable refresh.",
    )


def assumed_screen(screen: Screen, extent_deg: tuple[float, float]) -> Screen:
    """Whatever screen there is, with the stimulus scaled down if it must be."""
    farthest_cm = screen.farthest_distance_cm(extent_deg)
    return replace(screen, distance_cm=min(screen.distance_cm, farthest_cm))
