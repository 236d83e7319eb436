"""Training a tagger from labelled documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, document_error
from identifinder.errors import InputError, warn
from identifinder.labelled.calibration import Calibration, calibrate
from identifinder.labelled.corpus import Corpus, build_corpus
from identifinder.labelled.held_out import held_out_sentences
from identifinder.lexicon import Lexicon, covering_lexicon, load_lexicon
from identifinder.presets import DEFAULT_PRESET, PRESETS, resolved
from identifinder.presets.task import Task
from identifinder.support.files import StrPath
from identifinder.support.progress import announce
from identifinder.tagger.always_tag import NameLists, checked_lists
from identifinder.tagger.model_file import MOST_LABELS, Contents, Description, name_key
from identifinder.tagger.tagger import Tagger, load
from identifinder.text import rules
from identifinder.text.case import CASES, recase
from identifinder.text.vocabulary import folded_words

if TYPE_CHECKING:
    from identifinder.presets.full.model import FullModel

_NOTABLE_SHARE = 0.05


def train(
    documents: Iterable[Document],
    *,
    preset: str = DEFAULT_PRESET,
    lexicon: Lexicon | StrPath | None = "auto",
    unlabelled: Iterable[str | Document] = (),
    dev: Iterable[Document] | None = None,
    gazetteers: NameLists | None = None,
    case: Literal["lower", "upper", "speech"] | None = None,
    base: Tagger | StrPath | None = None,
    licence: str = "",
    seed: int = 0,
) -> Tagger:
    """Train a tagger. The same arguments give the same model.

    Args:
        documents: Labelled documents. Their labels become the tagger's.
        lexicon: "en", "es", a file, ``None`` or "none"; "auto" takes a shipped one that fits.
        unlabelled: Raw text for the informativeness statistics.
        dev: Documents to choose settings on and measure F1 with, instead of a held-out tenth.
        gazetteers: Lists of names by label, as evidence for the model to weigh.
        case: Train for text without case: lower, upper, or speech (upper, no punctuation).
        base: A ``full`` model to improve. It keeps its labels and lexicon.
        licence: The terms of the data, which the model file carries.
        seed: Sets the order of the sentences and the dropout.
    """
    _check_options(preset, lexicon, unlabelled, gazetteers, case, base, seed)
    parent = None if base is None else (base if isinstance(base, Tagger) else load(base))._contents
    if parent:
        case = case or parent.description.case
        licence = "\n".join(filter(None, [licence, parent.description.licence]))
    examples = _labelled(documents, case, "training")
    counts = Counter(entity.label for document in examples for entity in document.entities)
    labels = _labels(counts, parent)
    if parent:
        examples = _hiding_absent_labels(examples, parent)
    corpus = build_corpus(examples, labels)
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
        held_out = build_corpus(_hiding_absent_labels(checks, parent) if parent else checks, labels)

    kind = PRESETS[preset]
    task = Task(
        corpus,
        held,
        held_out,
        seed,
        _lexicon(lexicon, corpus) if "lexicon" in kind.takes and not parent else None,
        unlabelled,
        checked_lists(gazetteers or {}),
        cast("FullModel", parent.model) if parent else None,
    )
    model, assessment, bias = resolved(kind.trainer)(task)

    calibration = Calibration(*(parent.description if parent else kind).calibration)
    if assessment:
        calibration = calibrate(assessment.probabilities, assessment.correct, calibration)
        where = "held-out" if dev is None else "dev"
        announce(f"F1 on the {assessment.gold_count:,} {where} names: {100 * assessment.f1:.1f}")
    else:
        announce("Too few names to hold any out: F1 is unmeasured, and confidences are rough.")
    description = Description(
        preset=preset,
        labels=labels,
        case=case,
        scanner=rules.VERSION,
        bias=bias,
        calibration=(calibration.slope, calibration.intercept),
        held_out_f1=round(assessment.f1, 4) if assessment else None,
        sentences=len(corpus.folds),
        tokens=len(corpus.classes),
        names=dict(counts),
        licence=licence,
        always_tag=parent.description.always_tag if parent else {},
        never_tag=parent.description.never_tag if parent else [],
        patterns=parent.description.patterns if parent else [],
    )
    names = {document.text[e.start : e.end] for document in examples for e in document.entities}
    seen = np.fromiter(map(name_key, names), np.uint64)
    return Tagger(
        Contents(description, model, np.union1d(seen, parent.seen_names if parent else seen))
    )


def _check_options(
    preset: str, lexicon: Any, unlabelled: Any, gazetteers: Any, case: Any, base: Any, seed: int
) -> None:
    if preset not in PRESETS:
        raise InputError(f"no preset {preset!r}: choose from {', '.join(PRESETS)}")
    if case is not None and case not in CASES:
        raise InputError(f"no case {case!r}: choose from {', '.join(CASES)}")
    if seed < 0:
        raise InputError(f"the seed cannot be negative, as {seed} is")
    if isinstance(unlabelled, str):
        raise TypeError("unlabelled takes several texts: put this one in a list, or read the file")
    if "base" not in PRESETS[preset].takes and (gazetteers or base is not None):
        raise InputError("gazetteers and a base model need the preset full")
    if base is not None and lexicon != "auto":
        raise InputError("a base model keeps its own lexicon, so none can be chosen")
    if "lexicon" not in PRESETS[preset].takes and (
        unlabelled or lexicon not in ("auto", "none", None)
    ):
        warn(f"the preset {preset} uses neither a lexicon nor unlabelled text")


def _labelled(documents: Iterable[Document], case: str | None, role: str) -> list[Document]:
    given = [documents] if isinstance(documents, (str, Document)) else list(documents)
    if not all(isinstance(document, Document) for document in given):
        raise TypeError(f"the {role} data must be Documents, as identifinder.read gives them")
    labelled = [item for item in given if isinstance(item, Document) and item.labelled]
    if not any(document.entities for document in labelled):
        raise InputError(f"the {role} data has no entities: it needs text with labelled names")
    if skipped := len(given) - len(labelled):
        warn(f"{skipped:,} documents of the {role} data were never annotated, and are left out")
    for document in labelled:
        if not all(isinstance(e.label, str) and e.label for e in document.entities):
            raise document_error(document, "an entity has no label")
    return [recase(document, case) for document in labelled] if case else labelled


def _labels(counts: Counter[str], parent: Contents | None) -> tuple[str, ...]:
    inherited = parent.description.labels if parent else ()
    labels = (*inherited, *sorted(counts.keys() - set(inherited)))
    if len(labels) > MOST_LABELS:
        raise InputError(f"the data has {len(labels):,} labels; a model can hold {MOST_LABELS}")
    if parent and parent.description.preset != "full":
        raise InputError(f"a base model must have the preset full, not {parent.description.preset}")
    if parent and (added := labels[len(inherited) :]):
        announce(f"New labels beside the base model's: {', '.join(added)}")
    return labels


def _hiding_absent_labels(documents: Sequence[Document], parent: Contents) -> list[Document]:
    """A label of the base model that the new data never uses was not looked for there."""
    present = frozenset(entity.label for document in documents for entity in document.entities)
    if present.issuperset(parent.description.labels):
        return list(documents)
    return [replace(d, classes=present) if d.classes is None else d for d in documents]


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
    lexicon = covering_lexicon(counts)
    if lexicon is None:
        announce("No shipped lexicon covers this text; `identifinder lexicon` can build one.")
    else:
        announce(f"Using the lexicon {lexicon.name}.")
    return lexicon
