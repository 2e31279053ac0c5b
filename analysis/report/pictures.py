"""Figures as SVG for the page and as PDF for print."""

import gc
import io
from collections.abc import Callable, Iterable, Sequence

import matplotlib
from joblib import Parallel, cpu_count, delayed
from matplotlib.figure import Figure

_FIGURES_PER_PROCESS = 8  # fewer do not repay its start


def pictures_of(
    figures: Sequence[tuple[Callable[[], Figure], str]],
) -> Iterable[tuple[bytes, bytes]]:
    """Of each drawing, under its title. The cores share the work."""
    processes = min(cpu_count(), len(figures) // _FIGURES_PER_PROCESS) or 1
    collect_as_here = {"initializer": gc.set_threshold, "initargs": gc.get_threshold()}
    parallel = Parallel(processes, return_as="generator", max_nbytes=None, **collect_as_here)
    # Workers get the means to draw, since a large study's figure is nested too deeply to pickle.
    pictures: Iterable[tuple[bytes, bytes]] = parallel(delayed(_saved)(*each) for each in figures)
    return pictures


def _saved(draw: Callable[[], Figure], title: str) -> tuple[bytes, bytes]:
    # Fixed ids in the SVG, and fonts in the PDF that journals accept
    with matplotlib.rc_context({"svg.hashsalt": "motionlab", "pdf.fonttype": 42}):
        figure, svg, pdf = draw(), io.BytesIO(), io.BytesIO()
        figure.suptitle(title)
        if engine := figure.get_layout_engine():  # or each saving would draw it twice
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return svg.getvalue(), pdf.getvalue()
