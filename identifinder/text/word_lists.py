"""The lists of words in ``rules``, as one table for the scanner."""

import numpy as np

from identifinder.kernels.jit import subroutine
from identifinder.kernels.tables import EMPTY_KEY, find, mix, plain_table
from identifinder.support.arrays import Codes, Keys
from identifinder.text import characters as ch
from identifinder.text import rules

URL_OPENING, CLITIC, TITLE, ABBREVIATION, OTHER_STOP, NUMBERING, ELISION = (
    1 << n for n in range(7)
)
BEFORE_ORDINAL, AFTER_ORDINAL = 1 << 7, 1 << 8
KEEPS_STOP = TITLE | ABBREVIATION | OTHER_STOP

# A word's lists under each version of the rules, in any case and as spelled, are fields of its row.
_FIELD = 9
_SPELLED, _ADDED = _FIELD, 2 * _FIELD
_LONGEST = 12


def _table() -> Keys:
    rows: dict[str, int] = {}
    for words, bit in [
        (rules.URL_OPENINGS, URL_OPENING),
        (rules.CLITICS, CLITIC),
        (rules.TITLES, TITLE),
        (rules.ABBREVIATIONS, ABBREVIATION),
        (rules.CAPITALISED_ABBREVIATIONS, OTHER_STOP << _SPELLED),
        (rules.MORE_TITLES, TITLE << _ADDED),
        (rules.MORE_ABBREVIATIONS, OTHER_STOP << _ADDED),
        (rules.SPELLED_ABBREVIATIONS, OTHER_STOP << _SPELLED << _ADDED),
        (rules.NUMBERING_ABBREVIATIONS, NUMBERING << _ADDED),
        (["No"], NUMBERING << _SPELLED << _ADDED),
        (rules.ELISIONS, ELISION << _ADDED),
        (rules.BEFORE_ORDINALS, BEFORE_ORDINAL << _ADDED),
        (rules.AFTER_ORDINALS, AFTER_ORDINAL << _SPELLED << _ADDED),
    ]:
        for word in words:
            rows[word] = rows.get(word, 0) | bit
    return plain_table(rows)


_TABLE = _table()
_ANY_CASE_FIELDS = ((1 << _FIELD) - 1) * (1 + (1 << _ADDED))


@subroutine
def lists_of(codes: Codes, table: Codes, start: int, end: int) -> int:
    """A bit for each list that has this word, under the rules that ``table`` stands for."""
    if end - start > _LONGEST:
        return 0
    spelled = lowered = EMPTY_KEY
    for position in range(start, end):
        code = codes[np.uint64(position)]
        capital = code <= 0xFF and table[code, ch.KIND] & ch.UPPER != 0
        spelled, lowered = mix(spelled, code), mix(lowered, code | 0x20 * capital)
    found = max(find(_TABLE, lowered), 0) & _ANY_CASE_FIELDS
    found |= max(find(_TABLE, spelled), 0) >> _SPELLED & _ANY_CASE_FIELDS
    if table[0, ch.KIND] & ch.REVISED:
        found |= found >> _ADDED
    return found & ((1 << _FIELD) - 1)
