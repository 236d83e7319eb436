"""F1 against speed, for us and the peers."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import identifinder
from benchmarks import shipped
from benchmarks.convention import running_text
from benchmarks.pretrained import Peer
from benchmarks.speed.workload import Row, Workload, per_second
from benchmarks.timing import in_turn

# Labelled text that none of the systems was trained on.
OUTSIDE = ("ieer", "masc-ne")
TRANSFORMERS = {"dslim/bert-base-NER": "bert-base-NER", "en_core_web_trf": "spaCy en_core_web_trf"}
TRANSFORMER_TOKENS = 3000
_OURS, _PEER, _INK = "#2b5fd9", "#8a93a3", "#1b2230"


class Point(NamedTuple):
    name: str
    note: str
    rate: float
    f1: float


def plot(work: Workload, path: Path, cache_folder: Path | None) -> Iterator[Row]:
    gold = [work.part_of(running_text.load(name, "test")) for name in OUTSIDE]
    trained = identifinder.train(work.ewt, base=None)
    # Each system's way of tagging, and of timing it.
    systems = {
        (f"identifinder {name}", note): (tagger.tag_many, partial(work.tag_many_rate, tagger))
        for name, note, tagger in [
            ("en", "as shipped", work.tagger),
            ("full", "trained on EWT alone", trained),
            ("classic", "trained on EWT", work.classic),
        ]
    }
    systems["CRFsuite", "trained on EWT"] = work.crfsuite.tag_many, work.crfsuite_rate
    small = Peer("en_core_web_sm", cache_folder)
    systems["spaCy en_core_web_sm", "as shipped"] = small.tag_many, work.spacy_rate
    for name, title in TRANSFORMERS.items():
        timed = Peer(name).tag_many
        timed(["Ada Lovelace left London."])
        rate = partial(work.sample(TRANSFORMER_TOKENS).rate, timed)
        systems[title, "as shipped"] = Peer(name, cache_folder).tag_many, rate
    scores = {
        system: 100 * mean(shipped.scored(tag, part).f1 for part in gold)
        for system, (tag, _) in systems.items()
    }
    rates = in_turn(work.repeats, {system: rate for system, (_, rate) in systems.items()})
    points = [Point(*system, rates[system], scores[system]) for system in scores]
    draw(points, path)
    for point in points:
        yield Row(
            f"Plotted: {point.name}, {point.note}", per_second(point.rate), f"F1 {point.f1:.1f}"
        )


def draw(points: Sequence[Point], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, NullLocator

    figure = Figure(figsize=(7.6, 4), layout="constrained")
    axes = figure.subplots()
    axes.set_xscale("log")
    rates, scores = [point.rate for point in points], [point.f1 for point in points]
    axes.set_xlim(min(rates) / 2, max(rates) * 25)
    axes.set_ylim(min(scores) - 7, max(scores) + 4)
    label_height, room = 0.12 * (max(scores) - min(scores) + 11), float("inf")
    for point in sorted(points, key=lambda point: -point.f1):
        is_ours = point.name.startswith("identifinder")
        axes.scatter(point.rate, point.f1, s=90, color=_OURS if is_ours else _PEER, zorder=3)
        place = point.rate, point.f1
        if is_ours:
            # Our points lie close together, so their labels stand in a column, each below the last.
            place = max(rates), min(point.f1, room)
            room = place[1] - label_height
        label = partial(axes.annotate, xy=place, textcoords="offset points")
        label(point.name, xytext=(10, 1), weight="bold", color=_INK, size=10)
        label(f"{point.note}: F1 {point.f1:.1f}", xytext=(10, -10), color="#5d6778", size=8.5)
    axes.set_xlabel("Tokens a second on one core, from raw text to entities (log scale)")
    axes.set_ylabel("F1 on people, organisations and places")
    axes.set_title(
        "Mean of IE-ER and MASC, which no system here was trained on", loc="left", size=10
    )
    axes.xaxis.set_major_formatter(FuncFormatter(lambda rate, _: _short(rate)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(color="#e2e5eb")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    with rc_context({"svg.hashsalt": "identifinder"}):
        figure.savefig(path, metadata={"Date": None})


def _short(rate: float) -> str:
    rounded = float(f"{rate:.2g}")
    return f"{rounded / 1e6:g}M" if rounded >= 1e6 else f"{rounded / 1e3:g}k"
