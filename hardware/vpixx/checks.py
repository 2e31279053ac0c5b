"""Whether the VIEWPixx receives what we draw."""

from collections.abc import Iterator

import numpy as np

from configs.rig import RigSettings
from hardware.findings import Finding, judged, required
from hardware.interfaces import Flipper, Painter
from hardware.suitability import require_refresh, require_unscaled
from hardware.vpixx.monitor import Viewpixx

# Every code value in every channel. The first pixel is black, in case Pixel Mode is on.
_RAMP = np.outer(range(256), (1, 3, 5)) % 256


def video_findings(
    monitor: Viewpixx,
    settings: RigSettings,
    size_px: tuple[int, int],
    display: Flipper,
    painter: Painter,
) -> Iterator[Finding]:
    ramp = _RAMP[: size_px[0]]
    paint = painter.top_row(0, ramp.tolist())
    for _ in range(4):
        paint()
        display.flip()
    video = monitor.video()

    yield required(
        "VIEWPixx refresh",
        f"{video.refresh_hz:.2f} Hz",
        lambda: require_refresh(settings, video.refresh_hz, "The VIEWPixx"),
    )
    if video.direct:
        found = f"{video.size_px[0]}×{video.size_px[1]} px"
        yield required("VIEWPixx scaling", found, lambda: require_unscaled(size_px, video.size_px))
    else:
        yield judged(
            "VIEWPixx scaling",
            False,
            "The VIEWPixx gets no video that can drive its panel directly",
            "Set its native resolution and refresh rate, over a dual-link cable.",
            blocks=True,
        )

    received = video.top_row[: len(ramp)]
    off = int(np.abs(received - ramp).max()) if received.shape == ramp.shape else 255
    yield judged(
        "VIEWPixx pixels",
        not off,
        f"Code values arrive up to {off} off" if off else "Code values arrive unchanged",
        "Switch off dithering in the graphics driver."
        if off <= 2
        else "Remove any gamma table or colour profile, and check the rig's screen number.",
        blocks=bool(settings.triggers and settings.triggers.device == "pixel-mode"),
    )
