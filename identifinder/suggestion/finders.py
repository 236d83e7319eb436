"""Three ways to see names in a batch: a model, a list of terms, and informativeness."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from identifinder.informativeness import Scores
from identifinder.suggestion.batch import Batch, Names
from identifinder.support.arrays import Doubles
from identifinder.tagger.always_tag import NameList
from identifinder.tagger.tagger import Tagger
from identifinder.text import rules
from identifinder.text.vocabulary import folded_words

Finder = Callable[[Batch], Names]

# A model's doubts lie as much in what it nearly found as in what it found.
RECALL = 2.0
_LEAST_SHOWN = 0.4
# No person's labels stand behind a first model: its every name is in doubt, and few are shown.
_FIRST_LEAST_DOUBT, _FIRST_LEAST_SHOWN = 0.2, 0.8
# A word with this residual IDF, in bits, is as bursty as names are.
_FULL_BURST = 1.5
_LEAST_INFORMATIVENESS = 0.3


def by_model(tagger: Tagger, *, first: bool = False) -> Finder:
    least_doubt = _FIRST_LEAST_DOUBT if first else 0
    least_shown = _FIRST_LEAST_SHOWN if first else _LEAST_SHOWN

    def find(batch: Batch) -> Names:
        spans = tagger.spans(batch.texts, confidence=True, recall=RECALL)
        assert spans.confidence is not None
        offsets = batch.tokens.offsets[spans.document]
        labels = np.array(spans.labels, object)[spans.label]
        labels[spans.confidence < least_shown] = None
        places = spans.start + offsets, spans.end + offsets
        doubts = np.maximum(1 - spans.confidence, least_doubt)
        return Names(*places, labels, spans.confidence.astype(object), doubts)

    return find


def by_list(terms: Mapping[str, Sequence[str]]) -> Finder:
    entries = [(term, label) for label, listed in enumerate(terms.values()) for term in listed]
    matcher = NameList(entries, None, rules.VERSION)

    def find(batch: Batch) -> Names:
        documents, starts, ends, labels = np.array(matcher.find(batch.tokens), int).reshape(-1, 4).T
        offsets = batch.tokens.offsets[documents]
        named = np.array(list(terms), object)[labels]
        unknown = np.full(len(named), None)
        return Names(starts + offsets, ends + offsets, named, unknown, np.ones(len(named)))

    return find


def by_informativeness(scores: Scores) -> Finder:
    def find(batch: Batch) -> Names:
        doubts = informativeness(batch, scores)
        chosen = doubts > _LEAST_INFORMATIVENESS
        unknown = np.full(chosen.sum(), None)
        places = batch.tokens.starts[chosen], batch.tokens.ends[chosen]
        return Names(*places, unknown, unknown, doubts[chosen])

    return find


def informativeness(batch: Batch, scores: Scores) -> Doubles:
    """[token] from 0 to 1: how far its word keeps to a few documents and recurs in them."""
    words = folded_words(batch.tokens, batch.word_firsts)
    # A word that the scores lack has the place -1.
    bursts = np.append(scores.ridf, 0)[scores.find(words)]
    lettered = np.array([any(map(str.isalpha, word)) for word in words], bool)
    shares: Doubles = (np.clip(bursts / _FULL_BURST, 0, 1) * lettered)[batch.word_ids]
    return shares
