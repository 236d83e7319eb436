"""The report's plots, as PNG images."""

from collections.abc import Mapping
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from identifinder.rlsc.features import SETTINGS
from identifinder.rlsc.results import Pair, System
from identifinder.rlsc.tables import system_name
from identifinder.support.arrays import Array

_BLUE, _ORANGE, _GREY, _LINE = "#2b5fd9", "#e08a00", "#5d6778", "#e2e5eb"


def breakeven_plot(systems: Mapping[str, System]) -> bytes:
    """Each system's F1 breakeven: a dot for each fold, and the mean."""
    figure = Figure(figsize=(10, 0.8 + 0.34 * len(systems)), layout="constrained")
    axes = figure.add_subplot()
    for row, (name, system) in enumerate(systems.items()):
        colour = _ORANGE if name in SETTINGS else _BLUE
        folds = [100 * fold.f1_breakeven for fold in system.folds]
        axes.scatter(folds, [row] * len(folds), s=22, color=colour, alpha=0.4, linewidths=0)
        axes.scatter(100 * system.f1_breakeven, row, s=190, color=colour, marker="|", linewidths=3)
    axes.set_yticks(range(len(systems)), [system_name(name) for name in systems])
    axes.set_ylim(len(systems) - 0.5, -0.5)
    axes.set_xlabel("F1 breakeven (dots: the six folds; bar: their mean)")
    _quieten(axes)
    return _png(figure)


def scatter_plots(points: Mapping[str, Array], pairs: list[Pair]) -> bytes:
    """The paper's Figure 1."""
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for place, pair in enumerate(pairs):
        axes = figure.add_subplot(1, len(pairs), place + 1)
        across, up = points[pair.first], points[pair.second]
        opacity = float(np.clip(12 / np.sqrt(len(across) + 1), 0.15, 0.7))
        axes.scatter(across, up, s=11, color=_BLUE, alpha=opacity, linewidths=0)
        axes.set_xlabel(pair.first)
        axes.set_ylabel(pair.second)
        if pair.second == "Mixture":
            # A few words score hundreds of times more than most.
            axes.set_yscale("symlog", linthresh=1, linscale=0.5)
            axes.set_ylim(-0.1, 1.5 * max(up.max(initial=0), 1))
            axes.yaxis.set_major_formatter("{x:,.0f}")
            axes.set_ylabel("Mixture (logarithmic above 1)")
        if pair.correlation is not None:
            axes.set_title(f"r = {pair.correlation:.2f}", fontsize=10, color=_GREY)
        _quieten(axes)
    return _png(figure)


def _quieten(axes: Axes) -> None:
    for spine in axes.spines.values():
        spine.set_visible(False)
    axes.tick_params(which="both", length=0, labelcolor=_GREY, labelsize=9)
    axes.grid(color=_LINE)
    axes.set_axisbelow(True)


def _png(figure: Figure) -> bytes:
    stream = BytesIO()
    figure.savefig(stream, format="png", dpi=170, metadata={"Software": None})
    return stream.getvalue()
