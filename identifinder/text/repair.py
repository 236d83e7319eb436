"""Reading damaged text as it was meant, while its offsets stay.

A model meets "José" for ``Jos&eacute;`` and for ``JosÃ©``, "Manchester" where a line's end cut it
in two, and plain letters for ligatures and full-width forms. Only the scanner's copy changes.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from identifinder.support.arrays import Allocator, Array, Codes, Indices, fresh
from identifinder.text import characters as ch

# Columns of a table of edits: a stretch of the text, and what stands for it in the copy.
TEXT_START, TEXT_END, COPY_START, COPY_END = range(4)
NO_EDITS = np.zeros((0, 4), np.int32)

# The bytes 80 to BF, read as Windows-1252 or as Latin-1.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# After a hyphen at a line's end these are words of their own, as in "London-based".
_SECOND_PARTS = (
    "area backed based born bound controlled era funded held led like listed made owned related "
    "run speaking sponsored style wide and or und oder et ou"
)
_DAMAGE = re.compile(
    rf"""(?P<reference> &(?:amp;)*(?:\#[0-9]{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,31}}); )
    | (?P<hyphen> [-\xad‐](?<=[a-zß-öø-ÿ].)[ ]{{0,2}}\r?\n[ ]{{0,80}}(?=[a-zß-öø-ÿ])
        (?!(?:{"|".join(_SECOND_PARTS.split())})\b) )
    | (?P<garbled> (?!(?<=[A-ZÀ-Þ]).[”’“»«…–—\xa0](?![^\W\d]))  # not the end of «IRMÃ»
        (?:[Â-ÅÎ-Ñ]|â[€‚„ˆ\x80\x82\x84\x88]|ï»|ð[Ÿ\x9f]{_TAIL}){_TAIL} )
    | (?P<variant> [\ufb00-\ufb06]|[\uff01-\uff5e\uffe0\uffe1\uffe5\uffe6]+ )""",  # noqa: E501
    re.VERBOSE,
)
_NEXT_SPACE = re.compile(r"[^\n\0]{0,80}?(?<![.!?]) (?=[a-zß-öø-ÿ])")


def repair(
    texts: Sequence[str],
    codes: Codes,
    table: Codes,
    suspects: list[int],
    edges: Array,
    allocate: Allocator = fresh,
) -> tuple[Codes, Indices]:
    """The repaired ``codes`` of ``texts``, and the edits that change a length.

    ``suspects`` are from ``characters.survey``. No edit spans one of the sorted ``edges``.
    """
    replacements, bounds = list(_replacements(texts, suspects)), edges.data
    added = "".join(meant for _, _, meant in replacements)
    ch.learn(table, added)
    pieces, edits, unused = [], [], ch.encode(added)
    done = shift = 0
    for start, end, meant in replacements:
        piece, unused = unused[: len(meant)], unused[len(meant) :]
        if end - start == len(meant):
            codes[start:end] = piece
        elif bisect_right(bounds, start) == bisect_left(bounds, end):
            pieces += [codes[done:start], piece]
            edits.append((start, end, start + shift, start + shift + len(meant)))
            done, shift = end, shift + len(meant) - (end - start)
    if not edits:
        return codes, NO_EDITS
    copy = allocate("repaired", len(codes) + shift, np.uint32)
    return np.concatenate([*pieces, codes[done:]], out=copy), np.array(edits, np.int32)


def repaired(text: str) -> str:
    """The same for a few words whose offsets do not matter."""

    def meant(match: re.Match[str]) -> str:
        mended = _meant(match.lastgroup, match[0])
        return match[0] if mended is None else mended

    return _DAMAGE.sub(meant, text)


def in_copy(edits: Indices, positions: Array) -> Array:
    """Where positions of the text lie in the repaired copy."""
    return _moved(positions, edits[:, TEXT_START], edits[:, TEXT_END], edits[:, COPY_END])


def in_text(edits: Indices, positions: Array) -> Array:
    return _moved(positions, edits[:, COPY_START], edits[:, COPY_END], edits[:, TEXT_END])


def _moved(positions: Array, starts: Array, ends: Array, new_ends: Array) -> Array:
    if not len(starts):
        return positions
    last = np.searchsorted(starts, positions) - 1
    moved = new_ends[last] + np.maximum(positions - ends[last], 0)
    return np.where(last < 0, positions, moved).astype(positions.dtype)


def _replacements(texts: Sequence[str], suspects: list[int]) -> Iterator[tuple[int, int, str]]:
    text, later, offset, reached = "", iter(texts), -1, 0
    for start in suspects:
        while start > offset + len(text):
            offset, text = offset + len(text) + 1, next(later)
        if start < reached or not (match := _DAMAGE.match(text, start - offset)):
            continue
        if (meant := _meant(match.lastgroup, match[0])) is not None:
            reached = offset + match.end()
            yield start, reached, meant
            # The line break moves on to where it ends no sentence, so that lines keep their number.
            if match.lastgroup == "hyphen" and (rest := _NEXT_SPACE.match(text, match.end())):
                yield offset + rest.end() - 1, offset + rest.end(), "\n"


def _meant(damage: str | None, written: str) -> str | None:
    if damage == "reference":
        import html

        once = re.sub("^&(amp;)+(?=.)", "&", written)
        return meant if len(meant := html.unescape(once)) == 1 else None
    if damage == "garbled":
        with suppress(UnicodeError):
            misread = (c.encode("latin-1" if c <= "\xff" else "cp1252") for c in written)
            return b"".join(misread).decode()
        return None
    return "" if damage == "hyphen" else unicodedata.normalize("NFKC", written)
