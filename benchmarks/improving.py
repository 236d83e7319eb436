"""What ``--base`` gains on 200 sentences of a new domain, and what it costs the old classes."""

import argparse
from collections.abc import Collection
from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.learning_curves import sample
from benchmarks.markdown import print_table
from identifinder import Document, Tagger

NEW_CLASSES = ("ncbi-disease", "mit-restaurant", "stackoverflow-ner")
OLD_DOMAINS = ("uner-en-ewt", "ieer")
SENTENCES, SAMPLES = 200, 5
_CONLL_LABELS = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION", "MISC": "MISC"}


def labels_of(documents: list[Document]) -> Collection[str]:
    return {entity.label for document in documents for entity in document.entities}


def f1(tagger: Tagger, gold: list[Document]) -> float:
    """On the classes that the corpus labels."""
    found = corpora.relabel(tagger.tag_many(gold), {label: label for label in labels_of(gold)})
    return 100 * identifinder.evaluate(gold, found).f1


def row(
    base: Tagger, train: list[Document], gold: list[Document], old: list[list[Document]]
) -> list[str]:
    samples = [sample(train, SENTENCES, seed) for seed in range(SAMPLES)]
    fresh = mean(f1(identifinder.train(few, base=None), gold) for few in samples)
    improved = [identifinder.train(few, base=base) for few in samples]
    default = mean(f1(identifinder.train(few), gold) for few in samples)
    scores = f1(base, gold), fresh, default, mean(f1(tagger, gold) for tagger in improved)
    changes = [mean(f1(tagger, part) for tagger in improved) - f1(base, part) for part in old]
    return [*(f"{score:.1f}" for score in scores), *(f"{change:+.1f}" for change in changes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    split = parser.parse_args().split
    english, old = identifinder.load("en"), [corpora.load(name, split) for name in OLD_DOMAINS]
    rows = [
        [name, "en", *row(english, corpora.load(name, "train"), corpora.load(name, split), old)]
        for name in NEW_CLASSES
    ]
    train, gold = (
        corpora.relabel(corpora.load("conll2002-es", part), _CONLL_LABELS)
        for part in ("train", split)
    )
    rows.append(["conll2002-es", "es", *row(identifinder.load("es"), train, gold, []), "", ""])
    print_table(
        f"F1 after {SENTENCES} sentences, mean of {SAMPLES} samples, {split} splits:",
        ["New domain", "Base", "Base alone", "From nothing", "No options", "`--base`"]
        + [f"Change on {name}" for name in OLD_DOMAINS],
        rows,
    )


if __name__ == "__main__":
    main()
