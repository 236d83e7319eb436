"""Spans inside a JSON record, which must follow its text as stand-ins change the length."""

from itertools import accumulate
from typing import Any, NamedTuple

from identifinder.formats.records.json_fields import TEXT_NAMES, span_keys
from identifinder.redaction.records import Moves


class Annotation(NamedTuple):
    holder: Any  # an object or a list
    opening: Any  # its key or index for the start
    closing: Any
    quote: str | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.holder[self.opening], self.holder[self.closing]


def annotation_in(value: dict[Any, Any] | list[Any], is_expected: bool = True) -> Annotation | None:
    """A transcript's segments have a start and an end too, but those do not measure their text.

    Two numbers with neither a label nor a quote are a span only where one ``is_expected``.
    """
    if isinstance(value, list):
        is_span = 2 <= len(value) <= 4 and type(value[0]) is type(value[1]) is int
        return Annotation(value, 0, 1) if is_span and is_expected else None
    opening, closing, label, quote = span_keys(tuple(value))
    if not type(value.get(opening)) is type(value.get(closing)) is int:
        return None
    if isinstance(value.get(quote), str):
        is_span = len(value[quote]) == value[closing] - value[opening]
        return Annotation(value, opening, closing, value[quote]) if is_span else None
    is_span = (is_expected or label) and not any(name in value for name in TEXT_NAMES)
    return Annotation(value, opening, closing) if is_span else None


def changes(annotation: Annotation, old: str, new: str, moves: Moves) -> dict[Any, Any]:
    """Its new offsets, and its copies of the words cut anew."""
    holder, (start, end) = annotation.holder, annotation.span
    covered = old[start:end]
    if not 0 <= start <= end <= len(old) or annotation.quote not in (None, covered):
        return {}
    start, end = moves.span(start, end)
    changed: dict[Any, Any] = {annotation.opening: start, annotation.closing: end}
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        # A date in its normal form, under "value", is still that date.
        is_value = key == "value" and new[start:end] != covered
        if is_value or (covered and holder[key] == covered):
            changed[key] = new[start:end]
    return changed


def join_tokens(record: dict[Any, Any]) -> None:
    """The tokens of a hidden name all cover its stand-in now, so the first stands for them all."""
    tokens = record.get("tokens")
    if not isinstance(tokens, list) or not all(isinstance(each, dict | list) for each in tokens):
        return
    found = [each for token in tokens if (each := annotation_in(token))]
    kept: list[Annotation] = []
    stays = []
    for token in found if len(found) == len(tokens) else ():
        stays.append(not kept or token.span[0] >= kept[-1].span[1])
        if stays[-1]:
            kept.append(token)
            continue
        last, (start, end) = kept[-1], token.span
        if isinstance(last.holder, dict) and isinstance(last.holder.get("text"), str):
            last.holder["text"] += token.holder["text"][last.span[1] - start :]
            last.holder.update({"ws": token.holder["ws"]} if "ws" in token.holder else {})
        last.holder[last.closing] = end
    if all(stays):
        return
    for key in ("tokens", "pos"):
        if isinstance(record.get(key), list) and len(record[key]) == len(stays):
            record[key] = [item for item, stay in zip(record[key], stays, strict=True) if stay]
    # Prodigy numbers its tokens, and its spans refer to them.
    numbers = dict(enumerate(count - 1 for count in accumulate(stays)))
    spans = record["spans"] if isinstance(record.get("spans"), list) else []
    for holders, keys in ((record["tokens"], ["id"]), (spans, ["token_start", "token_end"])):
        for holder in (each for each in holders if isinstance(each, dict)):
            holder |= {
                key: numbers.get(holder[key], 0) for key in keys if type(holder.get(key)) is int
            }
