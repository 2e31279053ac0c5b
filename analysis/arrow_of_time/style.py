"""Each judge's name, colour and symbol, the same in every figure."""

from typing import NamedTuple

from analysis.plotting import BLUE, GREEN, ORANGE, PINK, SKY


class Style(NamedTuple):
    colour: str
    label: str
    marker: str


_STYLES = {
    "observers": Style("black", "Observers", "o"),
    "bayes": Style(BLUE, "Bayes", "s"),
    "exact": Style(SKY, "Exact", "D"),
    "network": Style(ORANGE, "Network", "^"),
    "resdep": Style(GREEN, "ResDep", "v"),
    "heuristic": Style(PINK, "Heuristic", "P"),
}
FAMILIES = {
    "bimodal": Style(BLUE, "Bimodal", "o"),
    "super_gaussian": Style(ORANGE, "Super-Gaussian", "^"),
    "gaussian": Style("0.4", "Gaussian", "s"),
    "smoothed_uniform": Style(GREEN, "Smoothed uniform", "D"),
}


def style(judge: str) -> Style:
    """Also of one like `bayes-early` or `resdep_seen`."""
    return _STYLES[judge.replace("_", "-").partition("-")[0]]
