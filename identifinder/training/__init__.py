"""Training a tagger from labelled documents."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from identifinder import formats
from identifinder.document import Document, document_error
from identifinder.errors import InputError, warn
from identifinder.labelled.calibration import Calibration, calibrate
from identifinder.labelled.corpus import Corpus, build_corpus
from identifinder.labelled.held_out import held_out_sentences, skipping_is_harmless
from identifinder.lexicon import Lexicon, load_lexicon
from identifinder.lexicon.loading import fitting_lexicon
from identifinder.presets import DEFAULT_PRESET, PRESETS, resolved
from identifinder.presets.task import Task
from identifinder.support.files import StrPath
from identifinder.support.progress import announce
from identifinder.tagger.always_tag import NameLists, checked_lists
from identifinder.tagger.model_file import MOST_LABELS, Contents, Description, name_key
from identifinder.tagger.tagger import Tagger
from identifinder.text import rules
from identifinder.text.case import CASES, recase
from identifinder.text.vocabulary import folded_words
from identifinder.training import starts

_NO_CHOICE = ("auto", "none", None)
_NOTABLE_SHARE = 0.05


def train(
    documents: formats.Rows,
    *,
    preset: str = DEFAULT_PRESET,
    lexicon: Lexicon | StrPath | None = "auto",
    unlabelled: Iterable[str | Document] = (),
    dev: formats.Rows | None = None,
    gazetteers: NameLists | None = None,
    case: Literal["lower", "upper", "speech"] | None = None,
    base: Tagger | StrPath | None = "auto",
    match: Mapping[str, str] | None = None,
    licence: str = "",
    seed: int = 0,
) -> Tagger:
    """Train a tagger. The same arguments give the same model.

    Args:
        documents: Labelled documents, or rows for ``read``. Their labels become the tagger's.
        lexicon: "en", "es", "multilingual", a file, a ``Lexicon``, or ``None`` or "none". "auto"
            takes the shipped one that fits.
        unlabelled: Raw text for the informativeness statistics.
        dev: Documents to choose settings on and measure F1 with, instead of a held-out tenth.
        gazetteers: Lists of names by label, as evidence for the model to weigh.
        case: Train for text without case: lower, upper, or speech (upper, no punctuation).
        base: A ``full`` model to improve, which keeps its labels and lexicon. "auto" starts from
            the shipped model of the text's language, unless a lexicon is chosen, and keeps only
            the documents' labels. ``None`` or "none" starts from nothing.
        match: The class of the base model that some labels are, as in ``{"Patient": "PERSON"}``.
        licence: The terms of the data, which the model file carries.
        seed: Sets the order of the sentences and the dropout.
    """
    chosen = base not in _NO_CHOICE
    automatic = base == "auto" and lexicon == "auto"
    _check_options(preset, lexicon, unlabelled, gazetteers, case, chosen, seed)
    kind, match = PRESETS[preset], match or {}
    start = starts.ChosenStart(base, match) if base and chosen else None
    inherited = start.contents.description if start else Description(preset=preset, labels=())
    case = case or inherited.case
    examples = _labelled(documents, case, "training")
    counts = Counter(entity.label for document in examples for entity in document.entities)
    if strange := match.keys() - counts.keys():
        raise InputError(f"the data has no label {min(strange)!r} to match")
    labels = start.labels(sorted(counts)) if start else tuple(sorted(counts))
    if len(labels) > MOST_LABELS:
        raise InputError(f"the data has {len(labels):,} labels; a model can hold {MOST_LABELS}")
    corpus = build_corpus(starts.hiding_absent_labels(examples, labels), labels)
    if not len(corpus.names):
        raise InputError("the training data has no entities")
    if (lost := 1 - corpus.findable(*corpus.names.T[:2]).mean()) > _NOTABLE_SHARE:
        warn(
            f"{lost:.0%} of the names start or end inside a word, where tagging cannot find them: "
            "give both the training data and the text to tag as tokens that are cut there"
        )
    held = held_out_sentences(corpus) if dev is None else np.zeros(len(corpus.folds), np.bool_)
    held_out = corpus.select(held) if held.any() else None
    if dev is not None:
        checks = _known_labels_only(_labelled(dev, case, "dev"), labels)
        checks = starts.hiding_absent_labels(checks, labels) if start else checks
        held_out = build_corpus(checks, labels)

    parent, on = (start.contents, start.base(corpus)) if start else (None, None)
    if automatic and "base" in kind.takes:
        parent, on = starts.shipped_start(examples, corpus, match) or (None, None)
    if match and not on:
        raise InputError("labels can be matched only to a base model's, and there is none")
    words = _lexicon(lexicon, corpus) if "lexicon" in kind.takes and not on else None
    task = Task(
        corpus, held, held_out, seed, words, unlabelled, checked_lists(gazetteers or {}), on
    )
    model, assessment, bias = resolved(kind.trainer)(task)

    calibration = Calibration(*(parent.description if parent else kind).calibration)
    if assessment:
        calibration = calibrate(assessment.probabilities, assessment.correct, calibration)
        where = "held-out" if dev is None else "dev"
        announce(f"F1 on the {assessment.gold_count:,} {where} names: {100 * assessment.f1:.1f}")
    else:
        announce("Too few names to hold any out: F1 is unmeasured, and confidences are rough.")
    description = replace(
        inherited,
        labels=labels,
        case=case,
        scanner=rules.VERSION,
        skipping=preset == "full" and skipping_is_harmless(model, corpus, bias),
        bias=bias,
        calibration=(calibration.slope, calibration.intercept),
        held_out_f1=round(assessment.f1, 4) if assessment else None,
        sentences=len(corpus.folds),
        tokens=len(corpus.classes),
        names=dict(counts),
        licence="\n".join(filter(None, [licence, parent.description.licence if parent else ""])),
    )
    names = {document.text[e.start : e.end] for document in examples for e in document.entities}
    seen = np.fromiter(map(name_key, names), np.uint64)
    seen = np.union1d(seen, start.contents.seen_names if start else seen)
    return Tagger(Contents(description, model, seen))


def _check_options(
    preset: str, lexicon: Any, unlabelled: Any, gazetteers: Any, case: Any, chosen: bool, seed: int
) -> None:
    if preset not in PRESETS:
        raise InputError(f"no preset {preset!r}: choose from {', '.join(PRESETS)}")
    if case is not None and case not in CASES:
        raise InputError(f"no case {case!r}: choose from {', '.join(CASES)}")
    if seed < 0:
        raise InputError(f"the seed cannot be negative, as {seed} is")
    if isinstance(unlabelled, str):
        raise TypeError("unlabelled takes several texts: put this one in a list, or read the file")
    if "base" not in PRESETS[preset].takes and (gazetteers or chosen):
        raise InputError("gazetteers and a base model need the preset full")
    if chosen and lexicon != "auto":
        raise InputError("a base model keeps its own lexicon, so none can be chosen")
    if "lexicon" not in PRESETS[preset].takes and (unlabelled or lexicon not in _NO_CHOICE):
        warn(f"the preset {preset} uses neither a lexicon nor unlabelled text")


def _labelled(documents: formats.Rows, case: str | None, role: str) -> list[Document]:
    given = formats.as_documents(documents, f"the {role} data")
    labelled = [document for document in given if document.labelled]
    if not any(document.entities for document in labelled):
        raise InputError(f"the {role} data has no entities: it needs text with labelled names")
    if skipped := len(given) - len(labelled):
        warn(f"{skipped:,} documents of the {role} data were never annotated, and are left out")
    for document in labelled:
        if not all(isinstance(e.label, str) and e.label for e in document.entities):
            raise document_error(document, "an entity has no label")
    return [recase(document, case) for document in labelled] if case else labelled


def _known_labels_only(documents: Sequence[Document], labels: Sequence[str]) -> list[Document]:
    strange = {e.label for document in documents for e in document.entities} - set(labels)
    if strange:
        warn(f"dev labels that training lacks are left out: {', '.join(sorted(strange))}")
    return [replace(d, entities=[e for e in d.entities if e.label in labels]) for d in documents]


def _lexicon(choice: Lexicon | StrPath | None, corpus: Corpus) -> Lexicon | None:
    if choice is None or choice == "none":
        return None
    if isinstance(choice, Lexicon):
        return choice
    if choice != "auto":
        return load_lexicon(choice)
    counts: Counter[str] = Counter()
    words = folded_words(corpus.tokens, corpus.word_firsts)
    for word, count in zip(words, np.bincount(corpus.word_ids).tolist(), strict=True):
        counts[word] += count
    lexicon = fitting_lexicon(counts)
    announce(f"Using the lexicon {lexicon.name}.")
    return lexicon
