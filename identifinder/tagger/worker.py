"""One thread's means of running a model: its decoder, and buffers for single texts."""

import numpy as np

from identifinder.decoding.model import Model, longest_document, search_batch
from identifinder.decoding.search import Search, new_search
from identifinder.document import Entity
from identifinder.kernels.jit import bound, specialised
from identifinder.kernels.packing import pack
from identifinder.quantities.finder import Quantities, ShortTexts
from identifinder.support.arrays import recycling
from identifinder.tagger.model_file import Description
from identifinder.text import characters as ch
from identifinder.text.batching import LONGEST_BATCH, LONGEST_PASSAGE
from identifinder.text.scanner import END, Regions, Tokens, fill_tokens, room_for_tokens

# In characters: for a model whose lattice takes much memory for each token.
_SHORT_TEXT = 1000


class Worker:
    def __init__(
        self, model: Model, description: Description, quantities: Quantities | None
    ) -> None:
        # For the tokens of the batch in hand.
        self.allocate = recycling(LONGEST_BATCH)
        self._model = model
        self._labels = ("", *description.labels)
        self._bias = description.bias
        self._table = ch.table_of_version(description.scanner)
        self._quantities = quantities
        self._skips = description.skipping
        # For one text, allocating arrays would cost more than tagging.
        self._room = _SHORT_TEXT if model.per_token else LONGEST_PASSAGE
        self._decoder = model.decoder(self._room)
        self._is_ready_for_short_texts = False

    def search(self, tokens: Tokens, *, recall: float = 0.0, **wanted: bool) -> Search:
        if (longest := longest_document(tokens)) > self._decoder.longest_document:
            self._decoder = self._model.decoder(2 * longest)
        bias = self._bias + recall
        return search_batch(
            self._model, tokens, self._decoder, bias=bias, skips=self._skips, **wanted
        )

    def entities(self, text: str) -> list[Entity] | None:
        """The names in a text, or None if it is too long for the buffers or may need repair."""
        if len(text) >= self._room:
            return None
        if not self._is_ready_for_short_texts:
            self._prepare_for_short_texts()
        encoded = f"{text}\0".encode("utf-32-le", "surrogatepass")
        self._code_bytes[: len(encoded)] = encoded
        self._region[END] = len(text)
        is_suspect = not text.isascii() or "&" in text or ("\n" in text and "-" in text)
        if is_suspect and self._may_be_damaged(len(text)):
            return None
        self._scan()
        count = self._decode()
        if self._rules and (merged := self._rules.entities(text, count)) is not None:
            return merged
        entities, starts, ends = [], self._starts, self._ends
        for _, first, stop, name_class in self._names[:count].tolist() if count else ():
            start, end = starts[first], ends[stop - 1]
            entities.append(Entity(start, end, self._labels[name_class], text[start:end]))
        return entities

    def _may_be_damaged(self, length: int) -> bool:
        unusual = self._note_unusual(self._codes, self._table, length, self._places)
        return bool(unusual and ch.survey(self._codes[: length + 1], self._table))

    def _prepare_for_short_texts(self) -> None:
        self._codes = codes = np.zeros(self._room, np.uint32)
        self._places = np.zeros(self._room, np.int32)
        tokens = room_for_tokens(codes, self._table, np.zeros(2, np.int32))
        regions = Regions(np.zeros((1, 3), np.int32), np.arange(2, dtype=np.int32))
        search = new_search(
            self._model.class_count,
            per_token=self._model.per_token,
            longest_sentence=self._room,
            token_count=self._room,
            bias=self._bias,
            skips=self._skips,
        )
        # Python reads and writes one number of a memoryview faster than of an array.
        self._code_bytes, self._region = codes.data.cast("B"), regions.spans[0].data
        self._starts, self._ends, self._names = tokens.starts.data, tokens.ends.data, search.names
        self._note_unusual = specialised(ch.note_unusual, codes, self._table, 0, self._places)
        self._scan = bound(fill_tokens, pack(tokens), pack(regions))
        self._decode = self._decoder.bound(tokens, search)
        self._rules = (
            ShortTexts(self._quantities, tokens, search.names) if self._quantities else None
        )
        self._is_ready_for_short_texts = True
