"""Other people's trained taggers, at their best.

They get unwrapped passages of a few sentences, and their spans are trimmed to our convention, so
that they lose nothing for a line break, "the", a title or "'s".
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.convention.mentions import Mention, document_of, mentions_of
from benchmarks.convention.names import names
from benchmarks.convention.passages import passages, words
from identifinder import Document

BATCH = 8


class Peer:
    """A spaCy pipeline by its package's name, or a Hugging Face model by its repository's."""

    def __init__(self, name: str, cache: Path | None = None) -> None:
        self.name, self._cache = name, cache

    def tag_many(self, texts: Iterable[str]) -> list[Document]:
        texts = list(texts)
        cut = [list(passages(text)) for text in texts]
        plain = sorted(
            {passage.text for each in cut for passage in each}, key=lambda p: (len(p), p)
        )
        found = dict(zip(plain, self._remembered(plain), strict=True))
        documents = []
        for text, each in zip(texts, cut, strict=True):
            mentions = [m for p in each for m in p.placed(names(p.text, found[p.text]))]
            documents.append(document_of(text, mentions))
        return documents

    def mentions(self, texts: Sequence[str]) -> Iterator[list[Mention]]:
        """The peer's own spans and labels."""
        if "/" in self.name or self.name.endswith("trf"):
            import torch

            # In bfloat16 where the processor has it, which is quicker and finds the same names.
            torch.set_float32_matmul_precision("medium")
        if "/" in self.name:
            for first in range(0, len(texts), BATCH):
                yield from self._classified(texts[first : first + BATCH])
        else:
            size = BATCH if self.name.endswith("trf") else 64
            for parsed in self._pipeline.pipe(texts, batch_size=size):
                yield [(span.start_char, span.end_char, span.label_) for span in parsed.ents]

    def _remembered(self, texts: Sequence[str]) -> list[list[Mention]]:
        if self._cache is None:
            return list(self.mentions(texts))
        digest = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]
        path = self._cache / f"{Path(self.name).name}-{digest}.json"
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(list(self.mentions(texts))))
        return json.loads(path.read_text())

    @cached_property
    def _pipeline(self) -> Any:
        import spacy

        pipeline = spacy.load(self.name)
        pipeline.select_pipes(enable=["transformer", "ner"][not self.name.endswith("trf") :])
        return pipeline

    @cached_property
    def _network(self) -> tuple[Any, Any]:
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        network = AutoModelForTokenClassification.from_pretrained(self.name)
        return AutoTokenizer.from_pretrained(self.name), network.requires_grad_(False)

    def _classified(self, texts: Sequence[str]) -> Iterator[list[Mention]]:
        """A word's first piece has its tag, as in the network's training."""
        tokenizer, network = self._network
        spans = [words(text) for text in texts]
        split = [[text[a:b] for a, b in each] for text, each in zip(texts, spans, strict=True)]
        pieces = tokenizer(
            split, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        for number, best in enumerate(network(**pieces).logits.argmax(-1).tolist()):
            firsts = dict(zip(pieces.word_ids(number)[::-1], best[::-1], strict=True))
            tags = [
                network.config.id2label.get(firsts.get(w), "O") for w in range(len(split[number]))
            ]
            yield mentions_of(tags, spans[number])
