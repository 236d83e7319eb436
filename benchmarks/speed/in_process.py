"""The rows that time the library."""

from collections.abc import Iterator
from functools import partial

import identifinder
from benchmarks import corpora
from benchmarks.speed.workload import (
    CRFSUITE_TOKENS,
    Row,
    Texts,
    Workload,
    fresh,
    per_second,
    read_all,
)
from benchmarks.timing import in_turn
from identifinder import Tagger
from identifinder.text import tokenize
from identifinder.text.batching import batches
from identifinder.text.scanner import scan

SENTENCES = 10_000
SENTENCE_CHARACTERS = range(20, 101)
THREE_CLASSES = ("Application", "Library", "Language")


def throughput(work: Workload) -> Iterator[Row]:
    rates = in_turn(
        work.repeats,
        {
            "scanner": partial(work.speed_text.rate, _scan_all),
            "spans": partial(work.spans_rate, work.tagger),
            "tag_many": partial(work.tag_many_rate, work.tagger),
            "crfsuite": work.crfsuite_rate,
            "decoder": work.crfsuite_decoder_rate,
            "spacy": work.spacy_rate,
        },
    )

    def row(what: str, name: str) -> Row:
        ratios = rates[name] / rates["crfsuite"], rates[name] / rates["spacy"]
        return Row(
            what, per_second(rates[name]), "{:.1f} × CRFsuite, {:.0f} × spaCy".format(*ratios)
        )

    yield Row(
        "The speed text",
        f"{work.speed_text.tokens:,} tokens in {len(work.speed_text.texts):,} documents",
        f"{_unknown_share(work):.1%} of the tokens are unknown words",
    )
    yield row("The scanner alone: the ceiling", "scanner")
    yield row("Raw strings to span arrays", "spans")
    yield row("`tag_many`, with every entity read", "tag_many")
    yield Row("CRFsuite, from raw strings", per_second(rates["crfsuite"]))
    yield row("CRFsuite's decoder alone", "decoder")
    yield Row("spaCy `en_core_web_sm`, NER only", per_second(rates["spacy"]))


def sentence(work: Workload) -> Iterator[Row]:
    short = [
        text[start:end]
        for text in work.sample(5 * CRFSUITE_TOKENS).texts
        for start, end in tokenize(text)[1]
        if end - start in SENTENCE_CHARACTERS
    ]
    sentences = Texts.of(short[:SENTENCES])

    def rate(tagger: Tagger) -> float:
        return sentences.rate(lambda texts: read_all(map(tagger.tag, texts)))

    ours, peer = in_turn(
        work.repeats,
        {"ours": lambda: rate(fresh(work.tagger)), "peer": partial(rate, work.crfsuite)},
    ).values()
    length = sentences.tokens / len(sentences.texts)
    yield Row(
        f"`tag` on one sentence at a time, of {length:.0f} tokens on average",
        f"{1e6 * length / ours:.1f} µs a call",
        f"{ours / peer:.1f} × CRFsuite",
    )


def confidence(work: Workload) -> Iterator[Row]:
    plain, sure = in_turn(
        work.repeats,
        {
            "plain": partial(work.tag_many_rate, work.tagger),
            "sure": partial(work.tag_many_rate, work.tagger, confidence=True),
        },
    ).values()
    yield Row(
        "`tag_many` with confidence", per_second(sure), f"{plain / sure:.2f} × the time without"
    )


def classes(work: Workload) -> Iterator[Row]:
    threads = work.part_of(corpora.load("stackoverflow-ner-all", "train"))
    many = identifinder.train(threads)
    few = identifinder.train(corpora.relabel(threads, {label: label for label in THREE_CLASSES}))
    slow, fast = in_turn(
        work.repeats, {"many": partial(work.spans_rate, many), "few": partial(work.spans_rate, few)}
    ).values()
    yield Row(
        f"A model with all {len(many.labels)} classes of `stackoverflow-ner`",
        per_second(slow),
        f"{fast / slow:.2f} × the time of one with {len(few.labels)}",
    )


def classic(work: Workload) -> Iterator[Row]:
    tagger = work.classic
    ours, peer = in_turn(
        work.repeats, {"ours": partial(work.spans_rate, tagger), "peer": work.crfsuite_rate}
    ).values()
    yield Row(
        "Raw strings to span arrays, `classic`", per_second(ours), f"{ours / peer:.1f} × CRFsuite"
    )


def _scan_all(texts: list[str]) -> None:
    for batch in batches(texts):
        scan([passage.content for passage in batch])


def _unknown_share(work: Workload) -> float:
    """The share of a sample's tokens that the model's training data did not have."""
    model = work.tagger._contents.model
    return 1 - float(model.explain(scan(work.sample(CRFSUITE_TOKENS // 4).texts)).known.mean())
