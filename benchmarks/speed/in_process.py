"""The rows that time the library."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import identifinder
from benchmarks import corpora
from benchmarks.speed.earlier import WAYS, fresh
from benchmarks.speed.workload import (
    CRFSUITE_TOKENS,
    Row,
    Texts,
    Workload,
    per_second,
    times,
)
from benchmarks.timing import in_turn
from identifinder import Tagger
from identifinder.support.container import shipped
from identifinder.text.batching import batches
from identifinder.text.scanner import scan

SENTENCES = 10_000
SENTENCE_CHARACTERS = range(20, 101)
NAMES = {label: label for label in ("PERSON", "ORGANIZATION", "LOCATION")}
THREE_CLASSES = ("Application", "Library", "Language")


def throughput(work: Workload) -> Iterator[Row]:
    others = {"decoder": work.crfsuite_decoder_rate, "spacy": work.spacy_rate}
    rates = in_turn(
        work.repeats,
        {
            "scanner": partial(work.speed_text.rate, _scan_all),
            **work.rates("spans", work.speed_text),
            "crfsuite": work.crfsuite_rate,
            **work.rates("tag_many", work.speed_text),
            **({} if work.quick else others),
        },
    )

    def row(what: str, name: str) -> Row:
        compared = times(rates, name, "crfsuite") + " CRFsuite"
        if "spacy" in rates:
            compared += f", {rates[name] / rates['spacy']:.0f} × spaCy"
        return Row(
            what, per_second(rates[name]), compared, times(rates, f"earlier {name}", "crfsuite")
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
    if not work.quick:
        yield row("CRFsuite's decoder alone", "decoder")
        yield Row("spaCy `en_core_web_sm`, NER only", per_second(rates["spacy"]))


def sentence(work: Workload) -> Iterator[Row]:
    short = [
        text[start:end]
        for text in work.sample(5 * CRFSUITE_TOKENS).texts
        for start, end in _sentences(text)
        if end - start in SENTENCE_CHARACTERS
    ]
    sentences = Texts.of(short[:SENTENCES])
    peer = partial(sentences.rate, partial(WAYS["tag"], work.crfsuite))
    # Our scanner, which gives the peer its tokens, is slow on one sentence at a time.
    scanner = partial(sentences.rate, lambda texts: [scan([text]) for text in texts])
    rates = in_turn(
        work.repeats, {**work.rates("tag", sentences), "peer": peer, "scanner": scanner}
    )
    rates["decoding"] = 1 / (1 / rates["peer"] - 1 / rates["scanner"])
    length = sentences.tokens / len(sentences.texts)
    yield Row(
        f"`tag` on one sentence at a time, of {length:.0f} tokens on average",
        f"{1e6 * length / rates['tag']:.1f} µs a call",
        f"{times(rates, 'tag', 'peer')} CRFsuite, "
        f"{times(rates, 'tag', 'decoding')} without its tokenising",
        times(rates, "earlier tag", "peer"),
    )


def skipping(work: Workload) -> Iterator[Row]:
    taggers = {"usual": work.tagger, "exact": work.tagger.exact()}
    rates = in_turn(
        work.slow_repeats, {name: partial(work.spans_rate, each) for name, each in taggers.items()}
    )
    usual, exact = (_names(tagger, work.speed_text.texts) for tagger in taggers.values())
    yield Row(
        "Span arrays with `--exact`",
        per_second(rates["exact"]),
        f"{rates['usual'] / rates['exact']:.2f} × the time; {len(exact - usual) / len(exact):.2%} "
        "of its names differ",
    )
    for name in ("ieer", "masc-ne"):
        gold = work.part_of(corpora.relabel(corpora.load(name, "test"), NAMES))
        texts = [document.text for document in gold]
        right = {(n, e.start, e.end, e.label) for n, each in enumerate(gold) for e in each.entities}
        found = [_names(tagger.only_labels(NAMES.values()), texts) for tagger in taggers.values()]
        usual, exact = (200 * len(names & right) / (len(names) + len(right)) for names in found)
        yield Row(f"F1 on `{name}`, with skipping", f"{usual:.2f}", f"{exact:.2f} with `--exact`")


def second_pass(work: Workload) -> Iterator[Row]:
    contents = work.tagger._contents
    once = Tagger(replace(contents, model=replace(contents.model, second_pass=0.0)))
    both, first = in_turn(
        work.repeats,
        {"both": partial(work.spans_rate, work.tagger), "first": partial(work.spans_rate, once)},
    ).values()
    yield Row(
        "Span arrays with no second pass", per_second(first), f"it adds {first / both - 1:.0%}"
    )


def german(work: Workload) -> Iterator[Row]:
    if not shipped("de.idf").exists():
        return
    folders = (corpora.ROOT / name for name in ("raw-wikipedia-de", "raw-klexikon"))
    articles = [
        text
        for folder in folders
        for path, text in corpora.archived(folder)
        if path.suffix != ".csv"
    ]
    texts, tagger = Texts.of(work.part_of(articles)), identifinder.load(shipped("de.idf"))
    ours, english = in_turn(
        work.slow_repeats,
        {
            "de": lambda: texts.rate(fresh(tagger).spans),
            "en": partial(work.spans_rate, work.tagger),
        },
    ).values()
    yield Row(
        f"`de` on {texts.tokens / 1e6:.1f}M tokens of German articles",
        per_second(ours),
        f"{ours / english:.0%} of `en`'s rate",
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


def _names(tagger: Tagger, texts: list[str]) -> set[tuple[int, int, int, str]]:
    spans = tagger.spans(texts)
    labels = [spans.labels[label] for label in spans.label]
    columns = spans.document.tolist(), spans.start.tolist(), spans.end.tolist(), labels
    return set(zip(*columns, strict=True))


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    tokens = scan([text])
    bounds = tokens.sentence_bounds
    return zip(
        tokens.starts[bounds[:-1]].tolist(), tokens.ends[bounds[1:] - 1].tolist(), strict=True
    )


def _scan_all(texts: list[str]) -> None:
    for batch in batches(texts):
        scan([passage.content for passage in batch])


def _unknown_share(work: Workload) -> float:
    """The share of a sample's tokens that the model's training data did not have."""
    model = work.tagger._contents.model
    return 1 - float(model.explain(scan(work.sample(CRFSUITE_TOKENS // 4).texts)).known.mean())
