"""The texts, models and peers' rates that the rows share. Each is made when first needed."""

import os
import random
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import identifinder
from benchmarks import corpora, peers
from benchmarks.speed.earlier import Earlier, fresh, read_all, timed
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
    earlier: str = ""  # the same figure for the checkout given with --earlier


class Texts(NamedTuple):
    """Every system's rate counts these tokens, which are our scanner's."""

    texts: list[str]
    tokens: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        return cls(list(texts), sum(len(scan([text]).starts) for text in texts))

    def rate(self, work: Callable[..., object], **options: object) -> float:
        return self.tokens / seconds(work, self.texts, **options)


def per_second(rate: float) -> str:
    return f"{rate / 1e6:.2f}M tokens/s" if rate >= 1e6 else f"{rate:,.0f} tokens/s"


def times(figures: dict[str, float], name: str, unit: str) -> str:
    """Blank for a figure that was not measured."""
    return f"{figures[name] / figures[unit]:.1f} ×" if name in figures else ""


class Workload:
    def __init__(
        self,
        model: str,
        share: float,
        repeats: int,
        scratch: Path,
        checkout: Path | None = None,
        quick: bool = False,
    ) -> None:
        self.checkout = checkout
        self.quick = quick
        self.model = model
        self.share = share
        self.repeats = repeats
        self.scratch = scratch

    @property
    def slow_repeats(self) -> int:
        return min(self.repeats, 3) if self.quick else self.repeats

    def environment(self, *, earlier: bool = False) -> dict[str, str]:
        """Every timed process keeps its bytecode, as an installed package does."""
        own = {"NUMBA_CACHE_DIR": str(self.scratch / "earlier"), "IDENTIFINDER_MODELS": ""}
        bytecode = {"PYTHONPYCACHEPREFIX": str(self.scratch / "bytecode")}
        unset = dict.fromkeys(["PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"], "")
        return bytecode | unset | (own if earlier else {})

    @cached_property
    def earlier(self) -> Earlier:
        return Earlier(self.checkout, os.environ | self.environment(earlier=True))

    def rates(self, way: str, texts: Texts) -> dict[str, Callable[[], float]]:
        """Our rate in one of ``earlier.WAYS``, and the earlier checkout's if there is one."""
        ours = {way: lambda: texts.tokens / timed(way, self.tagger, texts.texts)}
        theirs = {f"earlier {way}": lambda: texts.tokens / self.earlier.timed(way, texts.texts)}
        return ours | theirs if self.checkout else ours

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
