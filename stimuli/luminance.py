"""A measured monitor: the luminance of code values, and the code values for a luminance."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from stimuli.clips import Colour

_GAMMA = 2.2  # only straightens the curves, so that a few readings interpolate well


class Monitor:
    def __init__(self, codes: Sequence[int], curves_cd_m2: Mapping[str, Sequence[float]]) -> None:
        """The curves are `grey`, `red`, `green` and `blue`, each from code 0 to 255."""
        from scipy.interpolate import PchipInterpolator

        self._black_cd_m2: float = curves_cd_m2["grey"][0]
        self._above_black = {
            name: PchipInterpolator(codes, (np.array(curve) - curve[0]) ** (1 / _GAMMA))(range(256))
            ** _GAMMA
            for name, curve in curves_cd_m2.items()
        }

    def cd_m2(self, colour: Colour) -> float:
        return float(self._of(np.array([colour]))[0])

    def colour_at(self, cd_m2: float, like: Colour) -> Colour:
        """The code values, in the proportions of `like`, whose luminance is nearest."""
        hue = np.array(like) / max(like) if any(like) else np.ones(3)
        colours = np.round(np.outer(range(256), hue)).astype(int)
        luminances = self._of(colours)
        if not luminances[0] <= cd_m2 <= luminances[-1]:
            raise ValueError(
                f"this monitor shows that colour from {luminances[0]:.3g} to {luminances[-1]:.3g} "
                f"cd/m², not at {cd_m2:g}"
            )
        red, green, blue = colours[np.abs(luminances - cd_m2).argmin()].tolist()
        return red, green, blue

    def _of(self, colours: NDArray[np.int_]) -> NDArray[np.float64]:
        """Channels do not quite add up, so grey has a curve of its own."""
        red, green, blue = colours.T
        above = self._above_black
        added = above["red"][red] + above["green"][green] + above["blue"][blue]
        is_grey = (red == green) & (green == blue)
        return np.asarray(self._black_cd_m2 + np.where(is_grey, above["grey"][red], added))
