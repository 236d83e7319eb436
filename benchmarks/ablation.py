"""Dev F1 of ``full``, trained from nothing, with one group of features left out."""

import argparse
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from statistics import mean
from unittest.mock import patch

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.kernels.tables import MISSING
from identifinder.presets.full.features import context
from identifinder.presets.full.features.word_features import TEMPLATES
from identifinder.presets.full.fitting import examples, recipes, training
from identifinder.presets.full.tagging import second_pass

LEFT_OUT = {
    "Nothing": (),
    "HMM terms": ("hmm",),
    "Informativeness": ("informativeness",),
    "Word and word pairs": ("word", "word pairs"),
    "Shapes": ("shape", "window shape"),
    "Affixes": ("affixes",),
    "Document": ("document",),
    "Second pass": ("second pass",),
    "Vectors": ("vectors",),
    "Lexicon traits and name lists": ("lexicon traits", "name lists"),
}


@contextmanager
def without(groups: Collection[str]) -> Iterator[None]:
    """Train as if no token had these features, which leaves their weights at zero."""

    def blanked(*arguments):
        problem = examples.problem_of(*arguments)
        inputs = problem.examples
        for column, (_, template) in enumerate(problem.rows.words):
            if TEMPLATES[template].group in groups:
                inputs.word_rows[:, column] = MISSING
        for column, group in enumerate((*context.GROUPS, "word pairs", "document")):
            if group in groups:
                inputs.token_rows[:, :, column] = MISSING
        if "vectors" in groups:
            inputs.word_vectors[:] = MISSING
        if "hmm" in groups:
            inputs.terms.words[:] = inputs.terms.bigrams[:] = 0
        return problem

    recipe = recipes.FROM_NOTHING
    recipe = recipe._replace(first_term_weight=0.0) if "hmm" in groups else recipe
    with (
        patch.object(training, "problem_of", blanked),
        patch.object(recipes, "FROM_NOTHING", recipe),
        patch.object(second_pass, "STRENGTH", second_pass.STRENGTH * ("second pass" not in groups)),
    ):
        yield


def f1(train: list[Document], dev: list[Document], seeds: int, **options: object) -> float:
    taggers = (identifinder.train(train, base=None, seed=seed, **options) for seed in range(seeds))
    return 100 * mean(identifinder.evaluate(dev, tagger.tag_many(dev)).f1 for tagger in taggers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES, default=corpora.TABLE)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    data = [(corpora.load(name, "train"), corpora.load(name, "dev")) for name in arguments.corpora]

    scores = {}
    for name, groups in LEFT_OUT.items():
        with without(groups):
            scores[name] = [f1(*splits, arguments.seeds) for splits in data]
    scores["The whole lexicon"] = [f1(*splits, arguments.seeds, lexicon=None) for splits in data]
    whole = mean(scores["Nothing"])
    rows = [
        [name, *(f"{score:.1f}" for score in row), f"{mean(row) - whole:+.1f}"]
        for name, row in scores.items()
    ]
    print_table("Dev F1:", ["Left out", *arguments.corpora, "Mean change"], rows)


if __name__ == "__main__":
    main()
