"""A JSON value, or a row of nested columns, as texts to redact and back again."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from identifinder.formats.records.json_fields import TEXT_NAMES
from identifinder.redaction.fields import TOKEN_LISTS, Fields, Path
from identifinder.redaction.finding.finder import COPIES_ONLY
from identifinder.redaction.records import Moves, Redacted, laid_out, spread

Slot = tuple[Any, Any]  # a container, and a key or index in it

_OFFSETS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("start_position", "end_position"),
    ("startOffset", "endOffset"),
    ("start_char", "end_char"),
    ("begin", "end"),
)
_SPAN_LISTS = frozenset(["entities", "label", "labels", "spans", "tokens", "sentences"])
# In a list, a smaller number is more likely a tag or a count.
_LEAST_LISTED_NUMBER = 1000


class Nested:
    """The strings and whole numbers in a value, which is changed in place.

    Annotations follow the text: a span's offsets move with it, and its copy of the words is cut
    anew. A list is read as one text, so that a name is found even if it is there as tokens.

    Args:
        needs_text: Search all of the value if it has no field with a usual name for text.

    Attributes:
        texts, ways: As in a ``Record``.
        has_choice: Whether the value has a field that is to be searched, even an empty one.
    """

    def __init__(self, value: Any, fields: Fields, needs_text: bool = True) -> None:
        self._root, self._fields = [value], fields
        self.texts: list[str] = []
        self.ways: list[int] = []
        self.has_choice = False
        self._slots: list[list[Slot]] = []
        self._spans: list[tuple[Any, Any, Any]] = []
        self._keys: list[tuple[dict[Any, Any], int]] = []
        self._leaves: dict[tuple[Path, bool], list[Slot]] = defaultdict(list)
        self._walk(self._root, 0, (), in_span=False)
        everything = needs_text and not (self.has_choice or fields.chosen)
        for (path, in_span), slots in self._leaves.items():
            way = COPIES_ONLY if in_span else fields.way(path, everything)
            if way == COPIES_ONLY and not in_span:
                fields.pass_over(".".join(path))
            together = way == COPIES_ONLY or not TOKEN_LISTS.isdisjoint(path)
            for group in [slots] if together else ([slot] for slot in slots):
                self._add(" ".join(_strings(group)), way, group)

    def restored(self, redacted: Redacted, first: int = 0) -> Any:
        """``first`` is the place of this value's texts among those of its record."""
        texts = redacted.texts[first : first + len(self.texts)]
        if texts == self.texts:
            return self._root[0]
        moved = list(self._moved_spans(redacted, first)) if self._spans else []
        for number, slots in enumerate(self._slots):
            if slots and texts[number] != self.texts[number]:
                old, new = _strings(slots), texts[number : number + 1]
                if len(slots) > 1:
                    new = spread(*laid_out(old), redacted.edits(first + number))
                for (container, key), before, after in zip(slots, old, new, strict=True):
                    container[key] = container[key] if before == after else after
        for container, key, value in moved:
            container[key] = value
        for mapping, start in self._keys:
            if (keys := texts[start : start + len(mapping)]) != list(map(str, mapping)):
                _rename(mapping, keys)
        return self._root[0]

    def _add(self, text: str, way: int, slots: list[Slot]) -> None:
        self.texts.append(text)
        self.ways.append(way)
        self._slots.append(slots)

    def _walk(self, container: Any, key: Any, path: Path, in_span: bool) -> None:
        value = container[key]
        if not in_span and (isinstance(value, str) or (path and value is None)):
            self.has_choice |= self._fields.is_searched(path)
        if isinstance(value, dict):
            self._walk_mapping(value, path, in_span)
        elif isinstance(value, list | tuple):
            value = container[key] = list(value)
            is_span = 2 <= len(value) <= 4 and type(value[0]) is type(value[1]) is int
            is_span = is_span and isinstance(key, int) and not _SPAN_LISTS.isdisjoint(path[-1:])
            if is_span:
                self._spans.append((value, 0, 1))
            for index in range(2 * is_span, len(value)):
                self._walk(value, index, path, in_span or is_span)
        elif isinstance(value, str) or (
            type(value) is int
            and not in_span
            and (isinstance(key, str) or value >= _LEAST_LISTED_NUMBER)
        ):
            self._leaves[path, in_span].append((container, key))

    def _walk_mapping(self, mapping: dict[Any, Any], path: Path, in_span: bool) -> None:
        offsets = next((pair for pair in _OFFSETS if path and _is_span(mapping, *pair)), ())
        if offsets:
            self._spans.append((mapping, *offsets))
        elif path:
            # Below the top, keys can be data, as in {"counts": {"Maria Sandoval": 2}}.
            self._keys.append((mapping, len(self.texts)))
            for name in mapping:
                self._add(str(name), COPIES_ONLY, [])
        for name in mapping:
            if name not in offsets:
                self._walk(mapping, name, (*path, str(name)), in_span or bool(offsets))

    def _moved_spans(self, redacted: Redacted, first: int) -> Iterator[tuple[Any, Any, Any]]:
        """Spans are taken to point into the longest text that was searched."""
        searched = [
            (len(text), number)
            for number, text in enumerate(self.texts)
            if self.ways[number] != COPIES_ONLY and len(self._slots[number]) == 1
        ]
        if not searched:
            return
        _, number = max(searched)
        old, new = self.texts[number], redacted.texts[first + number]
        moves = Moves(redacted.edits(first + number))
        for span, opening, closing in self._spans:
            if 0 <= span[opening] <= span[closing] <= len(old):
                covered = old[span[opening] : span[closing]]
                start, end = moves.span(span[opening], span[closing])
                yield from ((span, opening, start), (span, closing, end))
                for key in span if isinstance(span, dict) else range(len(span)):
                    # A date in its normal form, under "value", is still that date.
                    is_value = key == "value" and new[start:end] != covered
                    if is_value or (covered and span[key] == covered):
                        yield span, key, new[start:end]


def _strings(slots: list[Slot]) -> list[str]:
    return [str(container[key]) for container, key in slots]


def _rename(mapping: dict[Any, Any], keys: list[str]) -> None:
    values = list(mapping.values())
    mapping.clear()
    for key, value in zip(keys, values, strict=True):
        while key in mapping:
            key += "_"
        mapping[key] = value


def _is_span(mapping: dict[Any, Any], opening: str, closing: str) -> bool:
    """A transcript's segments have a start and an end too, but those do not measure their text."""
    if not type(mapping.get(opening)) is type(mapping.get(closing)) is int:
        return False
    if isinstance(text := mapping.get("text"), str):
        return bool(len(text) == mapping[closing] - mapping[opening])
    return not any(name in mapping for name in TEXT_NAMES)
