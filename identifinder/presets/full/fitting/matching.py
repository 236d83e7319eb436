"""Which classes of a base model the user's labels are, judged by where both stand in the text."""

from collections.abc import Mapping, Sequence

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.decoding.model import search_batch
from identifinder.decoding.search import CLASS, FIRST, STOP
from identifinder.kernels.lanes import padded
from identifinder.labelled.corpus import UNKNOWN, Corpus
from identifinder.presets.full.fitting.base import Base
from identifinder.presets.full.model import FullModel
from identifinder.support.arrays import Array, Scores, bounds_of, owners_of

# A label may be a class that has this share of those of its names which the base finds at all.
_LEAST_PART = 0.25
# The classes of a label must find this share of its names.
_LEAST_FOUND = 0.35
# The labels of a class must hold this share of the names that it finds.
_LEAST_HELD = 0.3
# The base looks harder than it usually does, since the text may be strange to it.
_RECALL = 2.0
_ENOUGH_TOKENS = 50_000


def matched(model: FullModel, corpus: Corpus, given: Mapping[int, int]) -> Base:
    """``given`` maps classes of the corpus to the base's, whatever the text says."""
    if (stride := len(corpus.classes) // _ENOUGH_TOKENS) > 1:
        corpus = corpus.select(np.arange(len(corpus.unannotated)) % stride == 0)
    overlaps, found = _overlaps(model, corpus)
    counts = np.bincount(corpus.names[:, 2], minlength=corpus.class_count)
    fitting = overlaps * (overlaps >= _LEAST_PART * overlaps.sum(axis=0))
    fitting *= fitting.sum(axis=0) >= _LEAST_FOUND * counts
    fitting *= (fitting.sum(axis=1) >= _LEAST_HELD * found)[:, None]
    fitting *= fitting.sum(axis=0) >= _LEAST_FOUND * counts
    for own, old in {**given, NOT_A_NAME: NOT_A_NAME}.items():
        fitting[:, own] = np.arange(model.class_count) == old
    shares = (fitting / np.maximum(fitting.sum(axis=0), 1)).astype(np.float32)
    # Without its own class, a company would pass for the nearest thing that the user labels.
    # Such classes stay, most frequent first, in the lanes that would otherwise be padding.
    spare = [old for old in np.argsort(-found, kind="stable") if not shares[old].any()]
    hidden = spare[: padded(corpus.class_count) - corpus.class_count]
    return Base(model, np.hstack([shares, _columns(model, hidden)]), len(hidden), chosen=False)


def continued(model: FullModel, olds: Sequence[int | None]) -> Base:
    """For a base that the user chose. ``olds`` has its class for each label, if there is one."""
    hidden = range(model.class_count - model.hidden, model.class_count)
    return Base(model, _columns(model, [NOT_A_NAME, *olds, *hidden]), model.hidden, chosen=True)


def _columns(model: FullModel, olds: Sequence[int | None]) -> Scores:
    return np.asarray(np.arange(model.class_count)[:, None] == np.array(olds, object), np.float32)


def _overlaps(model: FullModel, corpus: Corpus) -> tuple[Array, Array]:
    """``[its class, class]`` counts of labelled names, and how many names it finds of each class.

    A labelled name counts for each class by the share of its tokens that the base puts there.
    """
    names = search_batch(model, corpus.tokens, bias=_RECALL).names
    theirs = np.zeros(len(corpus.classes), np.intp)
    tokens, owners = _tokens_of(names[:, FIRST], names[:, STOP])
    theirs[tokens] = names[owners, CLASS]
    firsts, stops, classes = corpus.names.T
    tokens, owners = _tokens_of(firsts, stops)
    overlaps = np.zeros((model.class_count, corpus.class_count))
    np.add.at(overlaps, (theirs[tokens], classes[owners]), 1 / (stops - firsts)[owners])
    overlaps[NOT_A_NAME] = 0
    judged = corpus.classes[names[:, FIRST]] != UNKNOWN
    return overlaps, np.bincount(names[judged, CLASS], minlength=model.class_count)


def _tokens_of(firsts: Array, stops: Array) -> tuple[Array, Array]:
    """Every token of some spans, and which span it is in."""
    bounds = bounds_of(stops - firsts)
    owners = owners_of(bounds)
    return firsts[owners] + np.arange(bounds[-1]) - bounds[owners], owners
