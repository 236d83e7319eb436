"""A JSON value, or a row of nested columns, as texts to redact and back again."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from identifinder.redaction.annotations import Annotation, annotation_in, changes, join_tokens
from identifinder.redaction.fields import TOKEN_LISTS, Fields, Path
from identifinder.redaction.finding.finder import COPIES_ONLY
from identifinder.redaction.records import Moves, Redacted, laid_out, spread

Slot = tuple[Any, Any]  # a container, and a key or index in it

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
        self._annotations: list[tuple[Annotation, list[Any]]] = []
        self._bases: list[int] = []  # the texts that a span could point into
        self._around: list[dict[Any, Any]] = []
        self._keys: list[tuple[dict[Any, Any], int]] = []
        self._tuples: list[Slot] = []  # lists for now, so that they can change
        self._leaves: dict[tuple[Path, bool], list[Slot]] = defaultdict(list)
        self._walk(self._root, 0, (), in_span=False)
        everything = needs_text and not (self.has_choice or fields.chosen)
        for (path, in_span), slots in self._leaves.items():
            # What seems a span's quote may be a segment of a transcript, so it is searched too.
            is_text = fields.is_searched(path) or (everything and not in_span)
            way = fields.way(path, is_text) if is_text or not in_span else COPIES_ONLY
            if way == COPIES_ONLY and not in_span:
                fields.pass_over(".".join(path))
            together = way == COPIES_ONLY or not TOKEN_LISTS.isdisjoint(path)
            for group in [slots] if together else ([slot] for slot in slots):
                if is_text and not in_span and len(group) == 1:
                    self._bases.append(len(self.texts))
                self._add(laid_out(_strings(group))[0], way, group)

    @property
    def value(self) -> Any:
        return self._root[0]

    def restored(self, redacted: Redacted, first: int = 0) -> Any:
        """``first`` is the place of this value's texts among those of its record."""
        texts = redacted.texts[first : first + len(self.texts)]
        keys = [(mapping, texts[start : start + len(mapping)]) for mapping, start in self._keys]
        if texts != self.texts:
            self._put_back(texts, redacted, first)
        for container, key in reversed(self._tuples):
            container[key] = tuple(container[key])
        for mapping, names in keys:
            if names != list(map(str, mapping)):
                _rename(mapping, names)
        return self.value

    def _put_back(self, texts: list[str], redacted: Redacted, first: int) -> None:
        moved = list(self._moved(redacted, first)) if self._annotations else []
        for number, slots in enumerate(self._slots):
            if slots and texts[number] != self.texts[number]:
                old, new = _strings(slots), texts[number : number + 1]
                if len(slots) > 1:
                    new = spread(old, redacted.edits(first + number))
                for (container, key), before, after in zip(slots, old, new, strict=True):
                    container[key] = container[key] if before == after else after
        for holder, changed in moved:
            for key, value in changed.items():
                holder[key] = value
        if moved and isinstance(self.value, dict):
            join_tokens(self.value)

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
            self._tuples += [(container, key)] * isinstance(value, tuple)
            value = container[key] = list(value)
            is_span = isinstance(key, int) and self._note(value, path)
            for index in range(2 * is_span, len(value)):
                self._walk(value, index, path, in_span or is_span)
        elif (
            isinstance(value, str)
            or (
                type(value) is int
                and not in_span
                and (isinstance(key, str) or value >= _LEAST_LISTED_NUMBER)
            )
            or (type(value) is float and self._fields.is_whole(path))
        ):
            self._leaves[path, in_span].append((container, key))

    def _walk_mapping(self, mapping: dict[Any, Any], path: Path, in_span: bool) -> None:
        is_span = bool(path) and self._note(mapping, path)
        if path and not is_span:
            # Below the top, keys can be data, as in {"counts": {"Maria Sandoval": 2}}.
            self._keys.append((mapping, len(self.texts)))
            for name in mapping:
                self._add(str(name), COPIES_ONLY, [])
        self._around.append(mapping)
        for name in mapping:
            self._walk(mapping, name, (*path, str(name)), in_span or is_span)
        self._around.pop()

    def _note(self, value: Any, path: Path) -> bool:
        if annotation := annotation_in(value, not _SPAN_LISTS.isdisjoint(path[-1:])):
            self._annotations.append((annotation, self._around[::-1]))
        return annotation is not None

    def _moved(self, redacted: Redacted, first: int) -> Iterator[tuple[Any, dict[Any, Any]]]:
        """A span points into the longest searched text of the nearest object that has one."""
        owned: dict[int | None, int] = {}
        for number in sorted(self._bases, key=lambda each: len(self.texts[each])):
            owned[id(self._slots[number][0][0])] = owned[None] = number
        moves = cache(lambda number: Moves(redacted.edits(first + number)))
        for annotation, around in self._annotations if owned else ():
            number = next(owned[each] for each in (*map(id, around), None) if each in owned)
            old, new = self.texts[number], redacted.texts[first + number]
            yield annotation.holder, changes(annotation, old, new, moves(number))


def _strings(slots: list[Slot]) -> list[str]:
    return [str(container[key]) for container, key in slots]


def _rename(mapping: dict[Any, Any], keys: list[str]) -> None:
    values = list(mapping.values())
    mapping.clear()
    for key, value in zip(keys, values, strict=True):
        while key in mapping:
            key += "_"
        mapping[key] = value
