"""The tagger's presets on the baseline's folds."""

import time
import warnings
from typing import Any

import numpy as np
from msgspec.structs import replace

from identifinder.errors import IdentifinderWarning
from identifinder.evaluation import evaluate
from identifinder.presets import PRESETS
from identifinder.rlsc.corpus import Corpus
from identifinder.rlsc.metrics import breakeven
from identifinder.rlsc.results import Fold
from identifinder.support.progress import showing_progress
from identifinder.training import train


def run_fold(corpus: Corpus, fold: int, preset: Any, **options: Any) -> Fold:
    """Train on five folds and tag the sixth. ``options`` are those of `train`."""
    texts = [replace(document, entities=[], labelled=False) for document in corpus.documents]
    held_out = [texts[index] for index in np.flatnonzero(corpus.folds == fold)]
    with showing_progress(False):
        started = time.process_time()
        tagger = train(
            corpus.documents_where(corpus.folds != fold), preset=preset, base=None, **options
        )
        if "unlabelled" in PRESETS[preset].takes:
            # The baseline has its scores from the text of all six folds too, and has
            # already warned of any weakness in that collection.
            with warnings.catch_warnings(action="ignore", category=IdentifinderWarning):
                tagger = tagger.adapt(texts)
        training_seconds = time.process_time() - started

        started = time.process_time()
        predicted = list(tagger.tag_many(held_out))
        tagging_seconds = time.process_time() - started
        outside = np.concatenate([tagger.posteriors(text)[:, 0] for text in held_out])
    rows = corpus.in_fold(fold)
    known = corpus.known[rows]
    return Fold(
        f1_breakeven=breakeven(-outside[known], corpus.names[rows][known]).f1,
        entity_f1=evaluate(corpus.documents_where(corpus.folds == fold), predicted).f1,
        training_seconds=training_seconds,
        tokens_per_second=len(known) / max(tagging_seconds, 1e-6),
    )
