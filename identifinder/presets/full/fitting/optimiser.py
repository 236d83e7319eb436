"""The weights being fitted, and AdaGrad's steps on them.

A step is ``-rate * gradient / sqrt(damping + the sum of all squared gradients so far)``.

Two kinds of weight are the sum of an own part and a shared part, so that what is learnt in one
place carries to others. Opening and continuing a class share a weight for being in it, and the
vector weights of the casings share one table. Only the sums are kept: a shared part's step is
added to each weight that holds it.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN, legal_switches
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, subroutine
from identifinder.presets.full.features.separable import TERMS
from identifinder.presets.full.features.vectors import CASINGS
from identifinder.presets.full.fitting import moves
from identifinder.presets.full.fitting.moves import Moves
from identifinder.support.arrays import Scores, aligned_zeros

# Where the shared parts keep their sums of squares: after the moves, and after the casings.
_IN_CLASS = len(MOVES)
_ALL_CASINGS = CASINGS


class Rates(NamedTuple):
    rows: float = 0.06
    # One match in a gazetteer must be able to outweigh dozens of features of the words.
    gazetteers: float = 0.3
    vectors: float = 0.02
    opinions: float = 0.0
    terms: float = 0.02
    switches: float = 0.2
    # Added to the sums of squares, so that a feature seen once takes only a small step.
    damping: float = 4.0

    def scaled(self, share: float) -> "Rates":
        return Rates(*(rate * share for rate in self))._replace(damping=self.damping)


class Weights(NamedTuple):
    rows: Scores  # [row, move, class] of the sparse features
    vectors: Scores  # [casing, input, move, class]
    opinions: Scores  # [score of a base model, move, class]
    terms: Scores  # [term, class] of the HMM
    switches: Scores  # [class, class]


class Optimiser(NamedTuple):
    weights: Weights
    squares: Weights  # with a place for each shared part
    gradient: Weights  # collected until ``step_dense``; rows are stepped at once, and have none


def new_optimiser(rows: int, inputs: int, opinions: int, class_count: int) -> Optimiser:
    def zeros(rows: int, shared: bool) -> Weights:
        parts = len(MOVES) + shared
        shapes = (
            (rows, parts),
            (CASINGS + shared, inputs, parts),
            (opinions, parts),
            (len(TERMS),),
            (class_count,),
        )
        width = lanes.padded(class_count)
        return Weights(*(aligned_zeros((*shape, width), np.float32) for shape in shapes))

    weights = zeros(rows, shared=False)._replace(switches=legal_switches(class_count))
    return Optimiser(weights, zeros(rows, shared=True), zeros(0, shared=False))


@inlined
def row_step(
    squares: Scores, row: int, lane: int, gradient: Moves, rate: float, damping: float
) -> Moves:
    """The step of each move of one row."""
    opening, continuing, closing = gradient
    in_class = _step(squares, (row, _IN_CLASS, lane), opening + continuing, rate, damping)
    return (
        _step(squares, (row, OPEN, lane), opening, rate, damping) + in_class,
        _step(squares, (row, CONTINUE, lane), continuing, rate, damping) + in_class,
        _step(squares, (row, CLOSE, lane), closing, rate, damping),
    )


@subroutine
def step_dense(optimiser: Optimiser, rates: Rates) -> None:
    """Apply the collected gradient, and clear it."""
    weights, squares, gradient = optimiser
    damping = rates.damping
    _step_vectors(weights.vectors, squares.vectors, gradient.vectors, rates.vectors, damping)
    _step_rows(weights.opinions, squares.opinions, gradient.opinions, rates.opinions, damping)
    _step_table(weights.terms, squares.terms, gradient.terms, rates.terms, damping)
    _step_table(weights.switches, squares.switches, gradient.switches, rates.switches, damping)


@subroutine
def _step_vectors(
    weights: Scores, squares: Scores, gradient: Scores, rate: float, damping: float
) -> None:
    for row in range(weights.shape[1]):
        for lane in range(0, weights.shape[3], lanes.WIDTH):
            total = moves.zeros()
            for casing in range(CASINGS):
                total = moves.plus(total, moves.load(gradient[casing], row, lane))
            shared = row_step(squares[_ALL_CASINGS], row, lane, total, rate, damping)
            for casing in range(CASINGS):
                moves.add(weights[casing], row, lane, shared)
    for casing in range(CASINGS):
        _step_rows(weights[casing], squares[casing], gradient[casing], rate, damping)


@subroutine
def _step_rows(
    weights: Scores, squares: Scores, gradient: Scores, rate: float, damping: float
) -> None:
    for row in range(len(weights)):
        for lane in range(0, weights.shape[2], lanes.WIDTH):
            step = row_step(squares, row, lane, moves.load(gradient, row, lane), rate, damping)
            moves.add(weights, row, lane, step)
            moves.store(gradient, row, lane, moves.zeros())


@subroutine
def _step_table(
    weights: Scores, squares: Scores, gradient: Scores, rate: float, damping: float
) -> None:
    for row in range(len(weights)):
        for lane in range(0, weights.shape[1], lanes.WIDTH):
            step = _step(squares, (row, lane), lanes.load(gradient, (row, lane)), rate, damping)
            lanes.add(weights, (row, lane), step)
            lanes.store(gradient, (row, lane), lanes.single(0.0))


@inlined
def _step(
    squares: Scores, index: tuple[int, ...], gradient: lanes.Lanes, rate: float, damping: float
) -> lanes.Lanes:
    total = lanes.load(squares, index) + gradient * gradient
    lanes.store(squares, index, total)
    return gradient * -rate / lanes.sqrt(total + damping)
