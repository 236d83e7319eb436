"""Finding out what a file's offsets count, and turning them into code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source

CODE_POINTS = "code-points"
_DESCRIPTIONS = {
    "utf-16": "UTF-16 units",
    "utf-8": "UTF-8 bytes",
    "graphemes": "grapheme clusters",
    "crlf-as-one": "CRLF as one character",
    "lf-as-two": "each line end as CRLF",
    "mark": "a byte-order mark",
}
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Letters and digits of the scripts that put spaces between words.
_WITHIN_WORD = re.compile(r"[^\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0003ffff]{2}")


class Mark(msgspec.Struct, gc=False):
    """A span as a file gives it. ``quote`` is the text that the file says it covers."""

    start: int
    end: int
    label: str
    quote: str | None = None
    line: int | None = None
    confidence: float | None = None
    value: str | None = None


class _Misfit(NamedTuple):
    """How many marks cannot be right, differ from their quotes, and have ragged edges."""

    impossible: int
    differing: int
    ragged: int


def cuts_word(text: str, offset: int) -> bool:
    return offset > 0 and _WITHIN_WORD.match(text, offset - 1) is not None


def in_code_points(
    source: Source, text: str, marks: Sequence[Mark], usual_unit: str = CODE_POINTS
) -> Sequence[Mark]:
    """Convert the marks from the unit that fits them best, or refuse them if none fits.

    Quoted text decides. Without it the edges of words do, and then the format's usual unit.
    """
    confirmed = not source.settings.offsets
    for mark in marks:
        confirmed &= mark.end <= len(text) and mark.quote == text[mark.start : mark.end]
        if not 0 <= mark.start <= mark.end:
            raise source.error(f"a span cannot run from {mark.start} to {mark.end}", mark.line)
    if confirmed:
        return marks
    unit, moved, misfit = _best_reading(source, text, marks, usual_unit)
    for given, mark in zip(marks, moved, strict=True):
        _verify(source, text, given, mark)
    if moved != list(marks) and not source.settings.offsets:
        source.note(f"document whose offsets count {_DESCRIPTIONS[unit]}, converted")
        if misfit.ragged:
            source.note("document whose offsets fit no unit exactly; see --offsets")
    return moved


def _best_reading(
    source: Source, text: str, marks: Sequence[Mark], usual_unit: str
) -> tuple[str, list[Mark], _Misfit]:
    def reading(unit: str) -> tuple[str, list[Mark], _Misfit]:
        convert = converter(text, unit)
        moved = [replace(mark, start=convert(mark.start), end=convert(mark.end)) for mark in marks]
        return unit, moved, _misfit(text, moved)

    readings = map(reading, dict.fromkeys(_units(source, text, marks, usual_unit)))
    best = next(readings)
    while any(best[2]) and (other := next(readings, None)):
        unit, _, misfit = other
        # Fewer ragged edges can be chance, so an unexpected unit must leave none.
        expected = unit in (CODE_POINTS, usual_unit)
        if misfit < best[2] and (expected or not misfit.ragged or misfit[:2] < best[2][:2]):
            best = other
            source.offset_unit = unit
    return best


def _units(source: Source, text: str, marks: Sequence[Mark], usual_unit: str) -> Iterator[str]:
    """The units worth trying, the likeliest first."""
    if source.settings.offsets:
        yield source.settings.offsets
        return
    has_quotes = any(mark.quote is not None for mark in marks)
    if _ASTRAL.search(text) and (source.offset_unit or usual_unit) == "utf-16":
        yield "utf-16"
    yield CODE_POINTS
    if not text.isascii():
        if _ASTRAL.search(text):
            yield "utf-16"
        if has_quotes or usual_unit == "utf-16":
            yield "graphemes"
        if has_quotes:
            yield "utf-8"
    if "\r\n" in text:
        yield "crlf-as-one"
    if has_quotes:
        yield from ("lf-as-two", "mark")


def converter(text: str, unit: str) -> Callable[[int], int]:
    """A map from offsets in ``unit`` to code points, or to -1 inside a character."""
    if unit == CODE_POINTS:
        return int
    if unit == "mark":
        return lambda offset: offset - 1
    if unit == "graphemes":
        import regex

        odd = [(m.start(), m.end(), 1) for m in regex.finditer(r"\X", text) if len(m[0]) > 1]
    else:
        pattern, width = _ODD_WIDTHS[unit]
        odd = [(m.start(), m.end(), width(m[0])) for m in re.finditer(pattern, text)]
    # How far the file's count has run ahead of ours, before each piece of another width.
    leads = [0, *accumulate(width - (end - start) for start, end, width in odd)]
    starts = [start + lead for (start, _, _), lead in zip(odd, leads, strict=False)]

    def convert(offset: int) -> int:
        passed = bisect_left(starts, offset)
        if passed and offset < starts[passed - 1] + odd[passed - 1][2]:
            return -1
        return offset - leads[passed]

    return convert


_ODD_WIDTHS: dict[str, tuple[str, Callable[[str], int]]] = {
    "utf-16": (_ASTRAL.pattern, lambda _: 2),
    "utf-8": (r"[^\0-\x7f]", lambda character: len(character.encode(errors="surrogatepass"))),
    "crlf-as-one": (r"\r\n", lambda _: 1),
    "lf-as-two": (r"(?<!\r)\n", lambda _: 2),
}


def _misfit(text: str, marks: Sequence[Mark]) -> _Misfit:
    impossible = differing = ragged = 0
    for mark in marks:
        covered = text[mark.start : mark.end]
        if not 0 <= mark.start <= mark.end <= len(text):
            impossible += 1
            differing += 1
        elif mark.quote is None:
            ragged += cuts_word(text, mark.start) + cuts_word(text, mark.end)
            ragged += covered != covered.strip()
        elif covered != mark.quote:
            differing += 1
            impossible += _letters(covered) != _letters(mark.quote)
    return _Misfit(impossible, differing, ragged)


def _verify(source: Source, text: str, given: Mark, mark: Mark) -> None:
    span = f"the span {given.start}-{given.end}"
    if mark.end > len(text):
        cause = f"{span} runs past the end of the text, which has {len(text):,} characters"
        raise source.error(cause, mark.line)
    if min(mark.start, mark.end) < 0:
        raise source.error(f"{span} begins or ends inside a character", mark.line)
    covered = text[mark.start : mark.end]
    if mark.quote is None or covered.split() == mark.quote.split():
        return
    difference = f"{span} quotes {quoted(mark.quote)} but covers {quoted(covered)}"
    if _letters(covered) != _letters(mark.quote):
        raise source.error(f"{difference}: was the text edited after annotation?", mark.line)
    source.note("span whose quoted text differs in punctuation or case", difference, mark.line)


def _letters(text: str) -> str:
    # Label Studio spells a line break in a quote as a backslash and an n.
    return "".join(filter(str.isalnum, text.replace("\\n", ""))).casefold()
