"""What a user adds to a model's names or takes from them: lists, and regular expressions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from identifinder.document import Document, Span
from identifinder.errors import InputError, warn
from identifinder.formats.io.findings import quoted
from identifinder.formats.spans.policy import label_fault
from identifinder.tagger.always_tag import NameList, Row
from identifinder.tagger.model_file import Description
from identifinder.tagger.spans import Spans
from identifinder.text.scanner import Tokens

# A pattern's time on one text. A sound one needs a few hundredths of this.
_SECONDS, _SECONDS_A_CHARACTER = 1.0, 1e-5
_BETWEEN_NAMES = " \t\r\n\xa0,-/"


def check_labels(labels: Iterable[str]) -> None:
    for label in labels:
        if label == "O":
            raise InputError("the label O means 'not a name': to leave names out, use --never-tag")
        if fault := label_fault(label):
            raise InputError(fault)


def matching_labels(patterns: Iterable[str], labels: Sequence[str]) -> list[str]:
    """The labels that some pattern matches. A slip of the pen must not pass for "none found"."""
    if isinstance(patterns, str):
        raise TypeError("expected several labels: put this one in a list")
    matches = {each: [label for label in labels if fnmatchcase(label, each)] for each in patterns}
    idle = ", ".join(pattern for pattern, matched in matches.items() if not matched)
    slip = f"no label matches {idle or 'an empty list'}; the model has {', '.join(labels)}"
    if not any(matches.values()):
        raise InputError(slip)
    if idle:
        warn(slip)
    return [label for label in labels if any(label in matched for matched in matches.values())]


class UserRules:
    def __init__(self, description: Description, labels: Sequence[str]) -> None:
        listed = [
            (name, labels.index(label))
            for label, names in description.always_tag.items()
            for name in names
        ]
        unwanted = [(name.lower(), 0) for name in description.never_tag]
        self._always = NameList(listed, description.case, description.scanner) if listed else None
        self._never = (
            NameList(unwanted, description.case, description.scanner) if unwanted else None
        )
        self._patterns = [
            (_compiled(pattern), labels.index(label)) for label, pattern in description.patterns
        ]

    def __bool__(self) -> bool:
        return bool(self._always or self._never or self._patterns)

    def find(self, items: Sequence[str | Document], tokens: Tokens) -> tuple[list[Row], list[Row]]:
        """The spans that must be tagged, which may overlap, and those that must not."""
        unwanted = self._never.find(tokens) if self._never else []
        matched = [
            (document, *span, label)
            for pattern, label in self._patterns
            for document, item in enumerate(items)
            for span in _matches(pattern, item)
        ]
        wanted = self._always.find(tokens) if self._always else []
        return wanted + [row for row in matched if not _lies_within(row, unwanted)], unwanted

    def apply(self, items: Sequence[str | Document], tokens: Tokens, spans: Spans) -> Spans:
        """No rule uncovers a word that the model found, unless it is there to do so."""
        wanted, unwanted = self.find(items, tokens)
        if not (wanted or unwanted):
            return spans
        sure = np.ones(len(spans)) if spans.confidence is None else spans.confidence
        columns = (spans.document, spans.start, spans.end, spans.label, sure)
        found = zip(*(column.tolist() for column in columns), strict=True)
        wanted = _united(wanted)
        rest: list[tuple[Any, ...]] = []
        absorbed: list[Row] = []
        for row in found:
            if unwanted and _lies_within(row, unwanted):
                continue
            for part in _outside(row, wanted, items[row[0]]):
                (absorbed if len(part) == 4 else rest).append(part)
        rows = sorted([*rest, *((*row, 1.0) for row in _united(wanted + absorbed))])
        table = np.array(rows, np.float64).reshape(-1, 5).T
        document, start, end, label = table[:4].astype(np.int64)
        confidence = None if spans.confidence is None else table[4]
        return Spans(document, start, end, label.astype(np.int32), confidence, spans.labels)


def _outside(row: Any, wanted: list[Row], item: str | Document) -> Iterator[Any]:
    """What the wanted spans leave of a model's name. A part that continues one with the same
    label comes without its confidence, and overlaps that span so as to be joined to it.
    """
    document, start, end, label, confidence = row
    first = bisect_right(wanted, (document, start), key=lambda each: (each[0], each[2]))
    cuts = wanted[first : bisect_left(wanted, (document, end))]
    if not cuts:
        yield row
        return
    text = item if isinstance(item, str) else item.text
    for before, after in zip([None, *cuts], [*cuts, None], strict=True):
        low, high = before[2] if before else start, after[1] if after else end
        if low >= high:
            continue
        joins_before, joins_after = (bool(cut and cut[3] == label) for cut in (before, after))
        part = text[low:high]
        first = high - len(part.lstrip(_BETWEEN_NAMES)) if before else low
        last = low + len(part.rstrip(_BETWEEN_NAMES)) if after else high
        low, high = low - 1 if joins_before else first, high + 1 if joins_after else last
        if low < high and (joins_before or joins_after):
            yield document, low, high, label
        elif low < high:
            yield document, low, high, label, confidence


def _united(rows: list[Row]) -> list[Row]:
    """Overlapping spans become one, with the label of the leftmost, then the longest."""
    united: list[Row] = []
    for row in sorted(rows, key=lambda row: (row[0], row[1], -row[2])):
        if united and (last := united[-1])[0] == row[0] and row[1] < last[2]:
            united[-1] = (last[0], last[1], max(last[2], row[2]), last[3])
        else:
            united.append(row)
    return united


def _lies_within(row: Sequence[Any], spans: list[Row]) -> bool:
    before = bisect_left(spans, (row[0], row[1] + 1)) - 1
    return before >= 0 and spans[before][0] == row[0] and row[2] <= spans[before][2]


def _compiled(pattern: str) -> Any:
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise InputError(f"the pattern {quoted(pattern)} is not valid: {error}") from None


def _matches(pattern: Any, item: str | Document) -> Iterator[Span]:
    """Without white space at either end, and widened to whole tokens if those are given."""
    text, tokens = (item, None) if isinstance(item, str) else (item.text, item.tokens)
    seconds = _SECONDS + _SECONDS_A_CHARACTER * len(text)
    try:
        matches = list(pattern.finditer(text, timeout=seconds))
    except (TimeoutError, MemoryError):
        raise InputError(
            f"the pattern {quoted(pattern.pattern)} ran away on the text {quoted(text, 30)} and "
            f"was stopped after {seconds:.0f} s: look for a repeat inside a repeat, as in (a+)+"
        ) from None
    for match in matches:
        start = match.end() - len(match[0].lstrip())
        end = match.start() + len(match[0].rstrip())
        if start < end and tokens is None:
            yield start, end
        elif start < end and tokens:
            first = bisect_right(tokens, start, key=lambda token: token[1])
            if first < (stop := bisect_left(tokens, (end,))):
                yield tokens[first][0], tokens[stop - 1][1]
