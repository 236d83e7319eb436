"""Exact-match F1 of the presets and CRFsuite, with the same defaults on every corpus.

Models learn from the train split, and tag without --adapt. ``full`` starts from a shipped model:
set IDENTIFINDER_MODELS to the folder of one that has not seen these corpora.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import identifinder
from benchmarks import cache, corpora, peers
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.evaluation.alignment import align
from identifinder.evaluation.analysis import calibration_error
from identifinder.evaluation.metrics import measure

PEER = "crfsuite"
OPTIONS: dict[str, dict[str, Any]] = {
    "classic": {"preset": "classic"},
    "informative": {"preset": "informative"},
    "full-no-lexicon": {"preset": "full", "lexicon": None},
    "full-from-nothing": {"preset": "full", "base": None},
    "full": {"preset": "full"},
}
SYSTEMS = (PEER, *OPTIONS)
TITLES = {
    "f1": "F1",
    "lower": "F1 of the same models on the text in lower case",
    "upper": "F1 of the same models on the text in upper case",
    "lines": "F1 of the same models on raw text, a sentence at a time",
    "raw": "F1 of the same models on raw text, each document's sentences joined by a space",
    "unseen": "F1 on names unseen in training",
    "two labels": "Percent of the names found more than once in a document that get two labels",
    "calibration": "Expected calibration error of the entities' confidence, in ten bins",
}

Figures = dict[str, float]


def conditions(corpus: str, split: str) -> dict[str, list[Document]]:
    """The split as it is, under ``f1``, and in its other forms."""
    gold = corpora.load(corpus, split)
    forms = {
        "f1": gold,
        "lower": [corpora.recased(document, str.lower) for document in gold],
        "upper": [corpora.recased(document, str.upper) for document in gold],
    }
    for form in ("lines", "raw"):
        if f"{corpus}-{form}" in corpora.NAMES:
            forms[form] = corpora.load(f"{corpus}-{form}", split)
    return forms


def f1_scores(tagger: Any, forms: dict[str, list[Document]]) -> Figures:
    return {
        form: 100 * identifinder.evaluate(gold, tagger.tag_many(gold)).f1
        for form, gold in forms.items()
    }


def peer_figures(corpus: str, train: list[Document], split: str, folder: Path | None) -> Figures:
    """One training run serves both splits."""

    def score_both() -> dict[str, Figures]:
        tagger = peers.Crfsuite(train)
        return {part: f1_scores(tagger, conditions(corpus, part)) for part in ("dev", "test")}

    return cache.cached(folder, f"{PEER}-{corpus}", corpora.load(corpus, "all"), score_both)[split]


def our_figures(train: list[Document], forms: dict[str, list[Document]], **options: Any) -> Figures:
    tagger = identifinder.train(train, **options)
    figures = f1_scores(tagger, forms)
    aligned = align(
        forms["f1"], list(tagger.tag_many(forms["f1"], confidence=True)), tagger.has_seen
    )
    figures["unseen"] = 100 * measure(aligned).unseen.f1
    if (share := two_label_share(tagger.tag_many(forms["f1"]))) is not None:
        figures["two labels"] = share
    if (error := calibration_error(aligned)) is not None:
        figures["calibration"] = error
    return figures


def two_label_share(documents: Iterable[Document]) -> float | None:
    """Of the names that are found more than once in a document, the percentage with two labels."""
    repeated = []
    for document in documents:
        labels = defaultdict(list)
        for entity in document.entities:
            labels[entity.text].append(entity.label)
        repeated += [len(set(found)) > 1 for found in labels.values() if len(found) > 1]
    return 100 * mean(repeated) if len(repeated) >= 50 else None


def cell(runs: Sequence[Figures], figure: str) -> str:
    values = [run[figure] for run in runs if figure in run]
    if not values:
        return ""
    if figure == "calibration":
        return f"{mean(values):.3f}"
    spread = f" ± {(max(values) - min(values)) / 2:.1f}" if len(values) > 1 else ""
    return f"{mean(values):.1f}{spread if figure == 'f1' else ''}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES, default=corpora.TABLE)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--seeds", type=int, default=3, help="runs of full to average (default 3)")
    cache.add_argument(parser)
    arguments = parser.parse_args()

    results: dict[tuple[str, str], list[Figures]] = {}
    for corpus in arguments.corpora:
        train, forms = corpora.load(corpus, "train"), conditions(corpus, arguments.split)
        for system in arguments.systems:
            if system == PEER:
                runs = [peer_figures(corpus, train, arguments.split, arguments.cache)]
            else:
                seeds = range(arguments.seeds if OPTIONS[system]["preset"] == "full" else 1)
                runs = [our_figures(train, forms, seed=seed, **OPTIONS[system]) for seed in seeds]
            results[corpus, system] = runs
            print(f"{corpus}, {system}: {cell(runs, 'f1')}", file=sys.stderr)

    if any(len(runs) > 1 for runs in results.values()):
        print(f"`full` is the mean of {arguments.seeds} seeds, ± half their range.\n")
    for figure, title in TITLES.items():
        cells = {key: cell(runs, figure) for key, runs in results.items()}
        systems = list(dict.fromkeys(system for (_, system), text in cells.items() if text))
        rows = [[name, *(cells[name, system] for system in systems)] for name in arguments.corpora]
        if systems:
            filled = [row for row in rows if any(row[1:])]
            print_table(f"{title}, {arguments.split} split:", ["Corpus", *systems], filled)


if __name__ == "__main__":
    main()
