"""What ``--base en`` gains on 200 sentences of a new domain, and what it costs the old classes."""

import argparse
from collections.abc import Collection

import identifinder
from benchmarks import corpora
from benchmarks.learning_curves import sample
from benchmarks.markdown import print_table
from identifinder import Document, Tagger

DOMAINS = ("ncbi-disease", "mit-restaurant", "stackoverflow-ner")
OLD_DOMAINS = ("uner-en-ewt", "ieer")
SENTENCES = 200


def labels_of(documents: list[Document]) -> Collection[str]:
    return {entity.label for document in documents for entity in document.entities}


def f1(tagger: Tagger, gold: list[Document]) -> float:
    """On the classes that the corpus labels."""
    found = corpora.relabel(tagger.tag_many(gold), {label: label for label in labels_of(gold)})
    return 100 * identifinder.evaluate(gold, found).f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    split = parser.parse_args().split
    base = identifinder.load("en")
    old = [corpora.load(name, split) for name in OLD_DOMAINS]
    rows = []
    for domain in DOMAINS:
        few, gold = sample(corpora.load(domain, "train"), SENTENCES), corpora.load(domain, split)
        fresh, improved = identifinder.train(few), identifinder.train(few, base=base)
        changes = [f"{f1(improved, corpus) - f1(base, corpus):+.1f}" for corpus in old]
        rows.append([domain, f"{f1(fresh, gold):.1f}", f"{f1(improved, gold):.1f}", *changes])
    header = ["New domain", "From nothing", "`--base en`", *(f"Change on {n}" for n in OLD_DOMAINS)]
    print_table(f"F1 after {SENTENCES} sentences, {split} splits:", header, rows)


if __name__ == "__main__":
    main()
