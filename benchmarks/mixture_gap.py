"""The Mixture score against a general optimiser with random restarts, on real words.

The optimiser sees the true length of every document, so a gap includes the cost of binning.
"""

import argparse
from collections import Counter

import numpy as np

from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder.informativeness import score
from identifinder.text import tokenize
from tests.informativeness.reference import optimised_mixture

NAMES = ("uner-en-ewt", "stackoverflow-ner", "sgd-restaurants")
# Scores match if they are within either of these.
ABSOLUTE, RELATIVE = 0.01, 0.005
# Half of all words occur once, and those are easy.
LEAST_FREQUENCIES = (1, 10)


def rows_for(name: str, size: int, restarts: int) -> list[list[str]]:
    documents = corpora.load(name, "all")
    for document in documents:
        document.tokens = tokenize(document)[0]
    scores = score(documents, passages=0)
    counts = [
        Counter(scores.find(document.text[start:end] for start, end in document.tokens).tolist())
        for document in documents
    ]
    lengths = [count.total() for count in counts]
    random = np.random.default_rng(0)
    rows = []
    for least in LEAST_FREQUENCIES:
        words = random.permutation(np.flatnonzero(scores.frequency >= least))[:size]
        best = np.array(
            [
                optimised_mixture([count[word] for count in counts], lengths, random, restarts)
                for word in words
            ]
        )
        gaps = np.abs(best - scores.mixture[words])
        worst = gaps.argmax()
        rows.append(
            [
                name,
                f"{len(words)} seen {least}+ times",
                f"{np.mean(gaps <= np.maximum(ABSOLUTE, RELATIVE * best)):.1%}",
                f"{gaps[worst]:.2f}",
                f"`{scores.words[words[worst]]}`",
                f"{scores.mixture[words[worst]]:.2f}",
                f"{best[worst]:.2f}",
            ]
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=200, help="the size of each sample")
    parser.add_argument("--restarts", type=int, default=20)
    arguments = parser.parse_args()
    print_table(
        f"Matches are within {ABSOLUTE} or {RELATIVE:.1%}",
        ["Corpus", "Random words", "Matched", "Worst gap", "Word", "EM", "Optimiser"],
        [row for name in NAMES for row in rows_for(name, arguments.words, arguments.restarts)],
    )


if __name__ == "__main__":
    main()
