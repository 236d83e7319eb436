"""Fitting weights by the lattice's conditional likelihood, with a margin, dropout and AdaGrad."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, NOT_A_NAME, OPEN, Lattice, empty_lattice
from identifinder.decoding.posteriors import (
    BACKWARD,
    CLOSING,
    FORWARD,
    OPENED,
    Sums,
    empty_sums,
    forward_backward,
)
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.kernels.tables import MISSING, key_of, mix
from identifinder.labelled.corpus import UNKNOWN
from identifinder.presets.full.features import separable as hmm
from identifinder.presets.full.features.vectors import project
from identifinder.presets.full.features.word_features import EDGE, OFFSETS
from identifinder.presets.full.fitting import moves
from identifinder.presets.full.fitting.examples import Examples
from identifinder.presets.full.fitting.moves import Moves
from identifinder.presets.full.fitting.optimiser import (
    Optimiser,
    Rates,
    Weights,
    row_step,
    step_dense,
)
from identifinder.support.arrays import Indices, Scores, signed

_POSITIONS = len(OFFSETS)
_OFFSETS = np.array(OFFSETS)
# A token whose gradient is smaller than this changes no weight.
_NEGLIGIBLE = 0.03
# Weights that every token uses are changed once in so many tokens.
_DENSE_BATCH = 256
# For each HMM term: the move that it scores, and whether it is of the word before.
_TERM_MOVES = np.array([OPEN, CONTINUE, CLOSE, OPEN, CONTINUE, CONTINUE])
_TERMS = len(hmm.TERMS)


class Settings(NamedTuple):
    dropout: int = 5  # the sixteenths of its features that a token loses
    # The gold path must win by this for each token in a wrong class, or wrongly in none.
    wrong_margin: float = 3.0
    missed_margin: float = 5.0
    # A sentence that changed no weight is passed over this many times.
    rest: int = 2


class Scratch(NamedTuple):
    lattice: Lattice
    gold: Lattice
    sums: Sums
    gradient: Scores  # [token, move, class]
    active: Indices  # [token, 1 + row] a count, then the rows that survived dropout
    resting: Indices  # [view, sentence] how many more visits to pass over


def new_scratch(examples: Examples, weights: Weights) -> Scratch:
    longest = int(np.diff(examples.sentence_bounds).max())
    emissions = empty_lattice(longest, len(weights.switches), per_token=False).emissions
    lattice = Lattice(emissions, weights.switches[None])
    return Scratch(
        lattice,
        lattice._replace(emissions=np.zeros_like(emissions)),
        empty_sums(lattice),
        np.zeros_like(emissions),
        np.zeros(
            (longest, 2 + examples.word_rows.shape[1] + examples.token_rows.shape[2]), np.int32
        ),
        np.zeros((len(examples.word_ids), len(examples.unannotated)), np.int32),
    )


@kernel
def fit_sentences(
    examples: Examples,
    order: Indices,
    seed: int,
    settings: Settings,
    rates: Rates,
    optimiser: Optimiser,
    scratch: Scratch,
) -> None:
    """Take one step for each ``order[index, (view, sentence)]``."""
    pending = 0
    for index in range(len(order)):
        view, sentence = signed(order[index, 0]), signed(order[index, 1])
        if scratch.resting[view, sentence]:
            scratch.resting[view, sentence] -= 1
            continue
        first = signed(examples.sentence_bounds[sentence])
        length = examples.sentence_bounds[sentence + 1] - first
        noise = mix(key_of(seed), index)
        _choose_rows(examples, view, first, length, noise, settings.dropout, scratch.active)
        _score(examples, view, first, length, settings.dropout, optimiser.weights, scratch)
        _add_margins(examples, sentence, first, length, settings, scratch)
        for gold in range(2):
            forward_backward(scratch.gold if gold else scratch.lattice, length, scratch.sums)
            _add_expectations(scratch, length, gold, optimiser.gradient.switches)
        if not _step_rows(examples, view, first, length, rates, optimiser, scratch):
            scratch.resting[view, sentence] = settings.rest
        pending += length
        if pending >= _DENSE_BATCH:
            step_dense(optimiser, rates)
            pending = 0
    step_dense(optimiser, rates)


@inlined
def _neighbour(examples: Examples, view: int, first: int, length: int, place: int) -> int:
    return signed(examples.word_ids[view, first + place]) if 0 <= place < length else EDGE


@inlined
def _dropped(noise: np.uint64, sixteenths: int) -> np.uint64:
    """Bits that are each set with a chance of so many sixteenths."""
    bits = np.uint64(0)
    for digit in range(4):
        random = mix(mix(noise, digit), 0)
        bits = bits | random if sixteenths >> digit & 1 else bits & random
    return bits


@subroutine
def _choose_rows(
    examples: Examples,
    view: int,
    first: int,
    length: int,
    noise: np.uint64,
    dropout: int,
    active: Indices,
) -> None:
    one, bounds = np.uint64(1), examples.column_bounds
    for token in range(np.uint64(length)):
        dropped, count = _dropped(mix(noise, token), dropout), one
        for position in range(_POSITIONS):
            word = np.uint64(
                _neighbour(examples, view, first, length, signed(token) + _OFFSETS[position])
            )
            for column in range(np.uint64(bounds[position]), np.uint64(bounds[position + 1])):
                row = active[token, count] = examples.word_rows[word, column]
                count += np.uint64(row != MISSING) & ~(dropped >> (column % np.uint64(64)))
        dropped, place = _dropped(mix(~noise, token), dropout), first + signed(token)
        for block in range(examples.token_rows.shape[2]):
            row = examples.token_rows[view, place, block]
            active[token, count] = row
            count += np.uint64(row != MISSING) & ~(dropped >> np.uint64(block))
        active[token, 0] = count


@inlined
def _term(
    examples: Examples, view: int, first: int, token: int, term: int, lane: int
) -> lanes.Lanes:
    if term == hmm.BIGRAM:
        row = examples.terms.bigram_rows[first + token]
        if row != MISSING:
            return lanes.load(examples.terms.bigrams, (row, lane))
    elif token or term < hmm.NEXT_CLASS:
        row = examples.terms.word_rows[view, first + token - (term >= hmm.NEXT_CLASS)]
        return lanes.load(examples.terms.words, (row, term, lane))
    return lanes.single(0.0)


@subroutine
def _score(
    examples: Examples,
    view: int,
    first: int,
    length: int,
    dropout: int,
    weights: Weights,
    scratch: Scratch,
) -> None:
    emissions, active, bounds = scratch.lattice.emissions, scratch.active, examples.input_bounds
    scale = 16 / (16 - dropout)
    for token in range(length):
        for lane in range(0, emissions.shape[2], lanes.WIDTH):
            total = moves.zeros()
            for index in range(np.uint64(1), np.uint64(active[token, 0])):
                total = moves.plus(
                    total, moves.load(weights.rows, active[np.uint64(token), index], lane)
                )
            opinions = examples.opinions[view, first + token]
            weighed = project(opinions, weights.opinions, 0, len(opinions), lane)
            moves.store(emissions, token, lane, moves.plus(moves.times(total, scale), weighed))
            for position in range(_POSITIONS):
                word = _neighbour(examples, view, first, length, token + _OFFSETS[position])
                if examples.word_vectors[word] != MISSING:
                    vector = examples.vectors[examples.word_vectors[word]]
                    table = weights.vectors[examples.casings[word]]
                    scores = project(vector, table, bounds[position], bounds[position + 1], lane)
                    moves.add(emissions, token, lane, scores)
            for term in range(_TERMS):
                value = _term(examples, view, first, token, term, lane)
                score = value * lanes.load(weights.terms, (term, lane))
                lanes.add(emissions, (token, _TERM_MOVES[term], lane), score)


@subroutine
def _add_margins(
    examples: Examples, sentence: int, first: int, length: int, settings: Settings, scratch: Scratch
) -> None:
    """Raise the moves that the labels rule out, and leave them out of the gold lattice."""
    emissions, gold = scratch.lattice.emissions, scratch.gold.emissions
    for token in range(length):
        label, opens = examples.classes[first + token], examples.opens[first + token]
        ended = examples.classes[first + token - 1] if token and opens else NOT_A_NAME
        for name_class in range(np.uint64(examples.unannotated.shape[1])):
            margin = settings.missed_margin if name_class == NOT_A_NAME else settings.wrong_margin
            if label > NOT_A_NAME:
                may_open = name_class == label and opens
                may_continue = name_class == label and not opens
            else:
                hidden = label == UNKNOWN or examples.unannotated[sentence, name_class]
                may_open = hidden or name_class == NOT_A_NAME
                may_continue = may_open and (ended <= NOT_A_NAME or name_class != ended)
            for move, allowed in ((OPEN, may_open), (CONTINUE, may_continue)):
                gold[token, move, name_class] = (
                    emissions[token, move, name_class] if allowed else -np.inf
                )
                emissions[token, move, name_class] += np.float32(0 if allowed else margin)
            gold[token, CLOSE, name_class] = emissions[token, CLOSE, name_class]


@subroutine
def _add_expectations(scratch: Scratch, length: int, gold: int, switch_gradient: Scores) -> None:
    """The gradient is each move's probability under the model, less that under the labels."""
    masses, factors, gradient = scratch.sums.masses, scratch.sums.factors, scratch.gradient
    class_count, width = switch_gradient.shape
    sign = -1.0 if gold else 1.0
    for token in range(length):
        for lane in range(0, width, lanes.WIDTH):
            forward = lanes.load(masses, (token, FORWARD, lane)) * sign
            backward = lanes.load(masses, (token, BACKWARD, lane))
            opening = lanes.load(masses, (token, OPENED, lane)) * backward * sign
            closing = forward * lanes.load(masses, (token, CLOSING, lane))
            for move, share in (
                (OPEN, opening),
                (CONTINUE, forward * backward - opening),
                (CLOSE, closing),
            ):
                earlier = lanes.load(gradient, (token, move, lane)) if gold else lanes.single(0.0)
                lanes.store(gradient, (token, move, lane), earlier + share)
            onward = lanes.load(factors, (token, OPEN, lane)) * backward * sign
            for previous in range(np.uint64(class_count if token else 0)):
                closed = masses[token - 1, FORWARD, previous] * factors[token - 1, CLOSE, previous]
                switches = lanes.load(scratch.sums.switch_factors, (0, 0, previous, lane))
                lanes.add(
                    switch_gradient,
                    (previous, lane),
                    lanes.single(onward * switches * closed),
                )


@subroutine
def _step_rows(
    examples: Examples,
    view: int,
    first: int,
    length: int,
    rates: Rates,
    optimiser: Optimiser,
    scratch: Scratch,
) -> bool:
    """Step the weights of the active rows, and collect the gradient of the others, if any."""
    stepped = False
    weights, squares, collected = optimiser
    active, bounds = scratch.active, examples.input_bounds
    first_listed, stop_listed = examples.gazetteer_rows
    for token in range(length):
        for lane in range(0, scratch.gradient.shape[2], lanes.WIDTH):
            gradient = opening, continuing, closing = moves.load(scratch.gradient, token, lane)
            size = lanes.largest(opening * opening + continuing * continuing + closing * closing)
            if size < _NEGLIGIBLE**2:
                continue
            stepped = True
            for index in range(np.uint64(1), np.uint64(active[token, 0])):
                row = active[np.uint64(token), index]
                rate = rates.gazetteers if first_listed <= row < stop_listed else rates.rows
                step = row_step(squares.rows, row, lane, gradient, rate, rates.damping)
                moves.add(weights.rows, row, lane, step)
            for term in range(_TERMS):
                value = _term(examples, view, first, token, term, lane)
                lanes.add(collected.terms, (term, lane), value * gradient[_TERM_MOVES[term]])
            for position in range(_POSITIONS):
                word = _neighbour(examples, view, first, length, token + _OFFSETS[position])
                if examples.word_vectors[word] != MISSING:
                    vector = examples.vectors[examples.word_vectors[word]]
                    table = collected.vectors[examples.casings[word]]
                    _collect(vector, table, bounds[position], bounds[position + 1], lane, gradient)
            opinions = examples.opinions[view, first + token]
            _collect(opinions, collected.opinions, 0, len(opinions), lane, gradient)
    return stepped


@inlined
def _collect(
    inputs: Scores, table: Scores, first: int, stop: int, lane: int, gradient: Moves
) -> None:
    """The gradient of ``vectors.project``."""
    for index in range(np.uint64(stop - first)):
        moves.add(table, np.uint64(first) + index, lane, moves.times(gradient, inputs[index]))
