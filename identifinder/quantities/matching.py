"""The kernel that runs the rules: leftmost, then longest, then the earliest rule.

One automaton has three starts. From BODY it reads a match, and its states accept rules. From
BEFORE and AFTER it reads outwards from the match's edges, and its states accept contexts.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined, kernel, trailing_zeros
from identifinder.kernels.tables import EMPTY_KEY, MISSING, find, may_hold, mix
from identifinder.quantities.atoms import (
    BARRIER,
    CAPITALISED,
    CAPITALS,
    COLUMN_SPACES,
    DIGIT,
    GLUED,
    LINE_END,
    LONG_LINE,
    LONGEST_NUMBER,
    LOWER,
    MIXED,
    SMALL,
    SPACE,
    SYMBOL,
    UPPER,
    VALUED_DIGITS,
    WALL,
)
from identifinder.support.arrays import Array, Bytes, Codes, Counts, Indices, Keys, signed

BODY, BEFORE, AFTER = 1, 2, 3
# Columns of the rules, and of the matches.
NEEDED, FORBIDDEN = START, END = 0, 1
LABEL, IS_SURE = 2, 3
# The label of what only looks like a quantity.
NONE = -1

# Automaton.classes has the numbers first, by length and then value, and then each word's cases.
NUMBERS = (0, 0, 10, 110, 1110, *range(11110, 11110 + LONGEST_NUMBER - VALUED_DIGITS))
FIRST_WORD = NUMBERS[-1] + 1
OTHER_WORD, OTHER_SYMBOL, KNOWN = range(3)

# In atoms. It keeps the time linear in a text such as "1.1.1.1...".
LONGEST_MATCH = 64
_BLOCK = 16


class Automaton(NamedTuple):
    characters: Codes  # [code] its kind << 16 | its folded form
    words: Keys  # a table from a folded word's key to its row
    classes: Array  # [atom]
    gaps: Array  # [state, gap] a row of moves, or 0
    moves: Array  # [row, class] a state, or 0
    accepts: Counts  # [state] a bit for each rule, or for each context
    rules: Counts  # [rule, column]
    openers: Bytes  # a sieve of the keys of tokens without digits that a match may start in


@kernel
def find_matches(
    automaton: Automaton, codes: Codes, starts: Indices, ends: Indices, keys: Keys, matches: Indices
) -> int:
    """Fill ``matches``, and return their number. Each text in ``codes`` ends with a zero."""
    count = free = 0
    digit = _next_digit(codes, 0)
    for token in range(np.uint64(len(keys))):
        if not (may_hold(automaton.openers, keys[token]) | (digit < ends[token])):
            continue
        position, end = signed(starts[token]), signed(ends[token])
        # A minus, a point or an apostrophe is too common to be tried wherever it stands.
        if position and _kind(automaton, codes, position - 1) == SYMBOL:
            position -= 1
        position = max(position, free)
        while position < end:
            free, rule = _longest_match(automaton, codes, position)
            if rule != MISSING and count < len(matches):
                label, is_sure = automaton.rules[rule, LABEL], automaton.rules[rule, IS_SURE]
                matches[count, START], matches[count, END] = position, free
                matches[count, LABEL], matches[count, IS_SURE] = label, is_sure
                count += label != NONE or is_sure != 0
            position = free
        if digit < position:
            digit = _next_digit(codes, position)
    return count


@inlined
def _is_digit(code: int) -> bool:
    return bool(np.uint32(code - ord("0")) < np.uint32(10))


@inlined
def _next_digit(codes: Codes, position: int) -> int:
    while position + _BLOCK <= len(codes):
        found = np.uint32(0)
        for offset in range(_BLOCK):
            is_digit = _is_digit(codes[np.uint64(position + offset)])
            found = np.uint32(found | np.uint32(is_digit) << np.uint32(offset))
        if found:
            return position + signed(trailing_zeros(found))
        position += _BLOCK
    while position < len(codes) and not _is_digit(codes[position]):
        position += 1
    return position


@inlined
def _longest_match(automaton: Automaton, codes: Codes, start: int) -> tuple[int, int]:
    """Where the match from ``start`` ends, and its rule; or where the atom does, and MISSING."""
    first, end = _atom(automaton, codes, start)
    best_end, best = end, signed(MISSING)
    last, before = first, -1
    state = _move(automaton, automaton.gaps[BODY, GLUED], first)
    for _ in range(LONGEST_MATCH):
        if not state:
            break
        rules = automaton.accepts[state]
        if rules:
            if before < 0:
                before = _contexts_before(automaton, codes, first, start)
            seen = before | _contexts_after(automaton, codes, last, end)
            while rules:
                rule, rules = trailing_zeros(rules), rules & (rules - 1)
                needed, forbidden = automaton.rules[rule, NEEDED], automaton.rules[rule, FORBIDDEN]
                if seen & (needed | forbidden) == needed:
                    best_end, best, rules = end, rule, 0
        gap, following = _gap(automaton, codes, end)
        row = automaton.gaps[state, gap]
        if not row:
            break
        last, end = _atom(automaton, codes, following)
        state = _move(automaton, row, last)
    return best_end, best


@inlined
def _contexts_before(automaton: Automaton, codes: Codes, first: int, start: int) -> int:
    """The bits of the contexts that hold before a match, whose first atom has class ``first``."""
    seen, position = 0, start
    state = _move(automaton, automaton.gaps[BEFORE, GLUED], first)
    while state:
        seen |= signed(automaton.accepts[state])
        gap, position = _gap_before(automaton, codes, position)
        row = automaton.gaps[state, gap]
        if gap == WALL or not row:
            return seen | _at_wall(automaton, row)
        position = _atom_start(automaton, codes, position)
        state = _move(automaton, row, _atom(automaton, codes, position)[0])
    return seen


@inlined
def _contexts_after(automaton: Automaton, codes: Codes, last: int, end: int) -> int:
    seen, position = 0, end
    state = _move(automaton, automaton.gaps[AFTER, GLUED], last)
    while state:
        seen |= signed(automaton.accepts[state])
        gap, position = _gap(automaton, codes, position)
        row = automaton.gaps[state, gap]
        if gap == WALL or not row:
            return seen | _at_wall(automaton, row)
        atom, position = _atom(automaton, codes, position)
        state = _move(automaton, row, atom)
    return seen


@inlined
def _at_wall(automaton: Automaton, row: int) -> int:
    """Nothing is read across a wall, which may end the text: only ``^any`` can match there."""
    return signed(automaton.accepts[_move(automaton, row, 0)])


@inlined
def _move(automaton: Automaton, row: int, atom: int) -> int:
    return signed(automaton.moves[np.uint64(row), np.uint64(atom)])


@inlined
def _character(automaton: Automaton, codes: Codes, position: int) -> int:
    return signed(automaton.characters[np.uint64(min(signed(codes[np.uint64(position)]), 0xFFFF))])


@inlined
def _kind(automaton: Automaton, codes: Codes, position: int) -> int:
    return _character(automaton, codes, position) >> 16


@inlined
def _is_blank(kind: int) -> bool:
    return (kind == SPACE) | (kind == LINE_END)


@inlined
def _atom(automaton: Automaton, codes: Codes, start: int) -> tuple[int, int]:
    """The class of the atom at ``start``, and its end."""
    character, end = _character(automaton, codes, start), start
    kind = character >> 16
    if kind == DIGIT:
        value = 0
        while character >> 16 == DIGIT:
            value = (10 * value + (character & 0xF)) & 0xFFFF
            end += 1
            character = _character(automaton, codes, end)
        length = min(end - start, LONGEST_NUMBER)
        return signed(automaton.classes[NUMBERS[length] + value * (length <= VALUED_DIGITS)]), end
    key, capitals, row = EMPTY_KEY, 0, OTHER_WORD
    if kind >= SYMBOL:
        key, end, row = mix(key, character & 0xFFFF), start + 1, OTHER_SYMBOL
    while character >> 16 <= UPPER:
        key, capitals = mix(key, character & 0xFFFF), capitals + (character >> 16)
        end += 1
        character = _character(automaton, codes, end)
    case = MIXED if capitals > kind else CAPITALISED
    case = SMALL if not capitals else CAPITALS if capitals == end - start else case
    row = max(row, find(automaton.words, key))
    return signed(automaton.classes[np.uint64(FIRST_WORD + 4 * row + case)]), end


@inlined
def _atom_start(automaton: Automaton, codes: Codes, end: int) -> int:
    start, kind = end - 1, max(_kind(automaton, codes, end - 1), UPPER)
    while kind != SYMBOL and start and max(_kind(automaton, codes, start - 1), UPPER) == kind:
        start -= 1
    return start


@inlined
def _gap(automaton: Automaton, codes: Codes, start: int) -> tuple[int, int]:
    """The kind of the gap at ``start``, and its end."""
    end, line_ends, kind = start, 0, _kind(automaton, codes, start)
    while _is_blank(kind):
        end, line_ends = end + 1, line_ends + (kind == LINE_END)
        kind = _kind(automaton, codes, end)
    is_wall = kind == BARRIER or line_ends > 1 or (not line_ends and end - start >= COLUMN_SPACES)
    if line_ends == 1 and kind != LOWER:
        is_wall |= start < LONG_LINE
        for position in range(max(start - LONG_LINE, 0), start):
            is_wall |= _kind(automaton, codes, position) >= LINE_END
    if is_wall:
        return WALL, end
    return GLUED + (end > start), end


@inlined
def _gap_before(automaton: Automaton, codes: Codes, end: int) -> tuple[int, int]:
    """The kind of the gap that ends at ``end``, and its start."""
    start = end
    while start and _is_blank(_kind(automaton, codes, start - 1)):
        start -= 1
    if not start or _kind(automaton, codes, start - 1) == BARRIER:
        return WALL, start
    return _gap(automaton, codes, start)[0], start
