"""All the ways of finding a secret, run over a batch of records."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from identifinder.errors import InputError
from identifinder.kernels.packing import pack
from identifinder.mentions.spelling import kind_of
from identifinder.redaction.finding import classes
from identifinder.redaction.finding.addresses.claiming import claim_addresses
from identifinder.redaction.finding.classes import CLASSES, HARMLESS
from identifinder.redaction.finding.context import claim_by_context
from identifinder.redaction.finding.names import claim_entities
from identifinder.redaction.finding.patterns import find_patterns
from identifinder.redaction.finding.repeats import claim_repeats
from identifinder.redaction.finding.words import (
    NEW_TEXT,
    PADDING,
    Words,
    claim_spans,
    joined,
    no_claims,
    repaired,
    roles_for,
    span_table,
    words_in,
)
from identifinder.support.arrays import Array, Indices
from identifinder.support.labels import usual_name
from identifinder.tagger.tagger import Tagger
from identifinder.text.repair import in_copy, in_text

# How a text is treated, unless a class's number says that all of it is of that class.
SEARCHED, COPIES_ONLY = -1, -2

_KINDS = {"person": classes.PERSON, "organisation": classes.ORGANIZATION}
_PLACES = ("LOCATION", "CITY", "TOWN")
_OLD_AGE = re.compile(r"(?:9|1\d)\d(?!\d)")


class Secrets(NamedTuple):
    """The spans to hide in a batch, in order and without overlaps."""

    text: str  # the batch's texts, with one character between them
    offsets: Indices  # [text + 1] where each starts
    spans: Indices  # [span, (start, end, label)]


class Finder:
    def __init__(
        self, tagger: Tagger, hide: Iterable[str] | None, keep: Iterable[str], **tagging: Any
    ) -> None:
        self.labels = tuple(dict.fromkeys([*CLASSES, *tagger._labels]))
        self.kinds = np.array([_kind(label) for label in self.labels], np.int32)
        self._ruled, self._tagging = tagger, tagging
        # The user's rules are applied here, so that they also bind what the patterns find.
        self._tagger = tagger._described(
            always_tag={}, never_tag=[], patterns=[], only_labels=[]
        ).exact()
        self._numbers = np.array([self.labels.index(label) for label in tagger._labels], np.int32)
        described = tagger._description
        hide = described.only_labels or None if hide is None else hide
        chosen = set(self.labels) - set(HARMLESS) if hide is None else self._named(hide)
        chosen = chosen.union(described.always_tag, dict(described.patterns)) - self._named(keep)
        self._chosen = np.array([label in chosen for label in self.labels])
        background = getattr(tagger._contents.model, "background", None)
        self._roles = roles_for(background and background.lexicon)

    def find(self, texts: Sequence[str], ways: Array, records: Indices) -> Secrets:
        """``ways`` says how to treat each text, and ``records`` bounds the texts of each record."""
        text, offsets = joined(texts)
        places = np.flatnonzero(ways != COPIES_ONLY)
        searched = (
            texts if len(places) == len(texts) else [texts[place] for place in places.tolist()]
        )
        given = [
            self._entities(searched, offsets[places]),
            *self._users_spans(searched, offsets[places]),
            _whole_texts(texts, ways, offsets),
        ]
        meant, edits = repaired(text, offsets)
        for spans in given:
            spans[:, :2] = in_copy(edits, spans[:, :2])
        entities, wanted, unwanted, whole = given
        words = words_in(meant, self._roles)
        bounds = np.searchsorted(words.ends, in_copy(edits, offsets), "right").astype(np.int32)
        bounds = np.minimum(bounds, len(words.ends) - PADDING)

        found = self._search(meant, _without_roles(words, bounds, ways == COPIES_ONLY), entities)
        found = np.concatenate([wanted, _outside(np.concatenate([whole, found]), unwanted)])
        found = found[self._chosen[found[:, 2]]]
        repeats = _outside(self._repeats(words, found, bounds[records]), unwanted)
        users = self._chosen[wanted[:, 2]].sum()
        spans = _united(np.concatenate([found[:users], repeats, found[users:]]), users)
        spans[:, :2] = in_text(edits, spans[:, :2])
        return Secrets(text, offsets, spans)

    def doubts(self, texts: Sequence[str], more_recall: float) -> list[list[Any]]:
        """The entities that the model finds when it leans further still."""
        recall = min(self._tagging["recall"] + more_recall, 20)
        hidden = {label for label, chosen in zip(self.labels, self._chosen, strict=True) if chosen}
        return [
            [entity for entity in document.entities if entity.label in hidden]
            for document in self._ruled.tag_many(texts, recall=recall)
        ]

    def _entities(self, texts: Sequence[str], starts: Indices) -> Indices:
        found = self._tagger.spans(texts, **self._tagging)
        shifts = starts[found.document]
        columns = found.start + shifts, found.end + shifts, self._numbers[found.label]
        return np.stack(columns, axis=1).astype(np.int32)

    def _search(self, text: str, words: Words, entities: Indices) -> Indices:
        """Each step sees what the earlier ones have claimed."""
        patterns = _rows(find_patterns(text, words))
        claims = no_claims(words, len(patterns) + len(entities))
        packed = pack(words), pack(claims)
        claim_spans(span_table(words, patterns, self.kinds), claims)
        # A name that stays may still be part of an address. A sum of money is only in the way.
        needed = (self._chosen | (self.kinds != classes.OTHER))[entities[:, 2]]
        claim_entities(*packed, span_table(words, entities[needed], self.kinds))
        claim_by_context(*packed)
        claim_addresses(*packed)
        return claims.rows[: claims.used[0]]

    def _repeats(
        self, words: Words, found: Indices, records: Indices, only: Array | None = None
    ) -> Indices:
        claims = no_claims(words, len(found))
        spans = span_table(words, found[np.argsort(found[:, 0], kind="stable")], self.kinds)
        claim_spans(spans, claims)
        widened = claim_repeats(words, spans, records, claims, only)
        repeats: Indices = claims.rows[len(found) : claims.used[0]]
        repeats = repeats.compress(self._chosen[repeats[:, 2]], axis=0)
        if widened.any():  # What the names took along may have copies of its own.
            more = self._repeats(words, np.concatenate([found, repeats]), records, widened)
            repeats = np.concatenate([repeats, more])
        return repeats

    def _users_spans(self, texts: Sequence[str], starts: Indices) -> list[Indices]:
        """What the user's lists and patterns want hidden, and want left."""
        rules = self._ruled._rules
        found = rules.find(texts, self._ruled._scan(texts)) if rules and texts else ([], [])
        spans = []
        for rows in found:
            places, start, end, label = np.array(rows, np.int32).reshape(-1, 4).T
            shifts = starts[places]
            spans.append(np.stack([start + shifts, end + shifts, self._numbers[label]], axis=1))
        return spans

    def _named(self, patterns: Iterable[str]) -> set[str]:
        if isinstance(patterns, str):
            raise InputError("classes must be given as a list of names, not one string")
        named = set()
        for pattern in patterns:
            fitting = {each for each in self.labels if fnmatchcase(each.upper(), pattern.upper())}
            if not fitting:
                raise InputError(f"no class is called {pattern!r}: use {', '.join(self.labels)}")
            named |= fitting
        return named


def _kind(label: str) -> int:
    if label in CLASSES:
        return CLASSES.index(label)
    if usual_name(label) in _PLACES:
        return classes.LOCATION
    return _KINDS.get(kind_of(label), classes.OTHER)


def _rows(spans: Sequence[tuple[int, int, int]]) -> Indices:
    return np.fromiter(chain.from_iterable(spans), np.int32, 3 * len(spans)).reshape(-1, 3)


def _whole_texts(texts: Sequence[str], ways: Array, offsets: Indices) -> Indices:
    spans = []
    for place in np.flatnonzero(ways >= 0).tolist():
        content = texts[place].strip()
        if content and (ways[place] != classes.AGE or _OLD_AGE.match(content)):
            start = offsets[place] + texts[place].index(content)
            spans.append((start, start + len(content), ways[place]))
    return _rows(spans)


def _without_roles(words: Words, bounds: Indices, passed_over: Array) -> Words:
    """So that no rule reacts to the words of the texts that are passed over."""
    if not passed_over.any():
        return words
    blank = bounds[0] + np.flatnonzero(np.repeat(passed_over, np.diff(bounds)))
    roles, gaps = words.roles.copy(), words.gaps.copy()
    roles[blank], gaps[blank] = 0, NEW_TEXT
    return words._replace(roles=roles, gaps=gaps)


def _outside(spans: Indices, unwanted: Indices) -> Indices:
    if not len(unwanted):
        return spans
    before = np.searchsorted(unwanted[:, 0], spans[:, 0], "right") - 1
    return spans.compress((before < 0) | (spans[:, 1] > unwanted[before, 1]), axis=0)


def _united(spans: Indices, first_choice: int) -> Indices:
    """Spans that touch become one. Its label is that of one of the first ``first_choice``
    spans if it can be, and otherwise of the longest, and then of the first listed.
    """
    if not len(spans):
        return spans
    order = np.argsort(spans[:, 0], kind="stable")
    starts, ends, _ = spans[order].T
    reach = np.maximum.accumulate(ends)
    firsts = np.flatnonzero(np.append(True, starts[1:] > reach[:-1]))
    weights = (ends - starts + (order < first_choice) * 2**30) << 32 | len(spans) - order
    chosen = len(spans) - (np.maximum.reduceat(weights, firsts) & 0xFFFFFFFF)
    return np.stack([starts[firsts], np.maximum.reduceat(ends, firsts), spans[chosen, 2]], axis=1)
