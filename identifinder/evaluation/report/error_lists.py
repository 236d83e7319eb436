"""The report's lists of errors in context, and their filters."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from identifinder.document import Entity
from identifinder.evaluation import analysis
from identifinder.evaluation.alignment import Match
from identifinder.evaluation.analysis import Error
from identifinder.evaluation.report.markup import Child, Markup, element
from identifinder.evaluation.results import Result

# For each kind of error and pair of labels, so that no filter comes up empty on a large corpus.
MOST_ENTRIES = 300
_MOST_CONTEXTS = 3
_CONTEXT = 70
_NEIGHBOURS = 8
_LONGEST_NAME = 200


def filters(labels: Sequence[str]) -> Markup:
    """Classes go by number, so that the script never handles a user's label."""
    options = [element("option", label, value=number) for number, label in enumerate(labels)]
    kinds = (
        element(
            "button",
            (kind or "all kinds").capitalize(),
            " ",
            element("b"),
            type="button",
            data_kind=kind,
            aria_pressed="false" if kind else "true",
        )
        for kind in ("", *analysis.ERROR_KINDS)
    )
    return element(
        "div",
        element("select", element("option", "All classes", value=""), options, aria_label="Class"),
        element("input", type="search", placeholder="Search names", aria_label="Search names"),
        element("div", kinds, role="group", aria_label="Kind of error"),
        id="filters",
        hidden="",
    )


def frequent(result: Result) -> Child:
    note = (
        "The most frequent first. A name with both its type and its boundary wrong is one missed "
        "and one spurious."
    )
    return _list(note, analysis.repeated_errors(result.aligned), result)


def mistakes(result: Result) -> Child:
    if analysis.calibration_error(result.aligned) is None:
        return element("p", "This list needs predictions with confidences.", class_="note")
    note = (
        f"Where the system is at least {analysis.SURE_OF_NAME:.0%} sure of a name, or "
        f"{analysis.SURE_OF_NO_NAME:.1%} sure that there is none, and the gold label disagrees. "
        "Either may be wrong: check these labels first."
    )
    return _list(note, [[error] for error in analysis.likely_mistakes(result.aligned)], result)


def _list(note: str, groups: Sequence[list[Error]], result: Result) -> Child:
    numbers = {label: number for number, label in enumerate(result.evaluation.classes)}
    listed: Counter[tuple[str, ...]] = Counter()
    entries = []
    for group in groups:
        match = group[0].match
        cell = match.kind, *(entity.label for entity in match.entities)
        listed[cell] += 1
        if listed[cell] <= MOST_ENTRIES:
            entries.append(_entry(group, numbers))
    if len(entries) < len(groups):
        note += (
            f" At most {MOST_ENTRIES} entries are listed for each cell of the confusion matrix, "
            f"which leaves out the last {len(groups) - len(entries):,}."
        )
    return [
        element("p", note, class_="note"),
        element("p", None if entries else "None.", class_="status", role="status"),
        element("ol", entries, class_="errors"),
        element("button", "Show more", type="button", class_="more", hidden=""),
    ]


def _entry(group: Sequence[Error], numbers: Mapping[str, int]) -> Markup:
    match, aligned, _ = group[0]
    unseen = aligned.seen is not None and not aligned.seen(match.entities[0].text)
    heading = element(
        "div",
        element("span", match.kind, class_="kind"),
        _name("gold", match.gold),
        _name("predicted", match.predicted),
        element("small", "unseen in training") if unseen else None,
        element("b", f"× {len(group):,}", class_="count") if len(group) > 1 else None,
        class_="heading",
    )
    return element(
        "li",
        heading,
        map(_context, group[:: max(1, len(group) // _MOST_CONTEXTS)][:_MOST_CONTEXTS]),
        data_kind=match.kind,
        data_gold=numbers[match.gold.label] if match.gold else "",
        data_predicted=numbers[match.predicted.label] if match.predicted else "",
        data_count=len(group),
    )


def _name(side: str, entity: Entity | None) -> Child:
    if entity is None:
        return None
    name = element("bdi", _shown(entity.text), class_=side)
    return element(
        "span", element("small", side), name, element("bdi", entity.label, class_="label")
    )


def _context(error: Error) -> Markup:
    """The text around an error: gold names are highlighted and predicted ones underlined."""
    match, (document, matches, _), number = error
    text = document.text
    first = min(entity.start for entity in match.entities)
    last = max(entity.end for entity in match.entities)
    start, end = _whole_words(text, first, last)
    marks = [
        (side, entity)
        for other in _overlapping(matches, match, first, last)
        for side, entity in (("gold", other.gold), ("predicted", other.predicted))
        if entity is not None
    ]
    edges = {edge for _, entity in marks for edge in (entity.start, entity.end)}
    cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
    pieces: list[str] = []
    for left, right in pairwise(cuts):
        over = [(side, entity) for side, entity in marks if entity.start <= left < entity.end]
        piece = _shown(text[left:right])
        if over:
            title = ", ".join(f"{side} {entity.label}" for side, entity in over)
            piece = element("span", piece, class_=" ".join(side for side, _ in over), title=title)
        pieces.append(piece)
    source = f"document {number}" if document.id is None else str(document.id)
    sure = ""
    if match.confidence is not None and (match.predicted or match.confidence >= 0.5):
        sure = f" · {match.confidence:.1%} sure{'' if match.predicted else ' of no name'}"
    return element(
        "p",
        element("span", "… " * (start > 0), pieces, " …" * (end < len(text)), dir="auto"),
        element("small", element("bdi", _shown(source)), f" at {first}{sure}"),
        class_="context",
    )


def _overlapping(matches: Sequence[Match], match: Match, first: int, last: int) -> list[Match]:
    """The match, and those next to it that have an entity on the same stretch."""
    place = bisect_left(matches, match.entities[0].start, key=lambda near: near.entities[0].start)
    return [
        near
        for near in matches[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
        if any(entity.start < last and first < entity.end for entity in near.entities)
    ]


def _whole_words(text: str, first: int, last: int) -> tuple[int, int]:
    start, end = max(0, first - _CONTEXT), min(len(text), last + _CONTEXT)
    if start > 0:
        start = max(start, text.find(" ", start, first) + 1)
    if end < len(text) and (space := text.rfind(" ", last, end)) >= 0:
        end = space
    return start, end


def _shown(text: str) -> str:
    text = re.sub(r"\s+", " ", text)
    half = _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]} … {text[-half:]}"
