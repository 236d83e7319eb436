"""What ``informative`` gains over ``classic``, in mixed and lower case, with significance."""

import argparse
import warnings
from collections.abc import Sequence

import numpy as np

import identifinder
from benchmarks import corpora
from benchmarks.hmm.samples import SAMPLES, SMALL, sample
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.evaluation.alignment import Aligned, align
from identifinder.evaluation.significance import compare
from identifinder.text.case import recase

HEADER = ["Training data", "classic", "informative", "with --adapt", "no lexicon", "with --adapt"]
SMALL_CORPUS = "uner-en-ewt"


def pooled(gold: list[Document], runs: Sequence[list[Document]]) -> list[Aligned]:
    """Every run's matches for a document make one unit, since they err on the same names."""
    return [
        same[0]._replace(matches=[match for aligned in same for match in aligned.matches])
        for same in zip(*(align(gold, run) for run in runs), strict=True)
    ]


def row(
    samples: list[list[Document]], test: list[Document], case: str | None, lexicon: str
) -> list[str]:
    test = [recase(document, case) for document in test] if case else test
    runs = []
    for train in samples:
        taggers = [identifinder.train(train, preset="classic", case=case)]
        for choice in (lexicon, None):
            tagger = identifinder.train(train, preset="informative", case=case, lexicon=choice)
            taggers += [tagger, tagger.adapt(test)]
        runs.append([list(tagger.tag_many(test)) for tagger in taggers])
    classic, *others = zip(*runs, strict=True)
    cells = [f"{100 * np.mean([identifinder.evaluate(test, run).f1 for run in classic]):.1f}"]
    for other in others:
        gain = compare(pooled(test, other), pooled(test, classic))
        p_value = "< 0.001" if gain.p_value < 0.001 else f"{gain.p_value:.3f}"
        cells.append(f"{100 * gain.difference:+.1f} ({p_value})")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--corpora", nargs="+", choices=corpora.TABLE, default=corpora.TABLE)
    parser.add_argument(
        "--cases", nargs="+", choices=["mixed", "lower"], default=["mixed", "lower"]
    )
    parser.add_argument("--lexicon", default="auto")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", identifinder.IdentifinderWarning)

    for name in arguments.cases:
        rows, case = [], None if name == "mixed" else name
        for corpus in arguments.corpora:
            train, test = corpora.load(corpus, "train"), corpora.load(corpus, arguments.split)
            rows.append([corpus, *row([train], test, case, arguments.lexicon)])
            if corpus == SMALL_CORPUS:
                samples = [sample(train, SMALL, seed) for seed in range(SAMPLES)]
                title = f"{corpus}, {SAMPLES} × {SMALL:,} tokens"
                rows.append([title, *row(samples, test, case, arguments.lexicon)])
        print_table(f"F1 and gain (p) on {arguments.split}, {name} case:", HEADER, rows)


if __name__ == "__main__":
    main()
