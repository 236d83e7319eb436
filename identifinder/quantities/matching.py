"""The kernel that runs the rules: leftmost, then longest, then the earliest rule.

One automaton has three starts. From BODY it reads a match. From BEFORE and AFTER it reads outwards
from the match's first and last atom. Each state speaks for some rules and against others, and a
rule holds if all three readings speak for it and none against it.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.blocks import BLOCK, between, block_at
from identifinder.kernels.jit import inlined, kernel, trailing_zeros, with_rows
from identifinder.kernels.tables import MISSING, may_hold
from identifinder.quantities.atoms import GAPS, GLUED, SYMBOL, WALL
from identifinder.quantities.reading import (
    Alphabet,
    atom_at,
    atom_before,
    gap_at,
    gap_before,
    kind_at,
)
from identifinder.support.arrays import Array, Bytes, Codes, Counts, Indices, Keys, signed
from identifinder.text.scanner import Tokens

BODY, BEFORE, AFTER = 1, 2, 3
FOR, AGAINST = range(2)
# Columns of the matches. The rules have the last two.
START, END, LABEL, IS_SURE = range(4)
# The label of what only looks like a quantity.
NONE = -1
# In atoms. It keeps the time linear in a text such as "1.1.1.1...".
LONGEST_MATCH = 64

_GAPS, _VERDICTS = (len(GAPS),), (2,)


class Automaton(NamedTuple):
    alphabet: Alphabet
    gaps: Array  # [state, gap] a row, or 0
    moves: Array  # [class, row] a state, or 0; this way round, since a few classes are most atoms
    verdicts: Counts  # [state, (FOR, AGAINST)] a bit for each rule
    rules: Indices  # [rule, (label, is sure)]
    openers: Bytes  # a sieve of the keys of tokens without digits that a match may start in


@kernel
def find_matches(automaton: Automaton, tokens: Tokens, matches: Indices) -> int:
    """Fill ``matches``, and return their number. If that is not below its length, it was full."""
    codes, starts, ends = tokens.codes[: tokens.offsets[-1]], tokens.starts, tokens.ends
    keys = tokens.keys[: tokens.sentence_bounds[tokens.document_bounds[-1]]]
    count = free = 0
    digit = _next_digit(codes, 0)
    token = _next_token(automaton.openers, ends, keys, 0, digit)
    while token < len(keys):
        position, end = signed(starts[token]), signed(ends[token])
        # A minus, a point or an apostrophe is too common to be tried wherever it stands.
        if position > free and kind_at(automaton.alphabet, codes, position - 1) == SYMBOL:
            position -= 1
        position = max(position, free)
        while position < end:
            free, rule = _longest_match(automaton, codes, position)
            if rule != MISSING:
                label, is_sure = automaton.rules[rule, 0], automaton.rules[rule, 1]
                row = min(count, len(matches) - 1)
                matches[row, START], matches[row, END] = position, free
                matches[row, LABEL], matches[row, IS_SURE] = label, is_sure
                count += label != NONE or is_sure != 0
            position = free
        if digit < position:
            digit = _next_digit(codes, position)
        token = _next_token(automaton.openers, ends, keys, token + 1, digit)
    return count


@inlined
def _next_token(openers: Bytes, ends: Indices, keys: Keys, first: int, digit: int) -> int:
    """The first that holds the next digit or may open a match. Most of the text is passed here."""
    for token in range(np.uint64(first), np.uint64(len(keys))):
        if digit < ends[token] or may_hold(openers, keys[token]):
            return signed(token)
    return len(keys)


@inlined
def _next_digit(codes: Codes, position: int) -> int:
    for start in range(position, len(codes), BLOCK):
        digits = between(block_at(codes, start), ord("0"), ord("9"))
        if digits:
            return start + signed(trailing_zeros(digits))
    return len(codes)


@inlined
def _longest_match(automaton: Automaton, codes: Codes, start: int) -> tuple[int, int]:
    """Where the match from ``start`` ends, and its rule; or where the atom does, and MISSING."""
    first, end = atom_at(automaton.alphabet, codes, start)
    best_end, best = end, signed(MISSING)
    last, before, has_looked_back = first, 0, False
    state = _move(automaton, BODY, GLUED, first)
    for _ in range(LONGEST_MATCH):
        if not state:
            break
        gap, atom, following = _step(automaton, codes, end)
        rules = _verdict(automaton, state, FOR)
        if rules and not has_looked_back:
            before, has_looked_back = _allowed_before(automaton, codes, first, start), True
        if rules & before:
            rules &= before & _allowed_after(automaton, codes, last, gap, atom, following)
            if rules:
                best_end, best = end, trailing_zeros(rules)
        state, last, end = _move(automaton, state, gap, atom), atom, following
    return best_end, best


@inlined
def _step(automaton: Automaton, codes: Codes, position: int) -> tuple[int, int, int]:
    """A gap, the next atom, and its end. Nothing is read past a wall, which may end the text."""
    gap, start = gap_at(automaton.alphabet, codes, position)
    if gap == WALL:
        return gap, 0, position
    atom, end = atom_at(automaton.alphabet, codes, start)
    return gap, atom, end


@inlined
def _allowed_before(automaton: Automaton, codes: Codes, first: int, start: int) -> int:
    """The rules that may start at ``start``, with an atom of class ``first``."""
    state, position = _move(automaton, BEFORE, GLUED, first), start
    allowed = barred = 0
    while state:
        allowed |= _verdict(automaton, state, FOR)
        barred |= _verdict(automaton, state, AGAINST)
        gap, position = gap_before(automaton.alphabet, codes, position)
        atom = 0
        if gap != WALL and _row(automaton, state, gap):
            position = atom_before(automaton.alphabet, codes, position)
            atom = atom_at(automaton.alphabet, codes, position)[0]
        state = _move(automaton, state, gap, atom)
    return allowed & ~barred


@inlined
def _allowed_after(
    automaton: Automaton, codes: Codes, last: int, gap: int, atom: int, position: int
) -> int:
    """The rules that may end with an atom of class ``last``. The next step is already read."""
    state = _move(automaton, AFTER, GLUED, last)
    allowed, barred = _verdict(automaton, state, FOR), _verdict(automaton, state, AGAINST)
    state = _move(automaton, state, gap, atom)
    while state:
        allowed |= _verdict(automaton, state, FOR)
        barred |= _verdict(automaton, state, AGAINST)
        gap, atom, position = _step(automaton, codes, position)
        state = _move(automaton, state, gap, atom)
    return allowed & ~barred


@inlined
def _row(automaton: Automaton, state: int, gap: int) -> np.uint64:
    return np.uint64(with_rows(automaton.gaps, _GAPS)[np.uint64(state), np.uint64(gap)])


@inlined
def _move(automaton: Automaton, state: int, gap: int, atom: int) -> int:
    return signed(automaton.moves[np.uint64(atom), _row(automaton, state, gap)])


@inlined
def _verdict(automaton: Automaton, state: int, side: int) -> int:
    return signed(with_rows(automaton.verdicts, _VERDICTS)[np.uint64(state), np.uint64(side)])
