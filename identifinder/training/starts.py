"""The model that training starts from: one that the user chose, or the shipped one that fits."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
from msgspec.structs import replace

from identifinder import quantities
from identifinder.document import Document
from identifinder.errors import InputError, warn
from identifinder.labelled.corpus import Corpus
from identifinder.lexicon.languages import language_of
from identifinder.presets import PRESETS
from identifinder.presets.full.fitting import matching
from identifinder.presets.full.fitting.base import Base
from identifinder.support.files import StrPath
from identifinder.support.progress import announce
from identifinder.tagger.model_file import Contents
from identifinder.tagger.tagger import Tagger, load

if TYPE_CHECKING:
    from identifinder.presets.full.model import FullModel


class ChosenStart:
    """Its classes stay. A label is one of them if it is spelled so, or is matched to it."""

    def __init__(self, base: Tagger | StrPath, match: Mapping[str, str]) -> None:
        self.contents = (base if isinstance(base, Tagger) else load(base))._contents
        if "base" not in PRESETS[preset := self.contents.description.preset].takes:
            raise InputError(f"a base model must have the preset full, not {preset}")
        matched = _classes_of(match, self.contents)
        names = {old: label for label, old in reversed(matched.items())}
        own = enumerate(self.contents.description.labels, 1)
        self._labels = [names.get(old, label) for old, label in own]
        self._olds = matched | {label: old for old, label in enumerate(self._labels, 1)}
        if len(set(self._labels)) < len(self._labels) or matched.items() - self._olds.items():
            raise InputError("a label that the base model has cannot be matched to another")
        for label, old in match.items():
            if label != old and old in _by_rule(self.contents):
                warn(
                    f"the base model's rules will go on writing {old} beside {label}: "
                    f"for one label, call yours {old}, or choose no base"
                )

    def labels(self, used: Sequence[str]) -> tuple[str, ...]:
        """The base's, each under the user's name for it, and then the new ones."""
        if added := [label for label in used if label not in self._olds]:
            announce(f"New labels beside the base model's: {', '.join(added)}")
        return tuple(dict.fromkeys([*self._labels, *used]))

    def base(self, corpus: Corpus) -> Base:
        model = cast("FullModel", self.contents.model)
        return matching.continued(model, [self._olds.get(label) for label in corpus.labels])


def hiding_absent_labels(documents: Sequence[Document], labels: Sequence[str]) -> list[Document]:
    """A label of a chosen base that the new data never uses was not looked for there."""
    present = frozenset(entity.label for document in documents for entity in document.entities)
    if present.issuperset(labels):
        return list(documents)
    return [replace(d, classes=present) if d.classes is None else d for d in documents]


def shipped_start(
    documents: Sequence[Document], corpus: Corpus, match: Mapping[str, str]
) -> tuple[Contents, Base] | None:
    """The shipped model of the documents' language, if there is one, matched to their labels."""
    language = language_of(document.text for document in documents)
    if language is None:
        if match:
            raise InputError("no shipped model is of this text's language: name a base to match to")
        announce("No shipped model is plainly of this language, so training starts from nothing.")
        return None
    contents = load(language)._contents
    given = {
        corpus.labels.index(label) + 1: old for label, old in _classes_of(match, contents).items()
    }
    base = matching.matched(cast("FullModel", contents.model), corpus, given)
    theirs = np.array(contents.description.labels)
    pairs = [
        f"{label} as {' and '.join(theirs[shares > 0]) or 'new'}"
        for label, shares in zip(corpus.labels, base.shares[1:, 1:].T, strict=False)
    ]
    announce(f"Starting from the shipped model {language}, with {', '.join(pairs)}.")
    return contents, base


def _classes_of(match: Mapping[str, str], base: Contents) -> dict[str, int]:
    labels = base.description.labels
    for old in match.values():
        if old not in labels and old in _by_rule(base):
            raise InputError(f"the base model finds {old} by rule alone, so no label can match it")
        if old not in labels:
            raise InputError(f"the base model has no class {old!r}, only {', '.join(labels)}")
    return {label: labels.index(old) + 1 for label, old in match.items()}


def _by_rule(base: Contents) -> Sequence[str]:
    return quantities.LABELS if base.description.quantities else ()
