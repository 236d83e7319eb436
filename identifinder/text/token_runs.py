"""The tokens of a stretch of text.

Most are words of Latin letters or digits, and simple punctuation. Those are found from the bit
masks of a block of characters, with no branch on any one. ``token_end`` decides the rest.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.blocks import BLOCK, HIGHEST, PACKED, between, block_at, packed
from identifinder.kernels.jit import inlined, trailing_zeros
from identifinder.kernels.tables import EMPTY_KEY, hash_codes, mix
from identifinder.support.arrays import Bytes, Codes, Indices, Keys
from identifinder.text import characters as ch
from identifinder.text.token_end import FULL_STOP, kind_at, token_end, with_suffix

# Beside its case, a token that a sentence might start at, or end with.
AFTER_SPACES, STOPS = 1, 2

# A character's rule can depend on the next, so the end of a block is looked at and not used.
_USABLE = BLOCK - 2


class Found(NamedTuple):
    starts: Indices
    ends: Indices
    keys: Keys
    marks: Bytes


@inlined
def scan_stretch(codes: Codes, table: Codes, start: int, end: int, found: Found, count: int) -> int:
    """Put the tokens after the ``count`` found so far, and return the new count."""
    position = start
    while position < end:
        reached, count, blocked = _plain_tokens(codes, position, end, found, count)
        if blocked or reached == position:
            reached, count = _any_token(codes, table, reached, end, found, count)
        position = reached
    return count


@inlined
def _plain_tokens(
    codes: Codes, first: int, end: int, found: Found, count: int
) -> tuple[int, int, bool]:
    """Take the tokens of one block, up to a character that needs the rules.

    Returns the end of the last, the new count, and whether there was such a character.
    """
    block = block_at(codes, first)
    digits, spaces = between(block, ord("0"), ord("9")), between(block, 0, ord(" "))
    signs = between(block, ord("×"), ord("×")) | between(block, ord("÷"), ord("÷"))
    upper = between(block, ord("A"), ord("Z")) | between(block, ord("À"), ord("Þ")) & ~signs
    lower = between(block, ord("a"), ord("z")) | between(block, ord("ß"), HIGHEST - 1) & ~signs
    words, hyphens = digits | upper | lower, between(block, ord("-"), ord("-"))
    joiners = hyphens | between(block, ord(","), ord(",")) | between(block, ord(":"), ord(";"))
    simple = joiners | between(block, ord("("), ord(")")) | between(block, ord("$"), ord("%"))
    simple |= between(block, ord('"'), ord('"'))
    hard = ~(words | spaces | simple)
    hard |= joiners & (hard >> 1 | digits << 1 & digits >> 1) | hyphens & hyphens >> 1
    limit = trailing_zeros(hard | 1 << min(_USABLE, end - first + 1))

    starts = words & ~(words << 1) | simple
    ends = (words << 1 & ~words | simple << 1) & ((1 << limit) - 1)
    # Adding a bit to a run of ones carries it to the place after the run.
    upper, lower = (words + upper) & ~words, (words + lower) & ~words
    spaced = (spaces + between(block, 0, ord(" ") - 1)) & ~spaces
    stop = 0
    while ends:
        start, stop = trailing_zeros(starts), trailing_zeros(ends)
        token = np.uint64(count)
        found.starts[token], found.ends[token] = first + start, first + stop
        found.keys[token] = _key(codes, first + start, first + stop, True)
        case = (upper >> stop & 1) * ch.UPPER | (lower >> stop & 1) * ch.LOWER
        found.marks[token] = case | (spaced >> start & 1) * AFTER_SPACES
        starts, ends, count = starts & (starts - 1), ends & (ends - 1), count + 1
    return first + stop, count, limit < _USABLE


@inlined
def _any_token(
    codes: Codes, table: Codes, start: int, end: int, found: Found, count: int
) -> tuple[int, int]:
    """Take the next token, if there is one. Returns its end and the new count."""
    marks = 0
    while start < end and kind_at(codes, table, start) & ch.SPACE:
        marks |= AFTER_SPACES * (codes[np.uint64(start)] != ord(" "))
        start += 1
    if start == end:
        return end, count
    stop = start
    while kind_at(codes, table, stop) & ch.ALPHANUMERIC:
        stop += 1
    if codes[np.uint64(stop)] == FULL_STOP and codes[np.uint64(stop + 1)] <= ord(" "):
        stop = with_suffix(codes, table, start, stop) if stop > start else stop + 1
    elif not kind_at(codes, table, stop) & ch.SPACE:
        stop = token_end(codes, table, start)
    kinds = bits = 0
    for position in range(start, stop):
        kinds, bits = kinds | kind_at(codes, table, position), bits | codes[np.uint64(position)]
    token = np.uint64(count)
    found.starts[token], found.ends[token] = start, stop
    found.keys[token] = _key(codes, start, stop, bits <= HIGHEST)
    marks |= STOPS * (kind_at(codes, table, start) & ch.SENTENCE_END != 0)
    found.marks[token] = kinds & ch.CASED | marks
    return stop, count + 1


@inlined
def _key(codes: Codes, start: int, end: int, latin: bool) -> np.uint64:
    """A hash of the characters as they stand. No file stores it."""
    if end - start > PACKED or not latin:
        return hash_codes(codes, start, end)
    first, second = packed(codes, start, end - start)
    return mix(mix(mix(EMPTY_KEY, first), 0), second)
