"""What a document says of a word: how it is written elsewhere, and what it abbreviates."""

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, with_rows
from identifinder.kernels.tables import key_of, mix
from identifinder.presets.full.features.word_facts import folded_id_of, kind_of
from identifinder.presets.full.features.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    EDGE,
    KINDS,
    NUMBER,
    PUNCTUATION,
    SMALL,
)
from identifinder.support.arrays import Counts
from identifinder.text import characters as ch
from identifinder.text.scanner import Tokens

# ``[folded word, column]``, all zero between documents.
Recurrences = Counts
_COUNTS, _DEFINITION = range(2)
_ROW = (2,)

# Three counts share one integer, so that a token costs one addition: all of a word's tokens,
# those with a telling capital, and those in lower case.
_FIELD_BITS = 21
_FIELD = (1 << _FIELD_BITS) - 1
_WITH_CAPITAL, _IN_LOWER_CASE = _FIELD_BITS, 2 * _FIELD_BITS
_ONE_TOKEN = np.ones(KINDS, np.int64)
_ONE_TOKEN[[CAPITALISED, ALL_CAPITALS]] += 1 << _WITH_CAPITAL
_ONE_TOKEN[SMALL] += 1 << _IN_LOWER_CASE

# The values of ``elsewhere``.
PATTERNS = 3 * 2 * 2
_DEFINING_SUFFIX = 4
# A bit for each pair of kinds like that of "(TS". One rarely true test is quicker than two.
_MAY_DEFINE = sum(1 << (PUNCTUATION * KINDS + kind) for kind in (ALL_CAPITALS, NUMBER))


def empty_recurrences(count: int) -> Recurrences:
    return np.zeros((count, *_ROW), np.int64)


@inlined
def count_document(table: Recurrences, traits: Counts, tokens: Tokens, first: int) -> bool:
    """Count the words with these traits, which start at token ``first``. Is any in lower case?"""
    table = with_rows(table, _ROW)
    has_case, before = False, EDGE
    for token in range(len(traits)):
        word = traits[np.uint64(token)]
        kind, folded = kind_of(word), folded_id_of(word)
        table[folded, _COUNTS] += _ONE_TOKEN[np.uint64(kind)]
        has_case |= kind == SMALL
        may_define = _MAY_DEFINE >> (before * KINDS + kind) & 1
        if may_define and 1 < token < len(traits) - 1 and not table[folded, _DEFINITION]:
            table[folded, _DEFINITION] = _defined_here(tokens, first + token)
        before = kind
    return has_case


@inlined
def prefetch_counts(table: Recurrences, traits: int) -> None:
    lanes.prefetch(with_rows(table, _ROW), (folded_id_of(traits), 0))


@inlined
def forget_document(table: Recurrences, traits: Counts) -> None:
    table = with_rows(table, _ROW)
    for token in range(np.uint64(len(traits))):
        folded = folded_id_of(traits[token])
        table[folded, _COUNTS] = table[folded, _DEFINITION] = 0


@inlined
def elsewhere(table: Recurrences, folded: np.uint64, kind: int) -> int:
    """A word's other tokens: none, one or more; any with a capital; any in lower case."""
    others = with_rows(table, _ROW)[folded, _COUNTS] - _ONE_TOKEN[np.uint64(kind)]
    how_many = min(others & _FIELD, 2)
    with_capital, in_lower_case = (
        others >> _WITH_CAPITAL & _FIELD != 0,
        others >> _IN_LOWER_CASE != 0,
    )
    return int((how_many * 2 + with_capital) * 2 + in_lower_case)


@inlined
def definition(table: Recurrences, folded: np.uint64, kind: int) -> np.uint64:
    """The key of what the word abbreviates in this document, or zero."""
    may_abbreviate = (kind == ALL_CAPITALS) | (kind == NUMBER)
    return np.uint64(with_rows(table, _ROW)[folded, _DEFINITION] * may_abbreviate)


@inlined
def _defined_here(tokens: Tokens, token: int) -> np.uint64:
    """For "TS" in "Turner syndrome (TS)", a key of "rome", which tells its class. Else zero."""
    codes, table = tokens.codes, tokens.characters
    closing = codes[tokens.starts[token + 1]]
    closes = (closing == ord(")")) | (closing == ord(";")) | (closing == ord(","))
    if codes[tokens.starts[token - 1]] != ord("(") or not closes:
        return np.uint64(0)
    if not table[codes[tokens.starts[token]], ch.KIND] & ch.UPPER:
        return np.uint64(0)
    key, end = key_of(ord("(")), tokens.ends[token - 2]
    for position in range(max(tokens.starts[token - 2], end - _DEFINING_SUFFIX), end):
        key = mix(key, table[codes[position], ch.FOLDED])
    return key
