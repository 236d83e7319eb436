"""The one policy for awkward spans, whatever format they come from."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain, pairwise

from identifinder.document import Entity, Span
from identifinder.formats.io import limits
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark, cuts_word

UNANNOTATED = "document that nobody annotated, kept as unlabelled text"
PERHAPS_UNANNOTATED = (
    "document without spans, kept as unlabelled; --keep-empty means it has no names"
)
PARTLY_ANNOTATED = "document that is only partly annotated; the rest counts as unknown"
# The fields in which an answer key's leeway reaches scoring, through any format that has fields.
OPTIONAL_SPANS = "optional_spans"  # [start, end]
ALTERNATIVE_SPANS = "alternative_spans"  # [start, end, another start, another end]

_UNFIT_FOR_LABEL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def settle(
    source: Source, text: str, marks: Sequence[Mark], tokens: Sequence[Span] | None = None
) -> list[Entity]:
    """Turn marks in code points into sorted entities without overlaps, and report each change.

    Whitespace at the edges is trimmed. Of two spans that overlap the longer stays, then the
    earlier, then the first listed. A span that ends inside a token stays as it was marked.
    """
    if wanted := source.settings.only_labels:
        marks = [mark for mark in marks if _is_wanted(source, mark, wanted)]
    kept = [mark for mark in marks if _tidy(source, text, mark)]
    if any(left.end > right.start for left, right in pairwise(kept)):
        kept = _without_overlaps(source, text, kept)
    edges = set(chain.from_iterable(tokens)) if tokens and kept else None
    for mark in kept:
        if (
            cuts_word(text, mark.start) or cuts_word(text, mark.end)
            if edges is None
            else mark.start not in edges or mark.end not in edges
        ):
            kind = "span that begins or ends inside a token, kept as marked"
            source.note(kind, _shown(text, mark), mark.line)
    source.entity_lines = [mark.line or source.line for mark in kept]
    return [
        Entity(m.start, m.end, m.label, text[m.start : m.end], m.confidence, m.value) for m in kept
    ]


def settle_fragments(
    source: Source, text: str, annotations: Iterable[Sequence[Mark]]
) -> tuple[list[Entity], Sequence[Span]]:
    """The entities, and the unknown stretches, where an annotation may be in several parts."""
    marks, unknown = [], []
    for annotation in annotations:
        parts = sorted(annotation, key=lambda part: part.start)
        if any(text[left.end : right.start].strip() for left, right in pairwise(parts)):
            detail = quoted(" … ".join(text[part.start : part.end] for part in parts))
            kind = "discontinuous span dropped; its text counts as unknown"
            source.note(kind, detail, parts[0].line)
            unknown += [(part.start, part.end) for part in parts]
        else:
            parts[0].end = max(part.end for part in parts)
            marks.append(parts[0])
    entities = settle(source, text, marks)
    return entities, uncovered(text, unknown, entities) or ()


def are_sound(text: str, entities: Sequence[Entity]) -> bool:
    """Whether ``settle`` would have nothing to change or to report."""
    end = 0
    for entity in entities:
        name = text[entity.start : entity.end]
        if (
            not end <= entity.start < entity.end <= len(text)
            or not name == entity.text == name.strip()
            or entity.label != entity.label.strip()
            or label_fault(entity.label)
            or not 0 <= (entity.confidence or 0) <= 1
            or cuts_word(text, entity.start)
            or cuts_word(text, entity.end)
        ):
            return False
        end = entity.end
    return True


def uncovered(text: str, spans: Sequence[Span], entities: Sequence[Entity]) -> list[Span]:
    """The parts of ``spans`` outside every entity: in order, merged, and not mere whitespace."""
    inside = bytearray(len(text))
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    for entity in entities:
        inside[entity.start : entity.end] = bytes(entity.end - entity.start)
    runs = (run.span() for run in re.finditer(b"\1+", inside))
    return [(start, end) for start, end in runs if not text[start:end].isspace()]


@lru_cache(maxsize=1024)
def label_fault(label: str) -> str | None:
    """Why ``label`` cannot be one, if it cannot."""
    if not label.strip():
        return "a span has an empty label"
    if len(label) > limits.LABEL_LENGTH:
        return f"the label {quoted(label)} is over the limit of {limits.LABEL_LENGTH:,} characters"
    if _UNFIT_FOR_LABEL.search(label):
        return f"the label {quoted(label)} holds a line break or a control character"
    return None


def _is_wanted(source: Source, mark: Mark, patterns: Sequence[str]) -> bool:
    if any(fnmatchcase(mark.label.strip(), pattern) for pattern in patterns):
        return True
    source.note("span left out by --only-labels", quoted(mark.label), mark.line)
    return False


def _tidy(source: Source, text: str, mark: Mark) -> bool:
    """Trim the mark in place, and say whether anything is left of it."""
    mark.label = mark.label.strip()
    if fault := label_fault(mark.label):
        raise source.error(fault, mark.line)
    covered = text[mark.start : mark.end]
    name = covered.strip()
    if not name:
        source.note("empty span dropped", f"{mark.label} at {mark.start}", mark.line)
    elif name != covered:
        source.note("span with whitespace at an edge, trimmed", _shown(text, mark), mark.line)
        mark.start += len(covered) - len(covered.lstrip())
        mark.end = mark.start + len(name)
    return bool(name)


def _without_overlaps(source: Source, text: str, marks: list[Mark]) -> list[Mark]:
    taken = bytearray(max(mark.end for mark in marks))
    kept: dict[Span, Mark] = {}
    for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
        twin = kept.get((mark.start, mark.end))
        if twin and twin.label == mark.label:
            source.note("repeated span dropped", _shown(text, mark), mark.line)
        elif twin:
            detail = f"{_shown(text, mark)}, besides {twin.label}"
            source.note("second label on one span dropped", detail, mark.line)
        elif taken.find(1, mark.start, mark.end) >= 0:
            kind = "nested or overlapping span dropped for a longer one"
            source.note(kind, _shown(text, mark), mark.line)
        else:
            taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            kept[mark.start, mark.end] = mark
    return [kept[span] for span in sorted(kept)]


def _shown(text: str, mark: Mark) -> str:
    return f"{quoted(text[mark.start : min(mark.end, mark.start + 100)])} as {mark.label}"
