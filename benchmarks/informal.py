"""What informativeness gains in ``full`` where its paper found a gain.

The text is informal and in lower case, there are few labels, and the statistics come from the
text of the train split and of the split that is tagged, without their labels.
"""

import argparse
from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.ablation import without
from benchmarks.learning_curves import sample
from benchmarks.markdown import print_table

CORPORA = ("sgd-restaurants", "stackoverflow-ner", "uner-en-ewt", "tweebank-ner", "wnut17")
SENTENCES, SAMPLES = 500, 3


def gains(name: str, split: str) -> list[float]:
    train, gold = (
        [corpora.recased(document, str.lower) for document in corpora.load(name, part)]
        for part in ("train", split)
    )
    raw = [document.text for document in train + gold]
    samples = [sample(train, SENTENCES, seed) for seed in range(SAMPLES)]

    def f1(**options: object) -> float:
        taggers = (identifinder.train(few, base=None, **options) for few in samples)
        return 100 * mean(identifinder.evaluate(gold, each.tag_many(gold)).f1 for each in taggers)

    figures = []
    for lexicon in None, "en":
        with without(["informativeness"]):
            plain = f1(lexicon=lexicon)
        figures += [plain, f1(lexicon=lexicon, unlabelled=raw) - plain]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    split = parser.parse_args().split
    figures = {name: gains(name, split) for name in CORPORA}
    figures["Mean"] = [mean(column) for column in zip(*figures.values(), strict=True)]
    print_table(
        f"F1 without informativeness, and its gain, {split} splits:",
        ["Corpus", "No lexicon", "Gain", "Lexicon `en`", "Gain"],
        [[name, *map(format, row, (".1f", "+.1f") * 2)] for name, row in figures.items()],
    )


if __name__ == "__main__":
    main()
