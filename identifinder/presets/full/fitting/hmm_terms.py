"""The HMM's terms as features of ``full``: held out for fitting, and then weighted into rows."""

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN
from identifinder.kernels.tables import MISSING, distinct
from identifinder.labelled.corpus import Corpus
from identifinder.presets.full.features import separable as hmm
from identifinder.presets.full.features import word_features as features
from identifinder.presets.full.features.extraction import AS_WRITTEN, Features
from identifinder.presets.full.weights import FeatureRows, coarse
from identifinder.support.arrays import Keys, Mask, Scores


class HmmTerms:
    """A base model has an HMM of its own, and which words that one knows must not change.

    So ``on_a_base``, terms are stored with the plain word feature, and _UNK_ has none.
    """

    def __init__(self, corpus: Corpus, found: Features, on_a_base: bool) -> None:
        words, word_firsts = distinct(found.words.folded_keys)
        bigrams, bigram_firsts = distinct(found.pair_keys)
        template = features.WORD if on_a_base else features.HMM_WORD
        self._word_keys = found.words.keys[word_firsts, template]
        self._bigram_keys = found.pair_keys[bigram_firsts]
        self._hmm = hmm.SeparableHmm(corpus, words[found.word_ids[AS_WRITTEN]], bigrams)

        terms = self._hmm.jackknifed()
        unknown = terms.word_rows == MISSING
        # _UNK_ comes with its word feature, which differs in the two views of the text.
        keys = np.ascontiguousarray(found.words.keys[:, features.HMM_UNKNOWN])
        kinds, firsts = distinct(keys)
        as_written, without_case = (
            self._hmm.unknown_terms(kinds[view], len(firsts), unknown) for view in found.word_ids
        )
        caseless = found.settings[firsts] == features.CASELESS
        self._unknown_keys = keys[firsts]
        self._unknown_terms = np.where(caseless[:, None, None], without_case, as_written)
        self._unknown_terms[slice(None) if on_a_base else features.EDGE] = 0

        rows = np.where(unknown, len(terms.words) + kinds[found.word_ids], terms.word_rows)
        # Here ``word_rows`` is [view, token].
        self.jackknifed = terms._replace(
            words=np.concatenate([terms.words, self._unknown_terms]),
            word_rows=rows.astype(np.int32),
        )

    def weighted(self, weights: Scores, counted: Mask) -> tuple[FeatureRows, Keys, Scores]:
        """From the ``counted`` tokens: the rows of words, and the keys and terms of bigrams."""
        terms = self._hmm.terms(counted)
        keys = np.append(self._word_keys[terms.word_rows != MISSING], self._unknown_keys)
        scores = np.concatenate([terms.words, self._unknown_terms]) * weights[: hmm.WORD_TERMS]
        own, following = np.zeros((2, len(keys), len(MOVES), scores.shape[2]), np.float32)
        own[:, [OPEN, CONTINUE, CLOSE]] = scores[:, [hmm.FIRST_WORD, hmm.LATER_WORD, hmm.END]]
        following[:, [OPEN, CONTINUE]] = scores[:, [hmm.NEXT_CLASS, hmm.BACK_OFF]]
        words = FeatureRows(
            np.tile(keys, 2),
            np.repeat([features.SELF, features.BEFORE], len(keys)),
            coarse(np.concatenate([own, following])),
        )
        seen = terms.bigram_rows != MISSING
        return words, self._bigram_keys[seen], terms.bigrams * weights[hmm.BIGRAM]
