"""From patterns to one minimal deterministic automaton, which reads a gap and an atom in turn."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from identifinder.quantities.atoms import GAPS, GLUED
from identifinder.quantities.grammar.patterns import Atom, Choice, Pattern, Repeat
from identifinder.support.arrays import Array


class Goal(NamedTuple):
    pattern: Pattern
    bits: int  # that a state accepts with
    start: int  # the state that it is read from
    is_backward: bool


class Tables(NamedTuple):
    """Row 0 of each is the dead end."""

    gaps: Array  # [state, gap] a row of moves
    moves: Array  # [row, class] a state
    accepts: Array  # [state] bits, as Python's integers


class Positions:
    """Glushkov's automaton: a state for each atom of the patterns. Sets of them are bits."""

    def __init__(self, goals: Iterable[Goal], start_count: int) -> None:
        self.atoms: list[Atom | None] = [None] * start_count
        self.follow = [[0] * len(GAPS) for _ in self.atoms]
        self.accepts = [0] * start_count
        self.starts = [1 << start for start in range(start_count)]
        for goal in goals:
            firsts, lasts, _ = self._add(goal.pattern, goal.is_backward)
            if goal.is_backward:
                firsts, lasts = lasts, firsts
            self.follow[goal.start][GLUED] |= sum(1 << first for first in firsts)
            for last in lasts:
                self.accepts[last] |= goal.bits

    def _add(self, pattern: Pattern, is_backward: bool) -> tuple[list[int], list[int], bool]:
        """Where the pattern may begin and end, and whether it may be empty."""
        if isinstance(pattern, Atom):
            self.atoms.append(pattern)
            self.follow.append([0] * len(GAPS))
            self.accepts.append(0)
            return [len(self.atoms) - 1], [len(self.atoms) - 1], False
        if isinstance(pattern, Repeat):
            firsts, lasts, empty = self._add(pattern.part, is_backward)
            self._link(lasts, firsts, is_backward)
            return firsts, lasts, empty
        firsts, lasts, empty = [], [], not isinstance(pattern, Choice)
        for part in pattern.options if isinstance(pattern, Choice) else pattern.parts:
            own_firsts, own_lasts, own_empty = self._add(part, is_backward)
            if isinstance(pattern, Choice):
                firsts, lasts, empty = firsts + own_firsts, lasts + own_lasts, empty or own_empty
            else:
                self._link(lasts, own_firsts, is_backward)
                firsts, lasts = firsts + own_firsts * empty, own_lasts + lasts * own_empty
                empty &= own_empty
        return firsts, lasts, empty

    def _link(self, earlier: list[int], later: list[int], is_backward: bool) -> None:
        for second in later:
            atom = self.atoms[second]
            for gap in atom.gaps if atom else ():
                for first in earlier:
                    source, target = (second, first) if is_backward else (first, second)
                    self.follow[source][gap] |= 1 << target


def determinised(positions: Positions, classes: list[int]) -> Tables:
    """``classes`` has the positions that each class of atom may take. Starts are states 1, 2..."""
    states, number_state = _numbering([0, *positions.starts])
    rows, number_row = _numbering([0])
    gaps, accepts = [], []
    moves: list[list[int]] = []
    for state in states:
        members = list(_members(state))
        accepts.append(reduce(or_, (positions.accepts[member] for member in members), 0))
        nexts = (reduce(or_, (positions.follow[m][gap] for m in members), 0) for gap in GAPS)
        gaps.append([number_row(following) for following in nexts])
        moves.extend([number_state(row & each) for each in classes] for row in rows[len(moves) :])
    return Tables(np.array(gaps), np.array(moves), np.array(accepts, object))


def minimised(tables: Tables) -> Tables:
    """Moore's algorithm. States keep their order, and so the starts their numbers."""
    states, kept_states = grouped(np.unique(tables.accepts, return_inverse=True)[1])
    while True:
        rows, kept_rows = grouped(states[tables.moves])
        count = len(kept_states)
        states, kept_states = grouped(np.column_stack([states, rows[tables.gaps]]))
        if len(kept_states) == count:
            gaps, moves = rows[tables.gaps[kept_states]], states[tables.moves[kept_rows]]
            return Tables(gaps, moves, tables.accepts[kept_states])


def grouped(table: Array) -> tuple[Array, Array]:
    """Number the distinct rows as they appear: each row's number, and each number's first row."""
    numbers: dict[bytes, int] = {}
    groups = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in table], np.uint16)
    return groups, np.unique(groups, return_index=True)[1]


def _numbering(items: list[int]) -> tuple[list[int], Callable[[int], int]]:
    numbers = {item: number for number, item in enumerate(items)}

    def number_of(item: int) -> int:
        if item not in numbers:
            numbers[item] = len(items)
            items.append(item)
        return numbers[item]

    return items, number_of


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (member := bits.bit_length() - 1)
        bits ^= 1 << member
