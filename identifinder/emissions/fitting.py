"""Fitting weights by conditional likelihood over the lattice, with a margin, dropout and AdaGrad."""

from typing import NamedTuple

import numpy as np

from identifinder import lanes
from identifinder.arrays import Array, Bytes, Indices, Mask, Scores
from identifinder.corpus import UNKNOWN
from identifinder.decoding.lattice import CLOSE, CONTINUE, NOT_A_NAME, OPEN, Lattice
from identifinder.decoding.posteriors import (
    BACKWARD,
    CLOSING,
    FORWARD,
    OPENED,
    Sums,
    forward_backward,
)
from identifinder.emissions import context
from identifinder.emissions.vectors import project
from identifinder.emissions.word_features import EDGE, KINDS, OFFSETS
from identifinder.hmm import separable as hmm
from identifinder.jit import inlined, kernel, subroutine
from identifinder.tables import MISSING, key_of, mix

# Being in a class has a weight too, which is kept added to those for opening and continuing.
INSIDE = 3
STEPS = 4
_MOVES = 3
_POSITIONS = len(OFFSETS)
_OFFSETS = np.array(OFFSETS)
_BLOCKS = len(context.GROUPS)
# A token whose gradient is smaller than this changes no weight.
_NEGLIGIBLE = 0.01
# Weights that every token uses are changed once in so many tokens.
_DENSE_BATCH = 256
# For each HMM term: the move that it scores, and whether it is of the word before.
_TERM_MOVES = np.array([OPEN, CONTINUE, CLOSE, OPEN, CONTINUE, CONTINUE])
_TERMS = len(hmm.TERMS)


class Settings(NamedTuple):
    rate: float = 0.1
    vector_rate: float = 0.03
    term_rate: float = 0.02
    damping: float = 1.0
    dropout: int = 3  # in sixteenths
    vector_dropout: int = 0
    word_dropout: float = 0.0
    wrong_margin: float = 1.0
    missed_margin: float = 2.0


class Examples(NamedTuple):
    """A corpus as rows of weights. A view is the text as written or without case."""

    sentence_bounds: Indices
    classes: Indices  # [token]
    opens: Mask  # [token]
    unannotated: Mask  # [sentence, class]
    word_ids: Indices  # [view, token]
    word_rows: Indices  # [word, column] or MISSING
    column_bounds: Indices  # [position + 1]
    identifying: Mask  # [column] features that an unknown word would not have
    word_counts: Scores  # [word]
    context_rows: Indices  # [view, token, block]
    earlier: Indices  # [token]
    pair_rows: Indices  # [token] or MISSING
    vectors: Scores  # [vector, dimension]
    word_vectors: Indices  # [word] or MISSING
    casings: Bytes  # [word]
    input_bounds: Indices  # [position + 1]
    word_terms: Scores  # [row, term, class]
    term_rows: Indices  # [view, token]
    bigram_terms: Scores  # [row, class]
    bigram_rows: Indices  # [token] or MISSING
    base: Scores  # [view, token, move, class] a model to add to; or no tokens


class Weights(NamedTuple):
    rows: Scores  # [row, move, class]
    vectors: Scores  # [casing, input, move, class]
    terms: Scores  # [term, class]
    switches: Scores  # [class, class]


class Optimiser(NamedTuple):
    """Sums of squared gradients, and gradients not yet applied."""

    row_squares: Scores  # [row, step, class]
    vector_squares: Scores  # [casing or shared, input, step, class]
    term_squares: Scores
    switch_squares: Scores
    vector_gradient: Scores  # as the weights
    term_gradient: Scores
    switch_gradient: Scores
    predicted: Indices  # [token] its likeliest class when last visited
    losses: Scores  # [view, sentence] the size of the gradient when last visited


class Scratch(NamedTuple):
    lattice: Lattice
    gold: Lattice
    sums: Sums
    gradient: Scores  # [token, move, class]
    active: Indices  # [token, 1 + row] a count, then the rows that survived dropout
    inputs: Scores  # [token, dimension]


@kernel
def fit_sentences(
    examples: Examples,
    order: Indices,
    seed: int,
    settings: Settings,
    weights: Weights,
    optimiser: Optimiser,
    scratch: Scratch,
) -> None:
    """Take one step for each ``order[index, (view, sentence)]``."""
    pending = 0
    for index in range(len(order)):
        view, sentence = np.int64(order[index, 0]), np.int64(order[index, 1])
        first = np.int64(examples.sentence_bounds[sentence])
        length = examples.sentence_bounds[sentence + 1] - first
        noise = mix(key_of(seed), index)
        _choose_rows(examples, view, first, length, noise, settings, optimiser.predicted, scratch)
        _score(examples, view, first, length, settings, weights, scratch)
        _add_margins(examples, sentence, first, length, settings, scratch)
        for gold in range(2):
            forward_backward(scratch.gold if gold else scratch.lattice, length, scratch.sums)
            _add_expectations(scratch, length, gold, optimiser, first)
        loss = _update_rows(examples, view, first, length, settings, weights, optimiser, scratch)
        optimiser.losses[view, sentence] = loss
        pending += length
        if pending >= _DENSE_BATCH or index == len(order) - 1:
            _update_dense(settings, weights, optimiser)
            pending = 0


@inlined
def _neighbour(examples: Examples, view: int, first: int, length: int, place: int) -> int:
    return np.int64(examples.word_ids[view, first + place]) if 0 <= place < length else EDGE  # type: ignore[return-value]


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
    settings: Settings,
    predicted: Indices,
    scratch: Scratch,
) -> None:
    """Fill ``scratch.active`` and ``scratch.inputs``, with dropout."""
    active, one = scratch.active, np.uint64(1)
    for token in range(length):
        count = 1
        for position in range(_POSITIONS):
            place = token + _OFFSETS[position]
            word = _neighbour(examples, view, first, length, place)
            dropped = _dropped(mix(noise, token * 8 + position), settings.dropout)
            chance = np.float32(mix(mix(noise, ~place), 0) >> np.uint64(40)) / 2**24
            unknown = (
                chance * (examples.word_counts[word] + settings.word_dropout)
                < settings.word_dropout
            )
            for column in range(
                np.uint64(examples.column_bounds[position]),
                np.uint64(examples.column_bounds[position + 1]),
            ):
                row = active[token, np.uint64(count)] = examples.word_rows[np.uint64(word), column]
                count += (
                    (row != MISSING)
                    & (dropped & one == 0)
                    & ~(unknown & examples.identifying[column])
                )
                dropped >>= one
        dropped = _dropped(mix(noise, token * 8 + _POSITIONS), settings.dropout)
        earlier = examples.earlier[first + token]
        for block in range(_BLOCKS + 1):
            if block == _BLOCKS:
                row = examples.pair_rows[first + token]
            else:
                row = examples.context_rows[view, first + token, block]
            if block == context.AGREEMENT and earlier != MISSING and row != MISSING:
                row += (predicted[earlier] + 1) * KINDS
            active[token, count] = row
            count += (row != MISSING) & (dropped >> np.uint64(block) & one == 0)
        active[token, 0] = count

        vector = examples.word_vectors[examples.word_ids[view, first + token]]
        scale = np.float32(16 / (16 - settings.vector_dropout))
        for dimension in range(np.uint64(0 if vector == MISSING else examples.vectors.shape[1])):
            if dimension % 64 == 0:
                dropped = _dropped(
                    mix(mix(noise, token * 8 + 6), dimension), settings.vector_dropout
                )
            kept = np.float32(~dropped >> (dimension % np.uint64(64)) & one) * scale
            scratch.inputs[token, dimension] = examples.vectors[np.uint64(vector), dimension] * kept


@inlined
def _term(
    examples: Examples, view: int, first: int, token: int, term: int, lane: int
) -> lanes.Lanes:
    if term == hmm.BIGRAM:
        row = examples.bigram_rows[first + token]
        if row != MISSING:
            return lanes.load(examples.bigram_terms, (row, lane))
    elif token or term < hmm.NEXT_CLASS:
        row = examples.term_rows[view, first + token - (term >= hmm.NEXT_CLASS)]
        return lanes.load(examples.word_terms, (row, term, lane))
    return lanes.single(0.0)


@subroutine
def _score(
    examples: Examples,
    view: int,
    first: int,
    length: int,
    settings: Settings,
    weights: Weights,
    scratch: Scratch,
) -> None:
    emissions, active = scratch.lattice.emissions, scratch.active
    scale = 16 / (16 - settings.dropout)
    for token in range(length):
        for lane in range(0, emissions.shape[2], lanes.WIDTH):
            opening = continuing = closing = lanes.single(0.0)
            for index in range(np.uint64(1), np.uint64(active[token, 0])):
                row = active[token, index]
                opening += lanes.load(weights.rows, (row, OPEN, lane))
                continuing += lanes.load(weights.rows, (row, CONTINUE, lane))
                closing += lanes.load(weights.rows, (row, CLOSE, lane))
            opening, continuing, closing = opening * scale, continuing * scale, closing * scale
            for position in range(_POSITIONS):
                place = token + _OFFSETS[position]
                word = _neighbour(examples, view, first, length, place)
                if examples.word_vectors[word] != MISSING:
                    start, stop = (
                        examples.input_bounds[position],
                        examples.input_bounds[position + 1],
                    )
                    table = weights.vectors[examples.casings[word]]
                    scores = project(scratch.inputs[place], table, start, stop, lane)
                    opening, continuing, closing = (
                        opening + scores[0],
                        continuing + scores[1],
                        closing + scores[2],
                    )
            lanes.store(emissions, (token, OPEN, lane), opening)
            lanes.store(emissions, (token, CONTINUE, lane), continuing)
            lanes.store(emissions, (token, CLOSE, lane), closing)
            for term in range(_TERMS):
                score = _term(examples, view, first, token, term, lane) * lanes.load(
                    weights.terms, (term, lane)
                )
                lanes.add(emissions, (token, _TERM_MOVES[term], lane), score)
            for move in range(_MOVES if examples.base.shape[1] else 0):
                score = lanes.load(examples.base, (view, first + token, move, lane))
                lanes.add(emissions, (token, move, lane), score)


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
def _add_expectations(
    scratch: Scratch, length: int, gold: int, optimiser: Optimiser, first: int
) -> None:
    """The gradient is each move's probability under the model, less that under the labels."""
    masses, factors, gradient = scratch.sums.masses, scratch.sums.factors, scratch.gradient
    class_count, width = optimiser.switch_gradient.shape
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
                    optimiser.switch_gradient,
                    (previous, lane),
                    lanes.single(onward * switches * closed),
                )
        if not gold:
            best, most = 0, np.float32(0)
            for name_class in range(class_count):
                inside = gradient[token, OPEN, name_class] + gradient[token, CONTINUE, name_class]
                if inside > most:
                    best, most = name_class, inside
            optimiser.predicted[first + token] = best


@inlined
def _step(
    squares: Array, index: tuple[int, ...], gradient: lanes.Lanes, rate: float, damping: float
) -> lanes.Lanes:
    """AdaGrad's change to a weight."""
    total = lanes.load(squares, index) + gradient * gradient
    lanes.store(squares, index, total)
    return gradient * -rate / lanes.sqrt(total + damping)


@subroutine
def _update_rows(
    examples: Examples,
    view: int,
    first: int,
    length: int,
    settings: Settings,
    weights: Weights,
    optimiser: Optimiser,
    scratch: Scratch,
) -> float:
    """Step the sparse weights and collect the gradients of the rest. Returns the largest."""
    gradient, active, squares = scratch.gradient, scratch.active, optimiser.row_squares
    rate, damping = settings.rate, settings.damping
    largest = 0.0
    for token in range(length):
        for lane in range(0, gradient.shape[2], lanes.WIDTH):
            opening = lanes.load(gradient, (token, OPEN, lane))
            continuing = lanes.load(gradient, (token, CONTINUE, lane))
            closing = lanes.load(gradient, (token, CLOSE, lane))
            size = lanes.largest(opening * opening + continuing * continuing + closing * closing)
            largest = max(largest, size)
            if size < _NEGLIGIBLE**2:
                continue
            for index in range(np.uint64(1), np.uint64(active[token, 0])):
                row = active[token, index]
                shared = _step(squares, (row, INSIDE, lane), opening + continuing, rate, damping)
                lanes.add(
                    weights.rows,
                    (row, OPEN, lane),
                    shared + _step(squares, (row, OPEN, lane), opening, rate, damping),
                )
                lanes.add(
                    weights.rows,
                    (row, CONTINUE, lane),
                    shared + _step(squares, (row, CONTINUE, lane), continuing, rate, damping),
                )
                lanes.add(
                    weights.rows,
                    (row, CLOSE, lane),
                    _step(squares, (row, CLOSE, lane), closing, rate, damping),
                )
            for term in range(_TERMS):
                share = lanes.load(gradient, (token, _TERM_MOVES[term], lane))
                lanes.add(
                    optimiser.term_gradient,
                    (term, lane),
                    _term(examples, view, first, token, term, lane) * share,
                )
            for position in range(_POSITIONS):
                place = token + _OFFSETS[position]
                word = _neighbour(examples, view, first, length, place)
                if examples.word_vectors[word] == MISSING:
                    continue
                table, start = (
                    optimiser.vector_gradient[examples.casings[word]],
                    examples.input_bounds[position],
                )
                for dimension in range(np.uint64(examples.input_bounds[position + 1] - start)):
                    row, value = (
                        np.uint64(start) + dimension,
                        lanes.single(scratch.inputs[np.uint64(place), dimension]),
                    )
                    lanes.add(table, (row, OPEN, lane), opening * value)
                    lanes.add(table, (row, CONTINUE, lane), continuing * value)
                    lanes.add(table, (row, CLOSE, lane), closing * value)
    return np.sqrt(largest)  # type: ignore[no-any-return]


@subroutine
def _update_dense(settings: Settings, weights: Weights, optimiser: Optimiser) -> None:
    """Each casing's vector weights take their own steps, and those of the gradients' sum."""
    zero, damping, rate = lanes.single(0.0), settings.damping, settings.vector_rate
    gradient, squares = optimiser.vector_gradient, optimiser.vector_squares
    casings, inputs, _, width = gradient.shape
    for lane in range(0, width, lanes.WIDTH):
        for row in range(inputs):
            for step in range(STEPS):
                moves = range(OPEN, CLOSE) if step == INSIDE else range(step, step + 1)
                everything = zero
                for casing in range(casings + 1):
                    share = everything if casing == casings else zero
                    for move in moves:
                        if casing < casings:
                            share += lanes.load(gradient, (casing, row, move, lane))
                    everything += share
                    change = _step(squares, (casing, row, step, lane), share, rate, damping)
                    for target in (
                        range(casings) if casing == casings else range(casing, casing + 1)
                    ):
                        for move in moves:
                            lanes.add(weights.vectors, (target, row, move, lane), change)
            for casing in range(casings):
                for move in range(_MOVES):
                    lanes.store(gradient, (casing, row, move, lane), zero)
    _update_table(
        weights.terms, optimiser.term_gradient, optimiser.term_squares, settings.term_rate, damping
    )
    _update_table(
        weights.switches,
        optimiser.switch_gradient,
        optimiser.switch_squares,
        3 * settings.rate,
        damping,
    )


@subroutine
def _update_table(
    weights: Scores, gradient: Scores, squares: Scores, rate: float, damping: float
) -> None:
    for row in range(len(weights)):
        for lane in range(0, weights.shape[1], lanes.WIDTH):
            change = _step(squares, (row, lane), lanes.load(gradient, (row, lane)), rate, damping)
            lanes.add(weights, (row, lane), change)
            lanes.store(gradient, (row, lane), lanes.single(0.0))
