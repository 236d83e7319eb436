"""Test F1 against the number of training sentences, beside CRFsuite and spaCy.

Each sample holds the smaller ones. spaCy alone also sees part of the dev split, to pick its epoch,
and is trained on the first sample only, since that takes minutes.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mean

from msgspec.structs import replace

import identifinder
from benchmarks import cache, corpora, peers
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.text import tokenize

PEERS = ("crfsuite", "spacy")
OPTIONS = {"classic": {"preset": "classic"}, "full-from-nothing": {"base": None}, "full": {}}
SYSTEMS = (*PEERS, *OPTIONS)
CORPORA = ("uner-en-ewt", "tweebank-ner", "conll2002-es")
PASSAGE = 10
DEV_SENTENCES = 700


def passages(documents: Sequence[Document]) -> Iterator[Document]:
    """Runs of sentences: samples of them are varied, and still have context beyond the sentence."""
    for document in documents:
        tokens, sentences = tokenize(document)
        tokenised = replace(document, tokens=tokens, sentences=sentences)
        for first in range(0, len(sentences), PASSAGE):
            chosen = sentences[first : first + PASSAGE]
            yield corpora.excerpt(tokenised, chosen[0][0], chosen[-1][1])


def sample(documents: Sequence[Document], sentences: int, seed: int = 0) -> list[Document]:
    """Random passages, up to the one that brings them to this many sentences."""
    shuffled = list(passages(documents))
    random.Random(seed).shuffle(shuffled)
    chosen = []
    while shuffled and sentences > 0:
        chosen.append(shuffled.pop())
        sentences -= len(chosen[-1].sentences)
    return chosen


def f1(system: str, train: list[Document], dev: list[Document], test: list[Document]) -> float:
    if system == "crfsuite":
        tagger = peers.Crfsuite(train)
    elif system == "spacy":
        tagger = peers.TrainedSpacy(train, dev)
    else:
        tagger = identifinder.train(train, **OPTIONS[system])
    return 100 * identifinder.evaluate(test, tagger.tag_many(test)).f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES, default=CORPORA)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--sentences", nargs="+", type=int, default=[50, 200, 1000, 5000])
    parser.add_argument(
        "--spacy-up-to", type=int, default=1000, metavar="SENTENCES", help="it trains for minutes"
    )
    parser.add_argument("--samples", type=int, default=3, help="to average (default 3)")
    cache.add_argument(parser)
    arguments = parser.parse_args()

    for corpus in arguments.corpora:
        train, dev, test = (corpora.load(corpus, split) for split in corpora.SPLITS)
        dev = sample(dev, DEV_SENTENCES)
        rows = []
        for size in arguments.sentences:
            samples = [sample(train, size, seed) for seed in range(arguments.samples)]
            tokens = mean(sum(len(passage.tokens) for passage in chosen) for chosen in samples)
            row = [f"{size:,}", f"{tokens:,.0f}"]
            for system in arguments.systems:
                if system == "spacy" and size > arguments.spacy_up_to:
                    row.append("not run")
                    continue
                score = mean(
                    cache.cached(
                        arguments.cache if system in PEERS else None,
                        f"curve-{system}-{corpus}-{size}",
                        [*chosen, *dev, *test],
                        partial(f1, system, chosen, dev, test),
                    )
                    for chosen in (samples[:1] if system == "spacy" else samples)
                )
                row.append(f"{score:.1f}")
                print(f"{corpus}, {size} sentences, {system}: {score:.1f}", file=sys.stderr)
            rows.append(row)
        print_table(f"Test F1 on {corpus}:", ["Sentences", "Tokens", *arguments.systems], rows)


if __name__ == "__main__":
    main()
