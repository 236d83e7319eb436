"""From a filled lattice to names: the step that every preset's kernel ends a sentence with."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME, OPEN, Lattice, empty_lattice
from identifinder.decoding.posteriors import (
    BACKWARD,
    FORWARD,
    Sums,
    empty_sums,
    forward_backward,
    name_probability,
)
from identifinder.decoding.viterbi import Trellis, empty_trellis, viterbi
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, subroutine
from identifinder.support.arrays import Indices, Scores, signed
from identifinder.text.scanner import Tokens

# Columns of ``Search.names``: the document, and the name's tokens in the batch.
DOCUMENT, FIRST, STOP, CLASS = range(4)


class Search(NamedTuple):
    """Room to decode one sentence at a time, what is asked for, and the results of a batch."""

    lattice: Lattice
    trellis: Trellis
    sums: Sums
    bias: Scores  # [class] see viterbi
    skips: bool  # whether a preset may pass over what is surely no name
    names: Indices  # [name, column]
    # Each of these is filled only if it has room.
    probabilities: Scores  # [name]
    posteriors: Scores  # [token, class]
    record: Scores  # [token, move, class] the emissions of the whole batch


def new_search(
    class_count: int,
    *,
    per_token: bool,
    longest_sentence: int,
    token_count: int,
    bias: float = 0.0,
    skips: bool = False,
    confidence: bool = False,
    posteriors: bool = False,
    record: bool = False,
) -> Search:
    """``bias`` is added to the score of a path for each name in it."""
    lattice = empty_lattice(longest_sentence, class_count, per_token=per_token)
    biases = np.full(lattice.emissions.shape[2], -np.inf, np.float32)
    biases[:class_count], biases[NOT_A_NAME] = bias, 0
    return Search(
        lattice,
        empty_trellis(longest_sentence, class_count),
        empty_sums(lattice if confidence or posteriors else Lattice(*(a[:0] for a in lattice))),
        biases,
        skips and not (posteriors or record),
        np.empty((token_count, 4), np.int32),
        np.empty(token_count * confidence, np.float32),
        np.empty((token_count * posteriors, class_count), np.float32),
        np.empty((token_count * record, *lattice.emissions.shape[1:]), np.float32),
    )


@inlined
def decode_sentence(
    search: Search, tokens: Tokens, document: int, sentence: int, count: int
) -> int:
    """Decode ``search.lattice``, whose row 0 is this sentence's first token.

    Its names are put after the ``count`` found so far. Returns the new count.
    """
    first = signed(tokens.sentence_bounds[sentence])
    emissions = search.lattice.emissions[: tokens.sentence_bounds[sentence + 1] - first]
    return decode_tokens(search, emissions, tokens, document, first, count)


@subroutine
def decode_tokens(
    search: Search, emissions: Scores, tokens: Tokens, document: int, first: int, count: int
) -> int:
    """As ``decode_sentence``, for the tokens from ``first`` on that have these emissions."""
    lattice, length = Lattice(emissions, search.lattice.switches), len(emissions)
    trellis, names = search.trellis, search.names
    if len(search.record):
        _record(search, emissions, first)
    for token in range(1, length):
        if tokens.glued[np.uint64(first + token)]:
            for lane in range(0, emissions.shape[2], lanes.WIDTH):
                lanes.store(emissions, (token, OPEN, lane), lanes.single(-np.inf))
    viterbi(lattice, length, search.bias, trellis)
    earlier = count
    for token in range(np.uint64(length)):
        if trellis.classes[token] != NOT_A_NAME:
            if trellis.opens[token]:
                names[count, DOCUMENT], names[count, CLASS] = document, trellis.classes[token]
                names[count, FIRST] = first + signed(token)
                count += 1
            names[count - 1, STOP] = first + signed(token) + 1
    if len(search.posteriors) or (len(search.probabilities) and count > earlier):
        _add_probabilities(search, lattice, first, earlier, count)
    return count


@inlined
def _add_probabilities(
    search: Search, lattice: Lattice, first: int, earlier: int, count: int
) -> None:
    length = len(lattice.emissions)
    forward_backward(lattice, length, search.sums)
    names, masses = search.names, search.sums.masses
    for name in range(earlier, count if len(search.probabilities) else earlier):
        search.probabilities[name] = name_probability(
            search.sums, names[name, FIRST] - first, names[name, STOP] - first, names[name, CLASS]
        )
    for token in range(length if len(search.posteriors) else 0):
        for name_class in range(search.posteriors.shape[1]):
            inside = masses[token, FORWARD, name_class] * masses[token, BACKWARD, name_class]
            search.posteriors[first + token, name_class] = inside


@inlined
def _record(search: Search, emissions: Scores, first: int) -> None:
    for token in range(len(emissions)):
        for place in range(0, emissions.shape[1] * emissions.shape[2], lanes.WIDTH):
            scores = lanes.load(emissions, (token, 0, place))
            lanes.store(search.record, (first + token, 0, place), scores)
