"""``atoms``, for kernels: the class of the atom at a place, and the kind of the gap."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined
from identifinder.kernels.tables import EMPTY_KEY, find, mix
from identifinder.quantities import atoms
from identifinder.quantities.atoms import BARRIER, DIGIT, LINE_END, SPACE, SYMBOL, UPPER, WALL
from identifinder.support.arrays import Array, Codes, Keys, signed

# The classes list the numbers first, by length and then value, and then each word's cases.
FIRST_OF_LENGTH = (0, 0, 10, 110, 1110, *range(11110, 11116))
FIRST_WORD = FIRST_OF_LENGTH[atoms.LONGEST_NUMBER] + 1
OTHER_WORD, OTHER_SYMBOL, FIRST_KNOWN = range(3)

_CASES = len(atoms.CASES)


class Alphabet(NamedTuple):
    characters: Codes  # [code] its kind << 16 | its folded form
    words: Keys  # a table from a word's or a symbol's key to its row
    classes: Array  # [atom] atoms that no rule tells apart have one class


@inlined
def kind_at(alphabet: Alphabet, codes: Codes, position: int) -> int:
    return _character(alphabet, codes, position) >> 16


@inlined
def atom_at(alphabet: Alphabet, codes: Codes, start: int) -> tuple[int, int]:
    """The class of the atom at ``start``, and its end."""
    character = _character(alphabet, codes, start)
    if character >> 16 == DIGIT:
        atom, end = _number(codes, start)
    else:
        if character >> 16 >= SYMBOL:
            key, case, end = mix(EMPTY_KEY, character & 0xFFFF), 0, start + 1
        else:
            key, case, end = _word(alphabet, codes, start)
        row = max(OTHER_WORD + (character >> 16 >= SYMBOL), find(alphabet.words, key))
        atom = FIRST_WORD + _CASES * row + case
    return signed(alphabet.classes[np.uint64(atom)]), end


@inlined
def atom_before(alphabet: Alphabet, codes: Codes, end: int) -> int:
    """Where the atom that ends at ``end`` starts."""
    start, kind = end - 1, max(kind_at(alphabet, codes, end - 1), UPPER)
    while kind != SYMBOL and start and max(kind_at(alphabet, codes, start - 1), UPPER) == kind:
        start -= 1
    return start


@inlined
def gap_at(alphabet: Alphabet, codes: Codes, start: int) -> tuple[int, int]:
    """The kind of the gap at ``start``, and its end."""
    end = start + (codes[np.uint64(start)] == ord(" "))
    kind = kind_at(alphabet, codes, end)
    if kind < SPACE:
        return atoms.GLUED + end - start, end
    line_ends = 0
    while _is_blank(kind):
        end, line_ends = end + 1, line_ends + (kind == LINE_END)
        kind = kind_at(alphabet, codes, end)
    is_wall = kind == BARRIER or line_ends > 1
    if not line_ends:
        is_wall |= end - start >= atoms.COLUMN_SPACES
    elif kind != atoms.LOWER:
        is_wall |= start < atoms.LONG_LINE
        for position in range(max(start - atoms.LONG_LINE, 0), start):
            is_wall |= kind_at(alphabet, codes, position) >= LINE_END
    return atoms.SPACED + is_wall, end


@inlined
def gap_before(alphabet: Alphabet, codes: Codes, end: int) -> tuple[int, int]:
    """The kind of the gap that ends at ``end``, and its start."""
    start = end
    while start and _is_blank(kind_at(alphabet, codes, start - 1)):
        start -= 1
    if not start or kind_at(alphabet, codes, start - 1) == BARRIER:
        return WALL, start
    return gap_at(alphabet, codes, start)[0], start


@inlined
def _character(alphabet: Alphabet, codes: Codes, position: int) -> int:
    return signed(alphabet.characters[np.uint64(min(signed(codes[np.uint64(position)]), 0xFFFF))])


@inlined
def _is_blank(kind: int) -> bool:
    return (kind == SPACE) | (kind == LINE_END)


@inlined
def _number(codes: Codes, start: int) -> tuple[int, int]:
    end, value = start, 0
    while np.uint32(codes[np.uint64(end)] - ord("0")) < np.uint32(10):
        value = (10 * value + signed(codes[np.uint64(end)]) - ord("0")) & 0xFFFF
        end += 1
    length = min(end - start, atoms.LONGEST_NUMBER)
    return FIRST_OF_LENGTH[length] + value * (length <= atoms.VALUED_DIGITS), end


@inlined
def _word(alphabet: Alphabet, codes: Codes, start: int) -> tuple[np.uint64, int, int]:
    """A word's key, case and end."""
    key, capitals, end = EMPTY_KEY, 0, start
    first = character = _character(alphabet, codes, start)
    while character >> 16 <= UPPER:
        key, capitals = mix(key, character & 0xFFFF), capitals + (character >> 16)
        end += 1
        character = _character(alphabet, codes, end)
    if capitals == end - start:
        return key, atoms.CAPITALS, end
    return key, atoms.MIXED if capitals > first >> 16 else capitals * atoms.CAPITALISED, end
