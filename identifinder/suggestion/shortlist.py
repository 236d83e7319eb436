"""The best and most varied sentences of a stream, in memory that does not grow with it.

A sentence is worth the doubt about its names, for each word that a person must read. A name that
is common in the collection counts for more, and one that a chosen sentence holds for less.
"""

import heapq
from collections import Counter
from typing import NamedTuple

import numpy as np

from identifinder.document import Document
from identifinder.suggestion.batch import Batch, Names
from identifinder.suggestion.labelled_text import LabelledText, squeezed
from identifinder.support.arrays import Array, Doubles

SPREAD_EXPONENT = 0.5
REPEAT_DISCOUNT = 0.4
# A name's spread is the number of stretches of this many tokens that hold it, out of at most
# so many. In a huge collection the commonest names would otherwise outweigh any doubt.
_STRETCH, _MOST_STRETCHES = 400, 500
_SLOTS = 2**22
_FEWEST_KEPT = 1000


class _Candidate(NamedTuple):
    document: Document
    slots: list[int]  # its distinct names
    doubts: Doubles  # for each word of its cost
    lot: float  # a tiny worth that depends on its words alone, and settles ties


class Shortlist:
    """Taking up a sentence costs as much as reading ``fixed_cost`` more words."""

    def __init__(self, wanted: int, labelled: LabelledText, fixed_cost: int, whole: bool) -> None:
        self._fixed_cost = fixed_cost
        self._wanted, self._labelled, self._whole = wanted, labelled, whole
        self._kept = max(2 * wanted, _FEWEST_KEPT // (10 if whole else 1))
        self._candidates: dict[str, _Candidate] = {}
        self._spread = np.zeros(_SLOTS, np.float32)
        self._stretches = 0.0
        self._known: Counter[int] = Counter()
        self._least = -1.0

    def discount(self, batch: Batch, names: Names) -> None:
        """Count these names as chosen already."""
        self._known.update(set(_slots(batch, names).tolist()))

    def add(self, batch: Batch, names: Names, shown: Names) -> None:
        """Judge a batch's sentences by ``names``, and pre-annotate them with ``shown``."""
        tokens, firsts, slots = batch.tokens, batch.covered(names)[0], _slots(batch, names)
        np.add.at(self._spread, np.unique(firsts // _STRETCH * _SLOTS + slots) % _SLOTS, 1)
        self._stretches += len(tokens.starts) / _STRETCH
        if self._whole:
            bounds = np.unique(tokens.sentence_bounds[tokens.document_bounds])
        else:
            bounds = batch.sentence_bounds(shown)
        # Each name once in a sentence, where it is most in doubt.
        order = np.argsort(-names.doubts, kind="stable")
        owners = np.searchsorted(bounds, firsts[order], "right") - 1
        pairs, places = np.unique(owners * _SLOTS + slots[order], return_index=True)
        owners, slots = np.divmod(pairs, _SLOTS)
        doubts = names.doubts[order][places] / (np.diff(bounds) + self._fixed_cost)[owners]
        lots = batch.keys(bounds[:-1], bounds[1:]) * (1e-9 / 2**64)
        worths = lots + np.bincount(owners, self._weighed(slots, doubts), len(lots))
        edges = np.searchsorted(owners, np.arange(len(bounds)))
        for unit in np.argsort(-worths, kind="stable").tolist():
            if worths[unit] <= self._least:
                break
            document = batch.document(bounds[unit], bounds[unit + 1], shown, whole=self._whole)
            text, own = squeezed(document.text), slice(edges[unit], edges[unit + 1])
            if text not in self._candidates and text not in self._labelled:
                candidate = _Candidate(
                    document, slots[own].tolist(), doubts[own].copy(), lots[unit]
                )
                self._candidates[text] = candidate
        if len(self._candidates) > 3 * self._kept:
            self._candidates = {text: self._candidates[text] for text in self._best(self._kept)}
            self._least = min(
                each.lot + self._weighed(each.slots, each.doubts).sum()
                for each in self._candidates.values()
            )

    def documents(self) -> list[Document]:
        return [self._candidates[text].document for text in self._best(self._wanted)]

    def _weighed(self, slots: Array | list[int], doubts: Doubles) -> Doubles:
        spread = self._spread[slots] / max(1, self._stretches / _MOST_STRETCHES)
        weighed: Doubles = doubts * np.maximum(spread, 1) ** SPREAD_EXPONENT
        return weighed

    def _best(self, count: int) -> list[str]:
        """Greedily. A choice only lowers the others' worth, so few need judging again after it."""
        texts, candidates = list(self._candidates), list(self._candidates.values())
        weights = [self._weighed(each.slots, each.doubts).tolist() for each in candidates]
        repeats = self._known.copy()

        def entry(place: int) -> tuple[float, int]:
            names = zip(candidates[place].slots, weights[place], strict=True)
            worth = sum(weight * REPEAT_DISCOUNT ** repeats[slot] for slot, weight in names)
            return -worth - candidates[place].lot, place

        heap = sorted(map(entry, range(len(candidates))))
        chosen: list[str] = []
        while heap and len(chosen) < count:
            _, place = heap[0]
            if (current := entry(place)) == heap[0]:
                heapq.heappop(heap)
                chosen.append(texts[place])
                repeats.update(candidates[place].slots)
            else:
                heapq.heapreplace(heap, current)
        return chosen


def _slots(batch: Batch, names: Names) -> Array:
    """Names are counted by hash in a table of fixed size. The few that collide share a count."""
    return (batch.keys(*batch.covered(names)) % np.uint64(_SLOTS)).astype(np.int64)
