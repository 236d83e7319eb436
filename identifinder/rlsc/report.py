"""The benchmark as one HTML page that needs no other file."""

from collections.abc import Mapping

from identifinder.rlsc import plots, tables
from identifinder.rlsc.results import Results
from identifinder.support.arrays import Array
from identifinder.support.pages import render


def page(files: str, results: Results, points: Mapping[str, Array]) -> str:
    """``points`` are those of Figure 1."""
    return render(
        "rlsc/report.html", files=files, results=results, points=points, tables=tables, plots=plots
    )
