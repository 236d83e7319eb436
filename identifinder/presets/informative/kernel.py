"""The kernel of the ``informative`` preset: the HMM's lattice, and then the unknown words."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.search import Search, decode_sentence
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.tables import find
from identifinder.presets.classic.filling import State, fill_sentence, is_unknown
from identifinder.support.arrays import Bytes, Keys, Scores
from identifinder.text.scanner import Tokens
from identifinder.text.words import FOLDED, spell, word_key


class Emission(NamedTuple):
    words: Keys  # a table from a case-folded word to its row of buckets
    buckets: Bytes  # [word, source]; the last row is for a word that is not in the table
    scores: Scores  # [source, feature, bucket, move, class] weighted and padded


class States(NamedTuple):
    hmm: State
    emission: Emission


@kernel
def tag_batch(state: States, tokens: Tokens, search: Search) -> int:
    hmm, emission = state.hmm, state.emission
    count = 0
    for document in range(len(tokens.document_bounds) - 1):
        first, stop = tokens.document_bounds[document], tokens.document_bounds[document + 1]
        for sentence in range(first, stop):
            fill_sentence(hmm, tokens, sentence, search.lattice)
            _emit(hmm, emission, tokens, sentence, search.lattice.emissions)
            count = decode_sentence(search, tokens, document, sentence, count)
    return count


@inlined
def _emit(hmm: State, emission: Emission, tokens: Tokens, sentence: int, emissions: Scores) -> None:
    first = np.int64(tokens.sentence_bounds[sentence])
    for token in range(tokens.sentence_bounds[sentence + 1] - first):
        if not is_unknown(hmm.tables, hmm.pairs[token]):
            continue
        start, end = tokens.starts[first + token], tokens.ends[first + token]
        length = spell(tokens.codes, tokens.characters, start, end, hmm.spelling)
        word = find(emission.words, word_key(hmm.spelling, FOLDED, 0, length))
        feature = hmm.tables.features[hmm.pairs[token]]
        for source in range(emission.scores.shape[0]):
            bucket = emission.buckets[word, source]
            for move in range(emission.scores.shape[3]):
                for lane in range(0, emissions.shape[2], lanes.WIDTH):
                    score = lanes.load(emission.scores, (source, feature, bucket, move, lane))
                    score += lanes.load(emissions, (token, move, lane))
                    lanes.store(emissions, (token, move, lane), score)
