"""The six settings of the paper's Table 13, cross-validated."""

import operator
import time
from collections.abc import Iterator
from functools import reduce

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, Entity
from identifinder.evaluation import evaluate
from identifinder.rlsc.corpus import Corpus
from identifinder.rlsc.features import SCORE_FEATURES, SETTINGS, base_features, score_features
from identifinder.rlsc.folds import FOLDS
from identifinder.rlsc.metrics import Breakeven, breakeven
from identifinder.rlsc.pos import PartsOfSpeech
from identifinder.rlsc.results import Fold
from identifinder.rlsc.rlsc import Equations, Solver, Weights
from identifinder.support.arrays import Doubles, Mask
from identifinder.support.progress import track

REGULARISERS = tuple(10.0**power for power in range(-1, 6))

_COLUMNS = {name: [*map(SCORE_FEATURES.index, used)] for name, used in SETTINGS.items()}


def cross_validate(corpus: Corpus, pos: PartsOfSpeech) -> dict[str, list[Fold]]:
    """Each setting's result on each fold."""
    experiment = _Experiment(corpus, pos)
    folds = [experiment.run(fold) for fold in track(range(FOLDS), "RLSC", "folds", FOLDS)]
    return {name: [results[name] for results in folds] for name in SETTINGS}


class _Experiment:
    """The work that all folds and settings share. Each is charged the time it would need alone.

    There is a target for each class, 1 on its tokens and 0 elsewhere. Least squares is linear in
    the targets, so the sum of the outputs is the paper's classifier of names against the rest.
    """

    def __init__(self, corpus: Corpus, pos: PartsOfSpeech) -> None:
        self._corpus = corpus
        started = time.process_time()
        self._base = base_features(corpus, pos.tags)
        self._base_seconds = pos.seconds + time.process_time() - started

        started = time.process_time()
        self._extra = score_features(corpus, corpus.scores(warn=False))
        self._score_seconds = time.process_time() - started

        started = time.process_time()
        targets = np.eye(1 + len(corpus.labels))[:, 1:]
        self._equations = [
            Equations.of(self._base[rows], self._extra[rows], targets[corpus.classes[rows]])
            for rows in (corpus.in_fold(fold) & corpus.known for fold in range(FOLDS))
        ]
        self._equation_seconds = time.process_time() - started

    def run(self, fold: int) -> dict[str, Fold]:
        corpus = self._corpus
        started = time.process_time()
        choices = self._choose(fold)
        choosing_seconds = time.process_time() - started
        equations = self._without(fold)
        rows = corpus.in_fold(fold)
        known, names, share = corpus.known[rows], corpus.names[rows], float(rows.mean())
        gold = corpus.documents_where(corpus.folds == fold)
        solvers: dict[float, tuple[Solver, float]] = {}
        results = {}
        for name, (regulariser, threshold) in choices.items():
            if regulariser not in solvers:
                started = time.process_time()
                solvers[regulariser] = Solver(equations, regulariser), time.process_time() - started
            solver, solving_seconds = solvers[regulariser]
            started = time.process_time()
            outputs = self._predict(solver.weights(_COLUMNS[name]), rows)
            predicted = list(decode(corpus, fold, outputs, threshold))
            tagging_seconds = time.process_time() - started
            feature_seconds = self._base_seconds + self._score_seconds * bool(SETTINGS[name])
            preparing_seconds = (1 - share) * (feature_seconds + self._equation_seconds)
            results[name] = Fold(
                f1_breakeven=breakeven(outputs.sum(axis=1)[known], names[known]).f1,
                entity_f1=evaluate(gold, predicted).f1,
                training_seconds=preparing_seconds + choosing_seconds + solving_seconds,
                tokens_per_second=len(names) / max(share * feature_seconds + tagging_seconds, 1e-6),
                regulariser=regulariser,
            )
        return results

    def _choose(self, fold: int) -> dict[str, tuple[float, float]]:
        """Each setting's regulariser and threshold: trained on four folds, best on a fifth."""
        corpus, trial = self._corpus, (fold + 1) % FOLDS
        equations = self._without(fold, trial)
        rows = corpus.in_fold(trial) & corpus.known
        base, extra, names = self._base[rows], self._extra[rows], corpus.names[rows]
        tried: dict[str, list[tuple[Breakeven, float]]] = {name: [] for name in SETTINGS}
        for regulariser in REGULARISERS:
            solver = Solver(equations, regulariser)
            for name, columns in _COLUMNS.items():
                outputs = solver.weights(columns).predict(base, extra).sum(axis=1)
                tried[name].append((breakeven(outputs, names), regulariser))
        best = {
            name: max(results, key=lambda result: result[0].f1) for name, results in tried.items()
        }
        return {name: (regulariser, found.threshold) for name, (found, regulariser) in best.items()}

    def _without(self, *folds: int) -> Equations:
        kept = [equations for fold, equations in enumerate(self._equations) if fold not in folds]
        return reduce(operator.add, kept)

    def _predict(self, weights: Weights, rows: Mask) -> Doubles:
        return weights.predict(self._base[rows], self._extra[rows])


def decode(corpus: Corpus, fold: int, outputs: Doubles, threshold: float) -> Iterator[Document]:
    """A fold's documents, where each run of name tokens is a name of its likeliest class."""
    inside = outputs.sum(axis=1) >= threshold
    continues = inside & np.roll(inside, 1) & ~corpus.opens_sentence[corpus.in_fold(fold)]
    opens, closes = inside & ~continues, inside & ~np.roll(continues, -1)
    offset = 0
    for document in corpus.documents_where(corpus.folds == fold):
        tokens = document.tokens or []
        own = slice(offset, offset + len(tokens))
        entities = []
        for first, last in zip(
            np.flatnonzero(opens[own]), np.flatnonzero(closes[own]), strict=True
        ):
            start, end = tokens[first][0], tokens[last][1]
            label = corpus.labels[outputs[own][first : last + 1].sum(axis=0).argmax()]
            if start < end:
                entities.append(Entity(start, end, label, document.text[start:end]))
        offset += len(tokens)
        yield replace(document, entities=entities)
