"""Test F1 of ``classic`` against the number of training tokens."""

from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.hmm.samples import SAMPLES, sample
from benchmarks.markdown import print_table
from identifinder import Document

SIZES = (5_000, 12_500, 25_000, 50_000, 100_000)
# Each corpus to train on, and the forms of its test split.
TESTS = {
    "conll2002-es": ["conll2002-es"],
    "uner-en-ewt": ["uner-en-ewt", "uner-en-ewt-lines", "uner-en-ewt-raw"],
}


def scores(samples: list[list[Document]], tests: list[list[Document]]) -> list[str]:
    taggers = [identifinder.train(chosen, preset="classic") for chosen in samples]
    f1s = [[identifinder.evaluate(test, t.tag_many(test)).f1 for t in taggers] for test in tests]
    return [f"{100 * mean(values):.1f}" for values in f1s]


def main() -> None:
    rows = [*([f"{size:,}"] for size in SIZES), ["All"]]
    for name, forms in TESTS.items():
        train, tests = corpora.load(name, "train"), [corpora.load(form, "test") for form in forms]
        for row, size in zip(rows, SIZES, strict=False):
            row += scores([sample(train, size, seed) for seed in range(SAMPLES)], tests)
        rows[-1] += scores([train], tests)
    header = ["Training tokens", *(form for forms in TESTS.values() for form in forms)]
    print_table(f"Test F1, the mean of {SAMPLES} samples:", header, rows)


if __name__ == "__main__":
    main()
