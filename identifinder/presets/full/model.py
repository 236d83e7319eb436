"""The model of the preset ``full``."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from identifinder.decoding.lattice import MOVES, legal_switches
from identifinder.decoding.model import Decoder, Explanation
from identifinder.errors import ModelError, warn
from identifinder.kernels.lanes import padded
from identifinder.kernels.tables import sieve_of, table_of
from identifinder.lexicon import Lexicon, shipped
from identifinder.presets.full.features import context
from identifinder.presets.full.features.knowledge import BUCKET_VALUES, index_buckets, index_lexicon
from identifinder.presets.full.features.vectors import CASINGS, input_bounds
from identifinder.presets.full.features.word_features import OFFSETS, Knowledge
from identifinder.presets.full.tagging.kernel import FullDecoder
from identifinder.presets.full.tagging.word_cache import SharedWords
from identifinder.presets.full.weights import StoredWeights, Tables, pair_sums, row_counts
from identifinder.support.arrays import bounds_of
from identifinder.support.container import Arrays, Metadata, checked_array, checked_sparse, sparse
from identifinder.text.phrases import Phrases, index_phrases
from identifinder.text.scanner import Tokens

if TYPE_CHECKING:
    from identifinder.informativeness import Statistics

_FEWEST_DOCUMENTS = 20
# Room for a passage of raw text, so that a decoder is made only once.
_USUAL_DOCUMENT = 1 << 15


class Background(NamedTuple):
    """What a model knows of words and names, apart from its weights."""

    lexicon: Lexicon | None
    knowledge: Knowledge
    phrases: Phrases
    list_count: int
    gazetteers: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FullModel:
    per_token: ClassVar[bool] = False

    weights: StoredWeights
    background: Background
    hidden: int = 0
    second_pass: float = 0.0  # its strength

    @property
    def class_count(self) -> int:
        return len(self.weights.switches)

    @cached_property
    def tables(self) -> Tables:
        weights = self.weights
        firsts = bounds_of(row_counts(weights.feature_positions))[:-1].astype(np.int64)
        return Tables(
            weights,
            table_of(weights.feature_keys, firsts << 8 | weights.feature_positions),
            table_of(weights.pair_keys),
            sieve_of(weights.pair_keys),
            pair_sums(weights),
            input_bounds(len(weights.vector_centre)),
            weights.switches + legal_switches(self.class_count),
            self.background.knowledge,
            self.background.phrases,
            self.class_count - self.hidden,
            self.second_pass,
        )

    @cached_property
    def words(self) -> SharedWords:
        return SharedWords(self.tables)

    def decoder(self, longest_document: int) -> Decoder:
        return FullDecoder(self.words, max(longest_document, _USUAL_DOCUMENT))

    def explain(self, tokens: Tokens, bias: float = 0.0) -> Explanation:
        from identifinder.presets.full.tagging.parts import explain

        return explain(self, tokens, bias)

    def adapt(self, statistics: "Statistics") -> "FullModel":
        from identifinder.presets.full.features.collection import collection_buckets, merged_buckets

        if statistics.total_documents < _FEWEST_DOCUMENTS:
            warn(f"word statistics need {_FEWEST_DOCUMENTS} documents, so adapting changes nothing")
            return self
        buckets = merged_buckets(collection_buckets(statistics), self.background.knowledge.buckets)
        knowledge = self.background.knowledge._replace(buckets=buckets)
        return replace(self, background=self.background._replace(knowledge=knowledge))

    def summary(self) -> dict[str, str | int | float]:
        summary: dict[str, str | int | float] = {
            "word features": len(self.weights.feature_keys),
            "word pairs": len(self.weights.pair_keys),
            "words with statistics": len(self.background.knowledge.buckets.keys),
            "gazetteers": ", ".join(self.background.gazetteers) or "none",
            "second pass": "yes" if self.second_pass else "no",
            "lexicon": "none",
        }
        if lexicon := self.background.lexicon:
            summary["lexicon"] = f"{lexicon.name}, {len(lexicon):,} words"
            summary["lexicon licence"] = lexicon.licence or "not recorded"
        return summary

    def arrays(self, self_contained: bool = False) -> tuple[Metadata, Arrays]:
        described, lexicon_arrays = shipped.stored(self.background.lexicon, self_contained)
        metadata = {
            "lexicon": described,
            "lists": self.background.list_count,
            "gazetteers": self.background.gazetteers,
            "hidden": self.hidden,
            "second_pass": self.second_pass,
        }
        weights = self.weights._asdict()
        for name in ("feature_rows", "pair_rows"):
            weights |= sparse(name, weights.pop(name))
        return metadata, {
            **weights,
            **lexicon_arrays,
            "bucket_keys": self.background.knowledge.buckets.keys,
            "buckets": self.background.knowledge.buckets.values,
            "phrase_keys": self.background.phrases.keys,
            "phrase_lists": self.background.phrases.values,
        }

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> Self:
        lexicon = shipped.restored(metadata["lexicon"], arrays)
        list_count = int(metadata["lists"])
        if list_count < 0:
            raise ModelError("the file is damaged: it has a negative number of name lists")
        weights = _checked_weights(arrays, lexicon.dimensions if lexicon else 0, list_count)
        keys = checked_array(arrays, "bucket_keys", np.uint64, (None,))
        buckets = index_buckets(
            keys, checked_array(arrays, "buckets", np.uint8, (len(keys),), below=BUCKET_VALUES)
        )
        keys = checked_array(arrays, "phrase_keys", np.uint64, (None,))
        lists = checked_array(arrays, "phrase_lists", np.int32, (len(keys),), below=list_count + 1)
        knowledge = Knowledge(index_lexicon(lexicon), buckets)
        gazetteers = tuple(map(str, metadata["gazetteers"]))
        background = Background(
            lexicon, knowledge, index_phrases(keys, lists), list_count, gazetteers
        )
        hidden, second_pass = int(metadata["hidden"]), float(metadata["second_pass"])
        if not (0 <= hidden < len(weights.switches) and 0 <= second_pass <= 100):
            raise ModelError("the file is damaged: its description is out of range")
        return cls(weights, background, hidden, second_pass)


def _checked_weights(arrays: Arrays, dimensions: int, list_count: int) -> StoredWeights:
    class_count = len(checked_array(arrays, "switches", np.float32, (None, None)))
    row = (len(MOVES), padded(class_count))
    keys = checked_array(arrays, "feature_keys", np.uint64, (None,))
    positions = checked_array(
        arrays, "feature_positions", np.uint8, (len(keys),), below=1 << len(OFFSETS)
    )
    pair_keys = checked_array(arrays, "pair_keys", np.uint64, (None,))
    inputs = int(input_bounds(dimensions)[-1])
    return StoredWeights(
        keys,
        positions,
        checked_sparse(arrays, "feature_rows", np.int16, (int(row_counts(positions).sum()), *row)),
        pair_keys,
        checked_sparse(arrays, "pair_rows", np.int16, (len(pair_keys), row[0] + 1, row[1])),
        checked_array(arrays, "context_rows", np.int16, (context.table_size(list_count), *row)),
        checked_array(arrays, "vector_weights", np.float32, (CASINGS, inputs, *row)),
        checked_array(arrays, "vector_centre", np.float32, (dimensions,)),
        checked_array(arrays, "switches", np.float32, (class_count, row[1])),
    )
