"""Whether a rig is what its file says, and can show a stimulus. Each refusal gives the remedy."""

import math
from dataclasses import replace

from configs.rig import RigSettings
from hardware.rig import stated_screen
from records.errors import UserError
from stimuli.geometry import Screen

REFRESH_TOLERANCE = 0.01
_ASPECT_TOLERANCE = 0.02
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


def require_square_pixels(size_px: tuple[int, int], width_cm: float, height_cm: float) -> None:
    expected_cm = width_cm * size_px[1] / size_px[0]
    if not abs(height_cm / expected_cm - 1) <= _ASPECT_TOLERANCE:
        raise UserError(
            f"At {size_px[0]}×{size_px[1]} px, a picture {width_cm:g} cm wide should be "
            f"{expected_cm:.1f} cm high, not {height_cm:g}. Pixels that are not square would bend "
            "every direction. Measure again, or use the screen's native resolution."
        )


def require_refresh(settings: RigSettings, measured_hz: float | None) -> None:
    stated = f"rig {settings.name} states a refresh rate of {settings.refresh_hz:g} Hz"
    if measured_hz is None:
        if settings.pacing == "display":
            raise UserError(f"The display gives no sync, but {stated}. {NO_SYNC_REMEDY}")
    elif abs(measured_hz / settings.refresh_hz - 1) > REFRESH_TOLERANCE:
        raise UserError(
            f"The display runs at {measured_hz:.2f} Hz, but {stated}. Set that rate in the "
            f"system's display settings, or run: motionlab calibrate {settings.name}"
        )


def assumed_screen(
    settings: RigSettings,
    protocol: str,
    extent_deg: tuple[float, float],
    size_px: tuple[int, int],
    measured_hz: float | None,
) -> Screen:
    """Whatever screen there is, with the stimulus scaled down if it must be."""
    refresh_hz = round(measured_hz or settings.refresh_hz, 2)
    screen = Screen(size_px, settings.width_cm, settings.distance_for(protocol), refresh_hz)
    farthest_cm = screen.farthest_distance_cm(extent_deg)
    return replace(screen, distance_cm=min(screen.distance_cm, farthest_cm))
