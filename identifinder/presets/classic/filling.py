"""The kernel that fills a sentence's lattice with the HMM's log probabilities."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN, Lattice, empty_lattice
from identifinder.decoding.search import Search, decode_sentence
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.kernels.tables import MISSING, find, key_of, mix
from identifinder.presets.classic.compiled import (
    CLASS,
    CLOSING,
    FACTORED,
    FACTORED_SHARE,
    FIRST_WORDS,
    IN_CLASS,
    NEXT_CLASSES,
    OPENING,
    PAIR,
    PREVIOUS,
    TERM,
    UNIGRAM,
    UNIGRAM_SHARE,
    Tables,
    Unsigned,
)
from identifinder.presets.classic.counts import FEATURE_COUNT
from identifinder.support.arrays import Codes, Keys, Scores, aligned_zeros, signed
from identifinder.text.scanner import Tokens
from identifinder.text.words import FORM, spell, spelling_buffer, word_feature, word_key

_RECENT = 1 << 15


class State(NamedTuple):
    """The tables, and one thread's working memory. Only ``recent`` outlasts a sentence."""

    tables: Tables
    pairs: Unsigned  # [token of the sentence]
    spelling: Codes
    shares: Scores  # [(UNIGRAM_SHARE, FACTORED_SHARE), class] of the previous pair
    recent: Keys  # [slot, (a token's key, its pair)] which saves spelling most tokens


def new_state(tables: Tables, longest_sentence: int) -> State:
    shares = aligned_zeros((2, tables.defaults.shape[-1]), np.float32)
    recent = np.zeros((_RECENT, 2), np.uint64)
    return State(tables, np.empty(longest_sentence, np.uint32), spelling_buffer(), shares, recent)


@kernel
def tag_batch(state: State, tokens: Tokens, search: Search) -> int:
    count = 0
    for document in range(len(tokens.document_bounds) - 1):
        first, stop = tokens.document_bounds[document], tokens.document_bounds[document + 1]
        for sentence in range(first, stop):
            fill_sentence(state, tokens, sentence, search.lattice)
            count = decode_sentence(search, tokens, document, sentence, count)
    return count


def whole_lattice(tables: Tables, tokens: Tokens) -> Lattice:
    """The lattices of a batch's sentences, one after another."""
    size, class_count = len(tokens.keys), tables.leftovers.shape[1] - 1
    lattice = empty_lattice(size, class_count, per_token=True)
    state = new_state(tables, size)
    for sentence, first in enumerate(tokens.sentence_bounds[:-1]):
        _fill(state, tokens, sentence, Lattice(*(part[first:] for part in lattice)))
    return Lattice(*(part[:size] for part in lattice))


@kernel
def _fill(state: State, tokens: Tokens, sentence: int, lattice: Lattice) -> None:
    fill_sentence(state, tokens, sentence, lattice)


@subroutine
def fill_sentence(state: State, tokens: Tokens, sentence: int, lattice: Lattice) -> None:
    """Fill the lattice from row 0, and leave the sentence's pairs in ``state.pairs``."""
    tables, pairs = state.tables, state.pairs
    first = tokens.sentence_bounds[sentence]
    length = tokens.sentence_bounds[sentence + 1] - first
    for token in range(length):
        pairs[token] = _pair(state, tokens, first + token)
    pairs[0] = tables.pairs_at_start[pairs[0]]
    for token in range(1, length):
        _prefetch(tables, pairs[token - 1], pairs[token])
    _start(tables, pairs[0], lattice)
    for token in range(1, length):
        _step(state, token, lattice)
    _end(tables, pairs[length - 1], length - 1, lattice)


@inlined
def is_unknown(tables: Tables, pair: int) -> bool:
    return bool(np.uint64(pair - tables.unknown_pairs) < np.uint64(FEATURE_COUNT))


@inlined
def _pair(state: State, tokens: Tokens, token: int) -> int:
    tables, key = state.tables, tokens.keys[token]
    recent = state.recent[key & np.uint64(_RECENT - 1)]
    if recent[0] != key:
        start, end = tokens.starts[token], tokens.ends[token]
        length = spell(tokens.codes, tokens.characters, start, end, state.spelling)
        pair = find(tables.words, word_key(state.spelling, FORM, 0, length))
        if pair == MISSING:
            pair = tables.unknown_pairs + word_feature(tokens.codes, tokens.characters, start, end)
        recent[0], recent[1] = key, pair
    return signed(recent[1])


@inlined
def _cells(tables: Tables, pair: int, model: int) -> tuple[np.uint64, np.uint64]:
    owner = np.uint64(2 * pair + model)
    return np.uint64(tables.cell_bounds[owner]), np.uint64(tables.cell_bounds[owner + np.uint64(1)])


@inlined
def _bigram_slot(tables: Tables, previous: int, pair: int) -> np.uint64:
    return mix(key_of(previous), pair) & tables.bigram_mask


@inlined
def _prefetch(tables: Tables, previous: int, pair: int) -> None:
    """A whole sentence's cache misses can overlap, if they are asked for ahead of time."""
    lanes.prefetch(tables.bigrams, (_bigram_slot(tables, previous, pair), 0))
    first, _ = _cells(tables, pair, int(is_unknown(tables, previous) | is_unknown(tables, pair)))
    lanes.prefetch(tables.cells, (first, 0))
    lanes.prefetch(tables.terms, (first, 0))


@inlined
def _start(tables: Tables, pair: int, lattice: Lattice) -> None:
    emissions, start = lattice.emissions, lattice.switches.shape[1]
    model = int(is_unknown(tables, pair))
    row = model * (start + 1) + start
    for name_class in range(start):
        emissions[0, OPEN, name_class] = tables.defaults[
            model, tables.features[pair], OPENING, name_class
        ]
    first, stop = _cells(tables, pair, model)
    for cell in range(first, stop):
        score = tables.terms[cell, OPENING]
        score += tables.first_words[tables.cells[cell, FIRST_WORDS], start]
        emissions[0, OPEN, tables.cells[cell, CLASS]] = score
    for name_class in range(start):
        score = tables.next_classes[row, name_class] + tables.leftovers[model, start, name_class]
        emissions[0, OPEN, name_class] += score
        emissions[0, CONTINUE, name_class] = 0


@inlined
def _end(tables: Tables, pair: int, token: int, lattice: Lattice) -> None:
    emissions, end = lattice.emissions, lattice.switches.shape[1]
    model = int(is_unknown(tables, pair))
    for name_class in range(end):
        ending = tables.next_classes[model * (end + 1) + name_class, end]
        emissions[token, CLOSE, name_class] = (
            tables.defaults[model, 0, CLOSING, name_class] + ending
        )
    first, stop = _cells(tables, pair, model)
    for cell in range(first, stop):
        ending = tables.next_classes[tables.cells[cell, NEXT_CLASSES], end]
        emissions[token, CLOSE, tables.cells[cell, CLASS]] = tables.terms[cell, CLOSING] + ending


@inlined
def _step(state: State, token: int, lattice: Lattice) -> None:
    """Score every way from the token before to this one."""
    tables, previous, pair = state.tables, state.pairs[token - 1], state.pairs[token]
    model = int(is_unknown(tables, previous) | is_unknown(tables, pair))
    _close(tables, previous, model, np.uint64(token), lattice)
    _open(tables, pair, model, np.uint64(token), lattice)
    _continue(state, previous, pair, model, np.uint64(token), lattice)


@inlined
def _close(tables: Tables, previous: int, model: int, token: np.uint64, lattice: Lattice) -> None:
    """+end+ after the previous pair, and the choice of the next class."""
    emissions, switches = lattice.emissions, lattice.switches
    class_count, width = switches.shape[1:]
    earlier = token - np.uint64(1)
    for lane in range(0, width, lanes.WIDTH):
        closing = lanes.load(tables.defaults, (model, 0, CLOSING, lane))
        lanes.store(emissions, (earlier, CLOSE, lane), closing)
    for name_class in range(class_count):
        _switch(tables, model * (class_count + 1) + name_class, model, name_class, token, switches)
    first, stop = _cells(tables, previous, model)
    for cell in range(first, stop):
        name_class = tables.cells[cell, CLASS]
        emissions[earlier, CLOSE, name_class] = tables.terms[cell, CLOSING]
        row = tables.cells[cell, NEXT_CLASSES]
        _switch(tables, row, model, name_class, token, switches)


@inlined
def _switch(
    tables: Tables, row: int, model: int, name_class: int, token: np.uint64, switches: Scores
) -> None:
    for lane in range(0, switches.shape[2], lanes.WIDTH):
        leftover = lanes.load(tables.leftovers, (model, name_class, lane))
        score = lanes.load(tables.next_classes, (row, lane)) + leftover
        lanes.store(switches, (token, name_class, lane), score)


@inlined
def _open(tables: Tables, pair: int, model: int, token: np.uint64, lattice: Lattice) -> None:
    emissions, switches = lattice.emissions, lattice.switches
    for lane in range(0, emissions.shape[2], lanes.WIDTH):
        opening = lanes.load(tables.defaults, (model, tables.features[pair], OPENING, lane))
        lanes.store(emissions, (token, OPEN, lane), opening)
    first, stop = _cells(tables, pair, model)
    for cell in range(first, stop):
        name_class, row = tables.cells[cell, CLASS], tables.cells[cell, FIRST_WORDS]
        emissions[token, OPEN, name_class] = tables.terms[cell, OPENING]
        for previous in range(np.uint64(switches.shape[1] if row else 0)):
            switches[token, previous, name_class] += tables.first_words[row, previous]


@inlined
def _continue(
    state: State, previous: int, pair: int, model: int, token: np.uint64, lattice: Lattice
) -> None:
    tables, shares, emissions = state.tables, state.shares, lattice.emissions
    for lane in range(0, emissions.shape[2], lanes.WIDTH):
        lanes.store(shares, (0, lane), lanes.load(tables.defaults, (model, 0, UNIGRAM_SHARE, lane)))
        lanes.store(
            shares, (1, lane), lanes.load(tables.defaults, (model, 0, FACTORED_SHARE, lane))
        )
    first, stop = _cells(tables, previous, model)
    for cell in range(first, stop):
        name_class = tables.cells[cell, CLASS]
        shares[0, name_class] = tables.terms[cell, UNIGRAM_SHARE]
        shares[1, name_class] = tables.terms[cell, FACTORED_SHARE]
    for lane in range(0, emissions.shape[2], lanes.WIDTH):
        factored = lanes.load(tables.defaults, (model, tables.features[pair], FACTORED, lane))
        lanes.store(emissions, (token, CONTINUE, lane), factored * lanes.load(shares, (1, lane)))
    first, stop = _cells(tables, pair, model)
    for cell in range(first, stop):
        name_class = tables.cells[cell, CLASS]
        emissions[token, CONTINUE, name_class] = (
            shares[0, name_class] * tables.terms[cell, UNIGRAM]
            + shares[1, name_class] * tables.terms[cell, FACTORED]
        )
    bigrams, slot = tables.bigrams, _bigram_slot(tables, previous, pair)
    while bigrams[slot, TERM]:
        matches = (bigrams[slot, PREVIOUS] == previous) & (bigrams[slot, PAIR] == pair)
        term = tables.bigram_terms[slot, TERM] * np.float32(matches)
        emissions[token, CONTINUE, bigrams[slot, IN_CLASS]] += term
        slot += np.uint64(1)
    for name_class in range(np.uint64(lattice.switches.shape[1])):
        emissions[token, CONTINUE, name_class] = np.log(emissions[token, CONTINUE, name_class])
