"""The scores of opening, continuing and closing, for one vector of classes, taken together."""

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined
from identifinder.support.arrays import Scores

Moves = tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes]


@inlined
def zeros() -> Moves:
    return lanes.single(0.0), lanes.single(0.0), lanes.single(0.0)


@inlined
def plus(left: Moves, right: Moves) -> Moves:
    return left[OPEN] + right[OPEN], left[CONTINUE] + right[CONTINUE], left[CLOSE] + right[CLOSE]


@inlined
def times(moves: Moves, factor: float) -> Moves:
    return moves[OPEN] * factor, moves[CONTINUE] * factor, moves[CLOSE] * factor


@inlined
def load(table: Scores, row: int | np.uint64, lane: int) -> Moves:
    """From ``table[row, move, class]``."""
    return (
        lanes.load(table, (row, OPEN, lane)),
        lanes.load(table, (row, CONTINUE, lane)),
        lanes.load(table, (row, CLOSE, lane)),
    )


@inlined
def store(table: Scores, row: int | np.uint64, lane: int, moves: Moves) -> None:
    lanes.store(table, (row, OPEN, lane), moves[OPEN])
    lanes.store(table, (row, CONTINUE, lane), moves[CONTINUE])
    lanes.store(table, (row, CLOSE, lane), moves[CLOSE])


@inlined
def add(table: Scores, row: int | np.uint64, lane: int, moves: Moves) -> None:
    store(table, row, lane, plus(load(table, row, lane), moves))
