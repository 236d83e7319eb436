"""Between a corpus and the optimiser: features become rows of weights, and fitted rows a model."""

from collections.abc import Collection

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN
from identifinder.kernels.lanes import padded
from identifinder.kernels.tables import MISSING, distinct
from identifinder.labelled.corpus import Corpus
from identifinder.lexicon.contents import MAX_PHRASE_LIST
from identifinder.presets.full.features import context, vectors
from identifinder.presets.full.features import separable as hmm
from identifinder.presets.full.features import word_features as features
from identifinder.presets.full.features.extraction import AS_WRITTEN, WITHOUT_CASE, extract
from identifinder.presets.full.features.word_features import ABSENT, OFFSETS, TEMPLATES, Knowledge
from identifinder.presets.full.fitting.likelihood import Examples
from identifinder.presets.full.fitting.optimiser import Weights
from identifinder.presets.full.weights import (
    BIGRAM_TERM,
    StoredWeights,
    fixed_point,
    pack_features,
    pack_pairs,
)
from identifinder.support.arrays import Array, Indices, Keys, Mask, Scores, bounds_of
from identifinder.text.phrases import Phrases

# A feature gets weights if it occurs once in so many tokens: for its own token, for a neighbour.
_RAREST_OWN, _RAREST_NEIGHBOUR = 2_000_000, 100_000
# A row with a smaller norm is not stored.
_WEAKEST = 0.03
# Finer weights would change no tag, and make a file that compresses badly.
_GRAIN = 1 / 64
_MOST_ROWS, _MOST_PAIRS = 250_000, 32_000


class Layout:
    """Numbers the features of a corpus.

    ``base`` holds weights that the fitted ones will be added to, and ``without`` names groups of
    features to leave out.
    """

    def __init__(
        self,
        corpus: Corpus,
        knowledge: Knowledge,
        phrases: Phrases,
        list_count: int,
        base: StoredWeights | None = None,
        without: Collection[str] = (),
    ) -> None:
        self._features = found = extract(corpus.tokens, knowledge, phrases)
        self._without, self._base = without, base
        self._context_size = self.row_count = context.table_size(list_count)
        self._row_keys: list[Keys] = []
        self._row_positions: list[Array] = []
        size = len(found.settings)
        counts = np.max([np.bincount(ids, minlength=size) for ids in found.word_ids], axis=0)
        counts[features.EDGE] = len(corpus.classes)
        word_rows, columns = self._number_word_features(counts)
        self._pair_start = self.row_count
        context_rows = np.concatenate([found.context_rows, self._number_pairs()], axis=2)

        folded_ids, self._folded_words = distinct(found.words.folded_keys)
        token_words = folded_ids[found.word_ids[AS_WRITTEN]]
        self._hmm = hmm.SeparableHmm(corpus, token_words, self._pair_ids)
        terms, term_rows = self._jackknifed_terms()
        word_vectors, table = self._vectors(knowledge)
        for block, group in enumerate((*context.GROUPS, "word pairs", "document")):
            if group in without:
                context_rows[:, :, block] = MISSING
        self.examples = Examples(
            corpus.tokens.sentence_bounds,
            corpus.classes,
            corpus.opens,
            corpus.unannotated,
            found.word_ids,
            word_rows,
            bounds_of(np.bincount([position for position, _ in columns], minlength=len(OFFSETS))),
            context_rows,
            (context.table_size(MAX_PHRASE_LIST), self._context_size),
            table,
            word_vectors,
            found.words.casings,
            vectors.input_bounds(table.shape[1]),
            terms.words,
            term_rows,
            terms.bigrams,
            terms.bigram_rows,
            np.zeros((2, 0, len(MOVES), padded(corpus.class_count)), np.float32),
        )

    def stored(self, weights: Weights, counted: Mask) -> StoredWeights:
        """The model with these weights, and an HMM counted on the tokens in ``counted``."""
        terms = self._hmm.terms(counted)
        fitted = weights.rows[self._context_size : self._pair_start]
        strong = _strongest(fitted, _MOST_ROWS)
        keys, positions = np.concatenate(self._row_keys), np.concatenate(self._row_positions)
        known = self._folded_words[np.flatnonzero(terms.word_rows != MISSING)]
        word_keys = self._features.words.keys
        # A base model has its own HMM, and which words that knows must not change.
        template = features.WORD if self._base else features.HMM_WORD
        hmm_keys = np.append(word_keys[known, template], self._unknown_keys)
        own, before = _term_rows(np.concatenate([terms.words, self._unknown_terms]), weights.terms)
        packed = pack_features(
            np.concatenate([keys[strong], hmm_keys, hmm_keys]),
            np.append(
                positions[strong], np.repeat([features.SELF, features.BEFORE], len(hmm_keys))
            ),
            _coarse(np.concatenate([fitted[strong], own, before])),
        )
        pairs = np.zeros((len(self._pair_keys), len(MOVES) + 1, fitted.shape[2]), np.float32)
        pairs[:, :BIGRAM_TERM] = weights.rows[self._pair_start :]
        rows = terms.bigram_rows[self._bigrams]
        seen = np.flatnonzero(rows != MISSING)
        weighted = terms.bigrams[rows[seen]] * weights.terms[hmm.BIGRAM]
        pairs[len(pairs) - len(rows) + seen, BIGRAM_TERM] = weighted
        strong = _strongest(pairs, _MOST_PAIRS)
        return StoredWeights(
            *packed,
            *pack_pairs(self._pair_keys[strong], _coarse(pairs[strong])),
            fixed_point(weights.rows[: self._context_size]),
            weights.vectors.copy(),
            self._centre,
            np.nan_to_num(weights.switches, neginf=0),
        )

    def _number_word_features(self, counts: Array) -> tuple[Indices, list[tuple[int, int]]]:
        """``[word, column]`` and each column's position and template, in order of position."""
        columns, tokens = {}, counts[features.EDGE]
        for number, template in enumerate(TEMPLATES):
            keys = np.ascontiguousarray(self._features.words.keys[:, number])
            if template.group in ("hmm", *self._without) or not keys.any():
                continue
            ids, firsts = distinct(keys)
            occurrences = np.bincount(ids, counts) * (keys[firsts] != ABSENT)
            for position in range(template.positions):
                kept = occurrences > tokens // (_RAREST_NEIGHBOUR if position else _RAREST_OWN)
                columns[position, number] = self._new_rows(kept)[ids]
                self._row_keys.append(keys[firsts[kept]])
                self._row_positions.append(np.full(kept.sum(), position))
        order = sorted(columns)
        return np.column_stack([columns[column] for column in order]), order

    def _number_pairs(self) -> Indices:
        """``[view, token, (pair, definition)]``. Definitions are stored among the pairs."""
        found, rows = self._features, []
        self._pair_keys = np.zeros(0, np.uint64)
        for keys in found.definitions, found.pair_keys:
            self._pair_ids, firsts = distinct(keys)
            kept = (np.bincount(self._pair_ids) > 1 + len(keys) // _RAREST_OWN) & (
                keys[firsts] != 0
            )
            rows.append(self._new_rows(kept)[self._pair_ids])
            self._pair_keys = np.append(self._pair_keys, keys[firsts[kept]])
        self._bigrams = np.flatnonzero(kept)
        both = np.stack([np.column_stack(rows[::-1])] * 2)
        both[WITHOUT_CASE, :, 1] = MISSING
        return both

    def _new_rows(self, kept: Mask) -> Indices:
        rows = np.where(kept, self.row_count + np.cumsum(kept) - 1, MISSING)
        self.row_count += int(kept.sum())
        return rows.astype(np.int32)

    def _jackknifed_terms(self) -> tuple[hmm.Terms, Indices]:
        """The terms with those of _UNK_ appended, and the row of each token in each view."""
        terms, found = self._hmm.jackknifed(), self._features
        keys = np.ascontiguousarray(found.words.keys[:, features.HMM_UNKNOWN])
        ids, firsts = distinct(keys)
        unknown = terms.word_rows == MISSING
        by_view = [
            self._hmm.unknown_terms(ids[view], len(firsts), unknown) for view in found.word_ids
        ]
        caseless = found.settings[firsts] == features.CASELESS
        self._unknown_keys = keys[firsts]
        self._unknown_terms = np.where(caseless[:, None, None], by_view[1], by_view[0])
        self._unknown_terms[slice(None) if self._base else features.EDGE] = 0
        rows = np.where(unknown, len(terms.words) + ids[found.word_ids], terms.word_rows)
        terms = terms._replace(words=np.concatenate([terms.words, self._unknown_terms]))
        if "hmm" in self._without:
            terms.words[:] = terms.bigrams[:] = 0
        return terms, rows.astype(np.int32)

    def _vectors(self, knowledge: Knowledge) -> tuple[Indices, Scores]:
        entries = self._features.words.entries
        used, places = np.unique(entries, return_inverse=True)
        # The EDGE has no entry, so the first of these is MISSING.
        table = vectors.vectors_of(knowledge.lexicon, used[1:])
        self._centre = self._base.vector_centre if self._base else table.sum(0) / max(len(table), 1)
        places = np.zeros_like(places) if "vectors" in self._without else places
        return (places - 1).astype(np.int32), table - self._centre


def _term_rows(terms: Scores, weights: Scores) -> tuple[Scores, Scores]:
    """The weighted HMM terms of words, as rows for their own tokens and for those after them."""
    weighted = terms * weights[: hmm.WORD_TERMS]
    own, before = np.zeros((2, len(terms), len(MOVES), terms.shape[2]), np.float32)
    own[:, [OPEN, CONTINUE, CLOSE]] = weighted[:, [hmm.FIRST_WORD, hmm.LATER_WORD, hmm.END]]
    before[:, [OPEN, CONTINUE]] = weighted[:, [hmm.NEXT_CLASS, hmm.BACK_OFF]]
    return own, before


def _coarse(rows: Scores) -> Scores:
    return np.asarray(np.rint(rows / _GRAIN) * _GRAIN)


def _strongest(rows: Scores, most: int) -> Array:
    flat = rows.reshape(len(rows), rows.shape[1] * rows.shape[2])
    strengths = np.sqrt(np.einsum("ij,ij->i", flat, flat))
    strong = np.flatnonzero(strengths > _WEAKEST)
    return np.sort(strong[np.argsort(-strengths[strong], kind="stable")[:most]])
