"""A model from a list of terms and raw text, good enough to find names that the list lacks."""

import warnings
from collections import Counter

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document
from identifinder.informativeness import Scores
from identifinder.suggestion.batch import Batch, Names
from identifinder.suggestion.finders import informativeness
from identifinder.support.arrays import Mask
from identifinder.support.progress import showing_progress
from identifinder.tagger.tagger import Tagger
from identifinder.training import train

_SENTENCES_A_TERM = 8
_MOST_SENTENCES = 1000
_LONGEST_SENTENCE = 200
# Random sentences for each one with a term, to show what ordinary text is like.
_OTHERS = 0.5
_MAY_BE_A_NAME = 0.12
# A word that makes up more of the text, as "of" does, says nothing by being in a term.
_COMMON_SHARE = 0.005


def first_model(sample: Batch, matches: Names, scores: Scores) -> Tagger | None:
    """Trained on sentences that hold a term, or None if there are none."""
    documents = _examples(sample, matches, _may_be_names(sample, matches, scores))
    if not documents:
        return None
    # What training has to say about these labels would only mislead.
    with showing_progress(False), warnings.catch_warnings(action="ignore"):
        return train(documents, unlabelled=sample.texts)


def _may_be_names(sample: Batch, matches: Names, scores: Scores) -> Mask:
    """[token] informative words, and the words of terms. They are unknown, and not "no name".

    Otherwise the model would learn that only what is listed is a name, and know only the list.
    """
    places = np.arange(len(sample.word_ids))
    words, (firsts, stops) = sample.keys(places, places + 1), sample.covered(matches)
    in_terms = np.searchsorted(firsts, places, "right") > np.searchsorted(stops, places, "right")
    _, ids, counts = np.unique(words, return_inverse=True, return_counts=True)
    shared = np.isin(words, words[in_terms]) & (counts[ids] < _COMMON_SHARE * len(words))
    unknown: Mask = shared | (informativeness(sample, scores) > _MAY_BE_A_NAME)
    return unknown


def _examples(sample: Batch, matches: Names, unknown: Mask) -> list[Document]:
    """A few sentences for each term, so that the commonest do not stand for all."""
    bounds, (firsts, stops) = sample.sentence_bounds(matches), sample.covered(matches)
    owners, keys = np.searchsorted(bounds, firsts, "right") - 1, sample.keys(firsts, stops)
    seen: Counter[int] = Counter()
    chosen: set[int] = set()
    random, is_short = np.random.default_rng(0), np.diff(bounds) <= _LONGEST_SENTENCE
    for match in random.permutation(len(keys)):
        sentence = owners[match]
        if (
            is_short[sentence]
            and seen[keys[match]] < _SENTENCES_A_TERM
            and len(chosen) < _MOST_SENTENCES
        ):
            seen[keys[match]] += 1
            chosen.add(sentence)
    chosen.update(random.permutation(np.flatnonzero(is_short))[: int(_OTHERS * len(chosen))])
    documents = []
    for first, stop in (bounds[sentence : sentence + 2] for sentence in sorted(chosen)):
        hidden = first + np.flatnonzero(unknown[first:stop])
        spans = np.column_stack([sample.tokens.starts[hidden], sample.tokens.ends[hidden]])
        unlabelled = (spans - sample.tokens.starts[first]).tolist()
        documents.append(
            replace(sample.document(first, stop, matches), unlabelled_spans=unlabelled)
        )
    return documents
