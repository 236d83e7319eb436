"""The whole benchmark."""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean, median

from identifinder.document import Document
from identifinder.lexicon import load_lexicon
from identifinder.presets import PRESETS
from identifinder.rlsc import filters, settings
from identifinder.rlsc.corpus import prepare
from identifinder.rlsc.folds import FOLDS
from identifinder.rlsc.metrics import signed_rank
from identifinder.rlsc.pos import parts_of_speech
from identifinder.rlsc.presets import run_fold
from identifinder.rlsc.results import Fold, Results, SignedRank, Summary, System
from identifinder.support.arrays import Array
from identifinder.support.progress import announce, track


def benchmark(
    documents: Iterable[Document],
    presets: Sequence[str],
    *,
    classes: Collection[str] | None = None,
    pos: str = "auto",
    lexicon: str = "auto",
    seed: int = 0,
) -> tuple[Results, dict[str, Array]]:
    """The results, and the points of Figure 1."""
    if presets and lexicon not in ("auto", "none"):
        load_lexicon(lexicon)  # A bad one should fail now, and not after the baseline has run.
    corpus = prepare(documents, classes, seed)
    units = int(corpus.units.max()) + 1
    announce(f"Scoring the words of {len(corpus.spelling):,} tokens in {units:,} documents.")
    scores = corpus.scores(warn=True)
    tags = parts_of_speech(corpus, pos)
    announce(f"Cross-validating RLSC; parts of speech: {tags.source}.")
    folds = settings.cross_validate(corpus, tags)
    for preset in presets:
        announce(f"Cross-validating the {preset} preset.")
        given = {"lexicon": lexicon}
        options = {name: given[name] for name in given if name in PRESETS[preset].takes}
        folds[preset] = [
            run_fold(corpus, fold, preset, seed=seed, **options)
            for fold in track(range(FOLDS), preset, "folds", FOLDS)
        ]
    f1 = {name: [fold.f1_breakeven for fold in results] for name, results in folds.items()}
    results = Results(
        corpus=Summary(
            documents=units,
            tokens=len(corpus.spelling),
            name_tokens=int(corpus.names.sum()),
            classes=corpus.labels,
            pos=tags.source,
            seed=seed,
        ),
        systems={name: _averaged(results) for name, results in folds.items()},
        wilcoxon={
            one: {
                other: SignedRank(*signed_rank(f1[one], f1[other])) for other in f1 if other != one
            }
            for one in f1
        },
        filters=filters.study(corpus, scores),
    )
    return results, filters.name_word_scores(corpus, scores)


def _averaged(folds: list[Fold]) -> System:
    return System(
        f1_breakeven=fmean(fold.f1_breakeven for fold in folds),
        entity_f1=fmean(fold.entity_f1 for fold in folds),
        training_seconds=median(fold.training_seconds for fold in folds),
        tokens_per_second=median(fold.tokens_per_second for fold in folds),
        folds=folds,
    )
