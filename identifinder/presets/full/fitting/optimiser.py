"""The weights being fitted, and AdaGrad's steps on them."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN, legal_switches
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, subroutine
from identifinder.presets.full.features.separable import TERMS
from identifinder.presets.full.features.vectors import CASINGS
from identifinder.support.arrays import Scores, aligned_zeros

# Being in a class has a weight too, which is kept added to those for opening and continuing.
_INSIDE = 3
_STEPS = 4
_MOVES = len(MOVES)


class Rates(NamedTuple):
    rows: float = 0.06
    # One match in a gazetteer must be able to outweigh dozens of features of the words.
    gazetteers: float = 0.3
    vectors: float = 0.02
    terms: float = 0.02
    switches: float = 0.2
    # Added to the sums of squares, so that a feature seen once takes only a small step.
    damping: float = 4.0


class Weights(NamedTuple):
    rows: Scores  # [row, move, class]
    vectors: Scores  # [casing, input, move, class]
    terms: Scores  # [term, class] for the HMM's
    switches: Scores  # [class, class]


class Optimiser(NamedTuple):
    weights: Weights
    squares: Weights  # of gradients, summed; by step instead of move, and with a shared casing
    gradient: Weights  # not yet applied; none is kept for the rows


def new_optimiser(row_count: int, inputs: int, class_count: int) -> Optimiser:
    width = lanes.padded(class_count)

    def zeros(rows: int, casings: int, moves: int) -> Weights:
        shapes = [(rows, moves), (casings, inputs, moves), (len(TERMS),), (class_count,)]
        return Weights(*(aligned_zeros((*shape, width), np.float32) for shape in shapes))

    weights = zeros(row_count, CASINGS, _MOVES)._replace(switches=legal_switches(class_count))
    return Optimiser(weights, zeros(row_count, CASINGS + 1, _STEPS), zeros(0, CASINGS, _MOVES))


@inlined
def step_row(
    weights: Scores,
    squares: Scores,
    row: int,
    lane: int,
    gradient: tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes],
    rate: float,
    damping: float,
) -> tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes]:
    """Step ``weights[row]``, and return the change for each move."""
    opening, continuing, closing = gradient
    inside = _change(squares, (row, _INSIDE, lane), opening + continuing, rate, damping)
    changes = (
        _change(squares, (row, OPEN, lane), opening, rate, damping) + inside,
        _change(squares, (row, CONTINUE, lane), continuing, rate, damping) + inside,
        _change(squares, (row, CLOSE, lane), closing, rate, damping),
    )
    add_moves(weights, row, lane, changes)
    return changes


@inlined
def load_moves(table: Scores, row: int, lane: int) -> tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes]:
    return (
        lanes.load(table, (row, OPEN, lane)),
        lanes.load(table, (row, CONTINUE, lane)),
        lanes.load(table, (row, CLOSE, lane)),
    )


@inlined
def add_moves(
    table: Scores,
    row: int | np.uint64,
    lane: int,
    moves: tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes],
) -> None:
    lanes.add(table, (row, OPEN, lane), moves[0])
    lanes.add(table, (row, CONTINUE, lane), moves[1])
    lanes.add(table, (row, CLOSE, lane), moves[2])


@subroutine
def step_dense(optimiser: Optimiser, rates: Rates) -> None:
    """Apply and clear the gradient. Each casing takes its own step, and that of their sum."""
    weights, squares, gradient = optimiser
    zero = lanes.single(0.0)
    for row in range(weights.vectors.shape[1]):
        for lane in range(0, weights.vectors.shape[3], lanes.WIDTH):
            shared = changes = (zero, zero, zero)
            for casing in range(CASINGS + 1):
                own = shared
                if casing < CASINGS:
                    own = load_moves(gradient.vectors[casing], row, lane)
                    shared = (shared[0] + own[0], shared[1] + own[1], shared[2] + own[2])
                    for move in range(_MOVES):
                        lanes.store(gradient.vectors, (casing, row, move, lane), zero)
                table = weights.vectors[casing % CASINGS]
                changes = step_row(
                    table, squares.vectors[casing], row, lane, own, rates.vectors, rates.damping
                )
            for casing in range(1, CASINGS):
                add_moves(weights.vectors[casing], row, lane, changes)
    _step_table(weights.terms, squares.terms, gradient.terms, rates.terms, rates.damping)
    _step_table(
        weights.switches, squares.switches, gradient.switches, rates.switches, rates.damping
    )


@subroutine
def _step_table(
    weights: Scores, squares: Scores, gradient: Scores, rate: float, damping: float
) -> None:
    for row in range(len(weights)):
        for lane in range(0, weights.shape[1], lanes.WIDTH):
            change = _change(squares, (row, lane), lanes.load(gradient, (row, lane)), rate, damping)
            lanes.add(weights, (row, lane), change)
            lanes.store(gradient, (row, lane), lanes.single(0.0))


@inlined
def _change(
    squares: Scores, index: tuple[int, ...], gradient: lanes.Lanes, rate: float, damping: float
) -> lanes.Lanes:
    total = lanes.load(squares, index) + gradient * gradient
    lanes.store(squares, index, total)
    return gradient * -rate / lanes.sqrt(total + damping)
