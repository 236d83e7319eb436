"""Errors in their context, as the report lists them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from identifinder.document import Entity
from identifinder.evaluation.alignment import Match
from identifinder.evaluation.analysis import Error

# For each kind of error and pair of labels, so that no filter comes up empty on a large corpus.
MOST_ENTRIES = 300
_MOST_CONTEXTS = 3
_CONTEXT = 70
_NEIGHBOURS = 8
_LONGEST_NAME = 200


class Context(NamedTuple):
    error: Error
    source: str
    # Each piece of the text, with the label of the "gold" and the "predicted" name over it.
    pieces: list[tuple[str, dict[str, str]]]


class Entry(NamedTuple):
    match: Match
    names: list[tuple[str, str, str]]  # side, text, label
    times: int
    unseen: bool
    contexts: list[Context]


class Listing(NamedTuple):
    entries: list[Entry]
    left_out: int
    limit: int


def listed(groups: Sequence[list[Error]]) -> Listing:
    """An entry for each group of like errors."""
    counts: Counter[tuple[str, ...]] = Counter()
    entries = []
    for group in groups:
        match, aligned, _ = group[0]
        counts[cell := (match.kind, *(entity.label for entity in match.entities))] += 1
        if counts[cell] <= MOST_ENTRIES:
            names = [(side, _shown(entity.text), entity.label) for side, entity in _sides(match)]
            unseen = aligned.seen is not None and not aligned.seen(match.entities[0].text)
            spread = group[:: max(1, len(group) // _MOST_CONTEXTS)][:_MOST_CONTEXTS]
            entries.append(Entry(match, names, len(group), unseen, list(map(_context, spread))))
    return Listing(entries, len(groups) - len(entries), MOST_ENTRIES)


def _context(error: Error) -> Context:
    match, (document, matches, _), number = error
    text = document.text
    first = min(entity.start for entity in match.entities)
    last = max(entity.end for entity in match.entities)
    start, end = _whole_words(text, first, last)
    marks = [mark for near in _overlapping(matches, match, first, last) for mark in _sides(near)]
    edges = {edge for _, entity in marks for edge in (entity.start, entity.end)}
    cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
    pieces = [
        (_shown(text[left:right]), {side: e.label for side, e in marks if e.start <= left < e.end})
        for left, right in pairwise(cuts)
    ]
    source = f"document {number}" if document.id is None else _shown(str(document.id))
    before, after = "… " * (start > 0), " …" * (end < len(text))
    return Context(error, source, [(before, {}), *pieces, (after, {})])


def _sides(match: Match) -> list[tuple[str, Entity]]:
    sides = {"gold": match.gold, "predicted": match.predicted}
    return [(side, entity) for side, entity in sides.items() if entity is not None]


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
