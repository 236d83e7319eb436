"""Dev F1 of ``classic`` under other readings of the points that the paper leaves open."""

from contextlib import ExitStack
from statistics import mean
from unittest.mock import patch

import numpy as np

from benchmarks import corpora
from benchmarks.hmm.samples import as_corpora
from benchmarks.markdown import print_table
from identifinder.labelled.held_out import assess
from identifinder.presets.classic import backoff, counts
from identifinder.presets.classic.model import train_classic
from identifinder.text.words import INIT_CAP, LOWER_CASE


def factored(times):
    return patch.object(backoff, "FACTORED_DATA", times)


def contiguous_halves(corpus):
    bounds = corpus.tokens.sentence_bounds
    return bounds[:-1] >= bounds[-1] / 2


READINGS = {
    "As settled": [],
    **{f"Factored level has {n} × the data": [factored(n)] for n in (1, 2, 5, 20)},
    "No old-count factor anywhere": [
        factored(1),
        patch.object(backoff.Chains, "_old", lambda _, above: 0 * above.count),
    ],
    "firstWord for lower-case words too": [
        patch.object(
            counts.Vocabulary,
            "_changes_at_start",
            lambda _, features: np.isin(features, (INIT_CAP, LOWER_CASE)),
        )
    ],
    "Contiguous halves": [patch.object(counts, "second_half", contiguous_halves)],
}


def main() -> None:
    data = [as_corpora(corpora.load(n, "train"), corpora.load(n, "dev")) for n in corpora.TABLE]
    rows = []
    for name, changes in READINGS.items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(change)
            scores = [100 * assess(train_classic(train), dev).f1 for train, dev in data]
        rows.append([name, *(f"{score:.1f}" for score in scores), f"{mean(scores):.2f}"])
    print_table("Dev F1:", ["Reading", *corpora.TABLE, "Mean"], rows)


if __name__ == "__main__":
    main()
