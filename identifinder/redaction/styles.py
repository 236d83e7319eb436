"""What takes the place of a hidden text."""

import hashlib
import re
import secrets
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import get_args

from identifinder.document import Entity
from identifinder.errors import InputError, warn
from identifinder.mentions.linking import fullest_names
from identifinder.mentions.spelling import kind_of, words_of
from identifinder.redaction.finding.finder import Secrets
from identifinder.redaction.options import Style
from identifinder.redaction.surrogates import Draws, plain, plain_parts, surrogate
from identifinder.support.arrays import Array, Indices

_SHORTEST_SAFE_KEY = 16
_KEYED_NUMBERS = 10**10
_NOT_SPACE = re.compile(r"\S")


def checked_key(style: Style, key: bytes | str | None) -> bytes | None:
    """The key as 32 bytes. Surrogates need one, so with none they get one that nobody knows."""
    if style not in get_args(Style):
        raise InputError(f"style must be one of {', '.join(get_args(Style))}, not {style!r}")
    if key is None:
        return secrets.token_bytes(32) if style == "surrogate" else None
    key = (key.encode() if isinstance(key, str) else key).strip()
    advice = 'make one with: python -c "import secrets; print(secrets.token_hex())"'
    if not key:
        raise InputError(f"the key is empty: {advice}")
    if style in ("label", "mask"):
        warn(f"the style {style} uses no key: only numbered and surrogate do")
    elif len(key) < _SHORTEST_SAFE_KEY:
        warn(f"a key of under {_SHORTEST_SAFE_KEY} bytes can be guessed: {advice}")
    return hashlib.sha256(key).digest()


class StandIns:
    def __init__(
        self, style: Style, key: bytes | None, labels: Sequence[str], kinds: Indices
    ) -> None:
        self._style, self._key, self._labels = style, key, labels
        self._bracketed = [f"[{label}]" for label in labels]
        self._kinds = dict(zip(labels, kinds.tolist(), strict=True))

    def of(self, found: Secrets, records: Array) -> list[str]:
        """One for each span. ``records`` bounds the spans of each record."""
        text = found.text
        if self._style == "label":
            return list(map(self._bracketed.__getitem__, found.spans[:, 2].tolist()))
        if self._style == "mask":
            return [masked(text[start:end]) for start, end, _ in found.spans.tolist()]
        entities = [
            Entity(start, end, self._labels[label], text[start:end])
            for start, end, label in found.spans.tolist()
        ]
        style = self._numbered if self._style == "numbered" else self._surrogates
        return [
            stand_in
            for first, stop in pairwise(records.tolist())
            if first < stop
            for stand_in in style(text, entities[first:stop])
        ]

    def _numbered(self, text: str, entities: list[Entity]) -> Iterator[str]:
        numbers: dict[str, dict[str, int]] = {}
        for entity, name in zip(entities, _referents(text, entities), strict=True):
            known = numbers.setdefault(entity.label, {})
            if name not in known:
                known[name] = len(known) + 1
                if self._key:
                    known[name] = Draws(self._key, entity.label, name).below(_KEYED_NUMBERS)
            yield f"[{entity.label}_{known[name]}]"

    def _surrogates(self, text: str, entities: list[Entity]) -> Iterator[str]:
        assert self._key
        distinct = {(entity.text, self._kinds[entity.label]) for entity in entities}
        usual = {pair: _usual_surrogate(self._key, *pair) for pair in distinct}
        hidden = set().union(*(replaced for _, replaced, _ in usual.values()))
        made = {
            pair: stand_in if hidden.isdisjoint(parts) else surrogate(self._key, *pair, hidden)
            for pair, (stand_in, _, parts) in usual.items()
        }
        return (made[entity.text, self._kinds[entity.label]] for entity in entities)


@lru_cache(1 << 15)
def _usual_surrogate(key: bytes, text: str, kind: int) -> tuple[str, set[str], set[str]]:
    """The one that a text gets unless it is hidden too, and the plain parts of both."""
    stand_in = surrogate(key, text, kind, set())
    return stand_in, plain_parts(text), plain_parts(stand_in)


def masked(text: str) -> str:
    if text.isprintable():  # Its only white space is the plain one, and this is quicker.
        return " ".join(["*" * len(word) for word in text.split(" ")])
    return _NOT_SPACE.sub("*", text)


def _referents(text: str, entities: list[Entity]) -> list[str]:
    """For each entity, a string that is the same for all that name the same thing."""
    names = [entity for entity in entities if kind_of(entity.label) != "other"]
    if len({entity.text for entity in names}) > 1:
        fullest = dict(zip(names, fullest_names(text, names), strict=True))
    else:
        fullest = {entity: entity.text for entity in names}
    return [
        " ".join(words_of(fullest[entity], kind_of(entity.label)))
        if entity in fullest
        else plain(entity.text)
        for entity in entities
    ]
