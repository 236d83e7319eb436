"""The HMM with a weighted emission of each unknown word's informativeness."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from identifinder.decoding.lattice import Lattice
from identifinder.decoding.model import Decoder, Explanation
from identifinder.errors import ModelError, warn
from identifinder.informativeness import Statistics
from identifinder.informativeness.buckets import BUCKET_COUNT
from identifinder.informativeness.statistics import FEWEST_DOCUMENTS
from identifinder.kernels.lanes import padded
from identifinder.kernels.tables import find_all
from identifinder.presets.classic.counts import FEATURE_COUNT, features_in_place
from identifinder.presets.classic.filling import new_state
from identifinder.presets.classic.model import ClassicModel
from identifinder.presets.informative.counts import STATE_MOVES
from identifinder.presets.informative.kernel import Emission, States, tag_batch
from identifinder.presets.informative.sources import (
    ADAPTED,
    NO_BUCKETS,
    SOURCES,
    WordBuckets,
    bucket_limit,
    in_words,
    merged,
    scored_buckets,
)
from identifinder.support.arrays import Bytes, Keys, Scores
from identifinder.support.container import Arrays, Metadata, checked_array
from identifinder.support.progress import announce
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import vocabulary

# Far beyond what training gives, and still safe to add up.
_LARGEST_MAGNITUDE = 100.0


@dataclass(frozen=True, eq=False)
class InformativeModel:
    per_token: ClassVar[bool] = True
    hidden: ClassVar[int] = 0

    hmm: ClassicModel
    sources: dict[int, WordBuckets]  # every source; one without words emits nothing
    ratios: Scores  # see count_ratios
    weights: Scores  # [source]

    @property
    def class_count(self) -> int:
        return self.hmm.class_count

    @cached_property
    def _buckets(self) -> tuple[Keys, Bytes]:
        return merged(self.sources)

    def emission(self, weights: Scores) -> Emission:
        used = [len(self.sources[source].keys) > 0 for source in range(len(SOURCES))]
        scores = np.zeros((*self.ratios.shape[:-1], padded(self.class_count)), np.float32)
        scores[..., : self.class_count] = (self.ratios.T * (weights * used)).T
        return Emission(*self._buckets, scores)

    def decoder(self, longest_document: int, weights: Scores | None = None) -> Decoder:
        """``weights`` stand in for the model's own, to try them out."""
        emission = self.emission(self.weights if weights is None else weights)
        state = States(new_state(self.hmm.tables, longest_document), emission)
        return Decoder(tag_batch, state, longest_document)

    def explain(self, tokens: Tokens, bias: float = 0.0) -> Explanation:
        parts, known, _ = self.hmm.explain(tokens)
        ids, _, words = vocabulary(tokens)
        table, buckets, scores = self.emission(self.weights)
        buckets = buckets[find_all(table, words.folded_keys)]
        features = features_in_place(words.features[ids], tokens)[~known, None]
        emissions, switches = (np.zeros_like(part) for part in parts["later word"])
        emitted = scores[np.arange(len(SOURCES)), features, buckets[ids[~known]]]
        emissions[~known, : len(STATE_MOVES)] = emitted.sum(axis=1)
        descriptions = [in_words(row) for row in buckets]
        parts["informativeness"] = Lattice(emissions, switches)
        return Explanation(parts, known, [descriptions[word] for word in ids])

    def adapt(self, statistics: Statistics) -> Self:
        if not self.weights[ADAPTED]:
            announce("Adapting did not help this model on held-out text, so it changes no tag.")
        words = NO_BUCKETS
        if statistics.total_documents >= FEWEST_DOCUMENTS:
            words = scored_buckets(statistics.scores(), ADAPTED)
        else:
            warn(
                f"the collection is too small to adapt to: that takes {FEWEST_DOCUMENTS} "
                f"documents, not {statistics.total_documents}, so only stored statistics are used"
            )
        return replace(self, sources={**self.sources, ADAPTED: words})

    def summary(self) -> dict[str, str | int | float]:
        summary = self.hmm.summary()
        for source, name in enumerate(SOURCES):
            if size := len(self.sources[source].keys):
                summary[f"words scored in the {name}"] = size
            if size or source == ADAPTED:
                summary[f"weight of the {name}"] = round(float(self.weights[source]), 2)
        return summary

    def arrays(self, self_contained: bool = False) -> tuple[Metadata, Arrays]:
        metadata, arrays = self.hmm.arrays()
        for source, (keys, values) in self.sources.items():
            arrays |= {f"scored_words_{source}": keys, f"buckets_{source}": values}
        return metadata, {**arrays, "ratios": self.ratios, "weights": self.weights}

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> Self:
        hmm = ClassicModel.from_arrays(metadata, arrays)
        sources = {}
        for source in range(len(SOURCES)):
            keys = checked_array(arrays, f"scored_words_{source}", np.uint64, (None,))
            name, limit = f"buckets_{source}", bucket_limit(source)
            values = checked_array(arrays, name, np.uint8, keys.shape, below=limit)
            sources[source] = WordBuckets(keys, values)
        shape = (len(SOURCES), FEATURE_COUNT, BUCKET_COUNT, len(STATE_MOVES), hmm.class_count)
        ratios = checked_array(arrays, "ratios", np.float32, shape)
        weights = checked_array(arrays, "weights", np.float32, shape[:1])
        if max(np.abs(ratios).max(), np.abs(weights).max()) > _LARGEST_MAGNITUDE:
            raise ModelError("the file is damaged: its informativeness scores are out of range")
        return cls(hmm, sources, ratios, weights)
