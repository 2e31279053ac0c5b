"""Coherently moving dots in a circular aperture: Huang et al. (2021), "Stimuli and task"."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stimuli.geometry import Screen
from stimuli.seeds import stream


@dataclass(frozen=True)
class DotField:
    count: int
    dot_deg: float
    aperture_deg: float
    speed_deg_s: float

    def step_px(self, screen: Screen) -> float:
        """How far a dot moves in one refresh."""
        px_per_deg = screen.px(self.aperture_deg) / self.aperture_deg
        return self.speed_deg_s * px_per_deg / screen.refresh_hz

    def positions_px(
        self, screen: Screen, direction_deg: float, frames: int, seed: tuple[int, ...]
    ) -> NDArray[np.float64]:
        """Frames × dots × (right, up) from the centre. 0° is upward and positive is clockwise.

        A dot that leaves re-enters at the other end of its own chord. Density therefore stays
        even, and no single frame tells the direction.
        """
        radius_px = screen.px(self.aperture_deg) / 2
        area, turn = stream(seed).random_sample((2, self.count))
        start = radius_px * np.sqrt(area) * np.exp(2j * np.pi * turn)
        along, across = start.real, start.imag
        half_chord = np.sqrt(radius_px**2 - across**2)
        travelled = self.step_px(screen) * np.arange(frames)[:, None]
        along = (along + travelled + half_chord) % (2 * half_chord) - half_chord
        sin, cos = math.sin(math.radians(direction_deg)), math.cos(math.radians(direction_deg))
        return np.stack([along * sin + across * cos, along * cos - across * sin], axis=-1)
