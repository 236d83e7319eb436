"""Dev F1 of ``full`` with one group of features left out of training."""

import argparse
from statistics import mean
from unittest import mock

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.presets.full.fitting import training

LEFT_OUT = {
    "nothing": (),
    "HMM terms": ("hmm",),
    "informativeness": ("informativeness",),
    "word and word pairs": ("word", "word pairs"),
    "shapes": ("shape", "window shape"),
    "affixes": ("affixes",),
    "document": ("document",),
    "vectors": ("vectors",),
    "clusters": ("clusters",),
    "lexicon traits and name lists": ("lexicon traits", "name lists"),
}


def f1(train: list[Document], dev: list[Document], seeds: int, **options: object) -> float:
    taggers = (identifinder.train(train, seed=seed, **options) for seed in range(seeds))
    return 100 * mean(identifinder.evaluate(dev, tagger.tag_many(dev)).f1 for tagger in taggers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES, default=corpora.TABLE)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    data = [(corpora.load(name, "train"), corpora.load(name, "dev")) for name in arguments.corpora]

    scores = {}
    for name, groups in LEFT_OUT.items():
        with mock.patch.object(training, "RECIPE", training.RECIPE._replace(without=groups)):
            scores[name] = [f1(*splits, arguments.seeds) for splits in data]
    scores["the whole lexicon"] = [f1(*splits, arguments.seeds, lexicon=None) for splits in data]
    whole = mean(scores["nothing"])
    rows = [
        [name, *(f"{score:.1f}" for score in row), f"{mean(row) - whole:+.1f}"]
        for name, row in scores.items()
    ]
    print_table("Dev F1:", ["Left out", *arguments.corpora, "Mean change"], rows)


if __name__ == "__main__":
    main()
