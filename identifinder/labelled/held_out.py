"""How a model does on sentences that it was not trained on."""

from dataclasses import dataclass

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.decoding.model import Decoder, Model, search_batch
from identifinder.decoding.search import CLASS, FIRST, STOP
from identifinder.labelled.corpus import FOLDS, UNKNOWN, Corpus
from identifinder.support.arrays import Array, Doubles, Mask, owners_of

# A tenth of a large corpus is more than is needed to choose a few numbers.
_MOST_HELD_OUT_TOKENS = 200_000
_STRETCH = 10_000
# For skipping: names to compare, the share that may change, and the F1 that may be lost.
_FEWEST_COMPARED, _MOST_CHANGED, _MOST_LOST = 2_000, 0.002, 0.0004


@dataclass(frozen=True)
class Assessment:
    """The names that a model found in held-out sentences."""

    probabilities: Doubles
    correct: Mask
    gold_count: int

    @property
    def f1(self) -> float:
        return 2 * int(self.correct.sum()) / max(len(self.correct) + self.gold_count, 1)


def held_out_sentences(corpus: Corpus) -> Mask:
    """About a tenth of the sentences; none if that would leave either part without names."""
    held: Mask = corpus.folds == FOLDS // 2
    bounds = corpus.tokens.sentence_bounds
    stride = int(np.diff(bounds)[held].sum()) // _MOST_HELD_OUT_TOKENS + 1
    # Whole documents are kept or dropped, and a long one a stretch at a time.
    stretches = owners_of(corpus.tokens.document_bounds) + bounds[:-1] // _STRETCH
    held[held] = np.unique(stretches[held], return_inverse=True)[1] % stride == 0
    names_held = held[corpus.sentence_ids[corpus.names[:, 0]]]
    return held if 0 < names_held.sum() <= len(names_held) / 2 else np.zeros_like(held)


def assess(
    model: Model, corpus: Corpus, *, bias: float = 0.0, decoder: Decoder | None = None
) -> Assessment:
    """Names that nobody was asked to label count neither for nor against the model."""
    search = search_batch(model, corpus.tokens, decoder, bias=bias, confidence=True)
    firsts, stops, classes = (search.names[:, column] for column in (FIRST, STOP, CLASS))
    size = len(corpus.classes) + 1

    def keys(firsts: Array, stops: Array, classes: Array) -> Array:
        return (firsts.astype(np.int64) * size + stops) * corpus.class_count + classes

    correct = np.isin(keys(firsts, stops, classes), keys(*corpus.names.T))
    correct &= corpus.findable(firsts, stops)
    gold = corpus.classes[firsts]
    hidden = (gold == NOT_A_NAME) & corpus.unannotated[corpus.sentence_ids[firsts], classes]
    judged = ~hidden & (gold != UNKNOWN)
    probabilities = search.probabilities[judged].astype(np.float64)
    return Assessment(probabilities, correct[judged], len(corpus.names))


def skipping_is_harmless(model: Model, corpus: Corpus, bias: float) -> bool:
    """Whether passing over what is surely no name changes next to none of many names."""
    is_large = len(corpus.classes) > 2 * _MOST_HELD_OUT_TOKENS
    if is_large and (held := held_out_sentences(corpus)).any():
        corpus = corpus.select(held)
    if len(corpus.names) < _FEWEST_COMPARED:
        return False

    def found(skips: bool) -> set[tuple[int, ...]]:
        names = search_batch(model, corpus.tokens, bias=bias, skips=skips).names
        return set(map(tuple, names[:, FIRST:].tolist()))

    exact, quick = found(False), found(True)
    gold = set(map(tuple, corpus.names.tolist()))
    f1 = [2 * len(names & gold) / (len(names) + len(gold)) for names in (exact, quick)]
    return len(exact - quick) <= _MOST_CHANGED * len(exact) and f1[0] - f1[1] <= _MOST_LOST
