"""A corpus as the inputs of the weights: sparse rows, word vectors, HMM terms and opinions."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.tables import MISSING
from identifinder.labelled.corpus import Corpus
from identifinder.lexicon.contents import MAX_PHRASE_LIST
from identifinder.presets.full.features import context, vectors
from identifinder.presets.full.features.extraction import WITHOUT_CASE, Features, extract
from identifinder.presets.full.features.separable import Terms
from identifinder.presets.full.features.word_features import OFFSETS, Knowledge
from identifinder.presets.full.fitting.base import opinions
from identifinder.presets.full.fitting.hmm_terms import HmmTerms
from identifinder.presets.full.fitting.rows import Rows, number_rows
from identifinder.presets.full.model import Background, FullModel
from identifinder.support.arrays import Bytes, Indices, Mask, Scores, bounds_of


class Examples(NamedTuple):
    """What the fitting kernel reads. A view is the text as written, or without case."""

    # The labels.
    sentence_bounds: Indices
    classes: Indices  # [token]
    opens: Mask  # [token]
    unannotated: Mask  # [sentence, class]
    # Sparse features, as rows of weights or MISSING.
    word_ids: Indices  # [view, token]
    word_rows: Indices  # [word, column]
    column_bounds: Indices  # [position + 1]
    token_rows: Indices  # [view, token, (the context's blocks, pair, definition)]
    gazetteer_rows: tuple[int, int]  # the first, and the one after the last
    # Dense features.
    vectors: Scores  # [vector, dimension]
    word_vectors: Indices  # [word] or MISSING
    casings: Bytes  # [word]
    input_bounds: Indices  # [position + 1]
    terms: Terms
    opinions: Scores  # [view, token, score of a base model]


class Problem(NamedTuple):
    """The examples, and what it takes to make a model of weights that were fitted to them."""

    examples: Examples
    rows: Rows
    hmm: HmmTerms
    vector_centre: Scores


def problem_of(corpus: Corpus, background: Background, base: FullModel | None) -> Problem:
    found = extract(corpus.tokens, background.knowledge, background.phrases)
    context_size = context.table_size(background.list_count)
    rows = number_rows(found, context_size)
    hmm = HmmTerms(corpus, found, on_a_base=base is not None)
    word_vectors, table = _vectors(found, background.knowledge)
    centre = base.weights.vector_centre if base else table.sum(0) / max(len(table), 1)
    positions = [column.position for column in rows.words]
    examples = Examples(
        corpus.tokens.sentence_bounds,
        corpus.classes,
        corpus.opens,
        corpus.unannotated,
        found.word_ids,
        np.column_stack([block.rows for block in rows.words.values()]),
        bounds_of(np.bincount(positions, minlength=len(OFFSETS))),
        _token_rows(found, rows),
        (context.table_size(MAX_PHRASE_LIST), context_size),
        table - centre,
        word_vectors,
        found.words.casings,
        vectors.input_bounds(table.shape[1]),
        hmm.jackknifed,
        opinions(base, corpus.tokens),
    )
    return Problem(examples, rows, hmm, centre)


def _token_rows(found: Features, rows: Rows) -> Indices:
    pairs = np.stack([np.column_stack([rows.pairs.rows, rows.definitions.rows])] * 2)
    # Only capitals show that a word is an abbreviation.
    pairs[WITHOUT_CASE, :, 1] = MISSING
    return np.concatenate([found.context_rows, pairs], axis=2)


def _vectors(found: Features, knowledge: Knowledge) -> tuple[Indices, Scores]:
    """Each word's place in a table of the vectors in use, and that table."""
    used, places = np.unique(found.words.entries, return_inverse=True)
    # The EDGE has no entry, so the first of these is MISSING.
    return (places - 1).astype(np.int32), vectors.vectors_of(knowledge.lexicon, used[1:])
