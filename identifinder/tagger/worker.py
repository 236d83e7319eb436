"""One thread's means of running a model: its cache of words, and buffers for short texts."""

import numpy as np

from identifinder.decoding.model import Model, longest_document, search_batch
from identifinder.decoding.search import Search, new_search
from identifinder.document import Entity
from identifinder.kernels.jit import specialised
from identifinder.quantities.finder import Quantities, ShortTexts
from identifinder.tagger.model_file import Description
from identifinder.text import characters as ch
from identifinder.text.scanner import END, Regions, Tokens, fill_tokens, room_for_tokens

# In characters. Below this, allocating arrays would cost more than tagging.
SHORT_TEXT = 1000


class Worker:
    def __init__(
        self, model: Model, description: Description, quantities: Quantities | None
    ) -> None:
        self._model = model
        self._labels = ("", *description.labels)
        self._bias = description.bias
        self._table = ch.table_of_version(description.scanner)
        self._quantities = quantities
        self._decoder = model.decoder(SHORT_TEXT)
        self._short: Search | None = None

    def search(self, tokens: Tokens, *, recall: float = 0.0, **wanted: bool) -> Search:
        if (longest := longest_document(tokens)) > self._decoder.longest_document:
            self._decoder = self._model.decoder(2 * longest)
        return search_batch(self._model, tokens, self._decoder, bias=self._bias + recall, **wanted)

    def entities(self, text: str) -> list[Entity] | None:
        """The names in a text shorter than ``SHORT_TEXT``, or None if it may need repair."""
        search = self._short or self._prepare_for_short_texts()
        tokens = self._tokens
        encoded = text.encode("utf-32-le", "surrogatepass")
        self._code_bytes[: len(encoded)] = encoded
        self._regions.spans[0, END] = len(text)
        if not text.isascii() or "&" in text or "\n" in text:
            tokens.codes[len(text)] = 0
            if ch.survey(tokens.codes[: len(text) + 1], self._table):
                return None
        token_count = self._scan(tokens, self._regions)
        count = self._decode(self._decoder.state, tokens, search)
        rules = self._rules
        merged = rules.entities(text, token_count, search.names[:count]) if rules else None
        if merged is not None:
            return merged
        entities = []
        for _, first, stop, name_class in search.names[:count].tolist() if count else ():
            start, end = tokens.starts.item(first), tokens.ends.item(stop - 1)
            entities.append(Entity(start, end, self._labels[name_class], text[start:end]))
        return entities

    def _prepare_for_short_texts(self) -> Search:
        codes = np.zeros(SHORT_TEXT, np.uint32)
        self._code_bytes = codes.data.cast("B")
        self._tokens = room_for_tokens(codes, self._table, np.zeros(2, np.int32))
        self._regions = Regions(np.zeros((1, 3), np.int32), np.arange(2, dtype=np.int32))
        search = new_search(
            self._model.class_count,
            per_token=self._model.per_token,
            longest_sentence=SHORT_TEXT,
            token_count=SHORT_TEXT,
            bias=self._bias,
        )
        self._scan = specialised(fill_tokens, self._tokens, self._regions)
        self._decode = specialised(self._decoder.kernel, self._decoder.state, self._tokens, search)
        self._rules = (
            ShortTexts(self._quantities, self._tokens, search.names) if self._quantities else None
        )
        self._short = search
        return search
