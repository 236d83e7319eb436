"""The texts, models and peers' rates that the rows share. Each is made when first needed."""

import pickle
import random
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import identifinder
from benchmarks import corpora, peers
from benchmarks.timing import seconds
from identifinder import Document, Tagger
from identifinder.text.scanner import scan

CRFSUITE_TOKENS = 200_000
SPACY_TOKENS = 30_000
_SHORT = 20_000


class Row(NamedTuple):
    what: str
    measured: str
    compared: str = ""


class Texts(NamedTuple):
    """Every system's rate counts these tokens, which are our scanner's."""

    texts: list[str]
    tokens: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        return cls(list(texts), sum(len(scan([text]).starts) for text in texts))

    def rate(self, work: Callable[..., object], **options: object) -> float:
        return self.tokens / seconds(work, self.texts, **options)


def read_all(documents: Iterable[Document]) -> None:
    for document in documents:
        for entity in document.entities:
            _ = entity.start, entity.end, entity.label, entity.text


def fresh(tagger: Tagger) -> Tagger:
    """A copy that is ready to run, but has met no word of the speed text."""
    copy = pickle.loads(pickle.dumps(tagger))
    copy.tag("Ada")
    copy.spans(["Ada"], confidence=True)
    return copy


def per_second(rate: float) -> str:
    return f"{rate / 1e6:.2f}M tokens/s" if rate >= 1e6 else f"{rate:,.0f} tokens/s"


class Workload:
    def __init__(self, model: str, share: float, repeats: int, scratch: Path) -> None:
        self.model = model
        self.share = share
        self.repeats = repeats
        self.scratch = scratch

    @cached_property
    def speed_text(self) -> Texts:
        """Shuffled, so that any sample has the mix of the whole."""
        texts = list(corpora.speed_texts())
        random.Random(0).shuffle(texts)
        return Texts.of(texts[: round(len(texts) * self.share)])

    def sample(self, tokens: int) -> Texts:
        """About this many tokens, without the whole chapters that would make up all of them."""
        chosen: list[str] = []
        size = 0
        for text in self.speed_text.texts:
            if size < tokens * self.share and len(text) < _SHORT:
                chosen.append(text)
                size += len(scan([text]).starts)
        return Texts(chosen, size)

    @cached_property
    def tagger(self) -> Tagger:
        return identifinder.load(self.model)

    @cached_property
    def ewt(self) -> list[Document]:
        return self.part_of(corpora.load("uner-en-ewt", "train"))

    def part_of(self, documents: list[Document]) -> list[Document]:
        return documents[: round(len(documents) * self.share)]

    @cached_property
    def classic(self) -> Tagger:
        return identifinder.train(self.ewt, preset="classic")

    @cached_property
    def crfsuite(self) -> peers.Crfsuite:
        return peers.Crfsuite(self.ewt)

    @cached_property
    def spacy(self) -> peers.SmallSpacy:
        spacy = peers.SmallSpacy()
        read_all(spacy.tag_many(["Ada Lovelace left London."]))
        return spacy

    def crfsuite_rate(self) -> float:
        tagger = self.crfsuite
        return self.sample(CRFSUITE_TOKENS).rate(lambda texts: read_all(tagger.tag_many(texts)))

    def crfsuite_decoder_rate(self) -> float:
        """With the tokens found and the features built and converted beforehand."""
        from pycrfsuite import ItemSequence

        sample, decoder = self.sample(CRFSUITE_TOKENS // 2), self.crfsuite.decoder
        prepared = [
            ItemSequence(peers.features(words))
            for text in sample.texts
            for _, words in peers.sentences_of(Document(text))
        ]
        return sample.tokens / seconds(deque, map(decoder.tag, prepared), 0)

    def spacy_rate(self) -> float:
        tagger = self.spacy
        return self.sample(SPACY_TOKENS).rate(lambda texts: read_all(tagger.tag_many(texts)))

    def spans_rate(self, tagger: Tagger, **options: object) -> float:
        return self.speed_text.rate(fresh(tagger).spans, **options)

    def tag_many_rate(self, tagger: Tagger, **options: object) -> float:
        copy = fresh(tagger)
        return self.speed_text.rate(lambda texts: read_all(copy.tag_many(texts, **options)))
