"""Reconciling the gold labels with a system's."""

import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError, warn
from identifinder.support.labels import usual_name


@dataclass(frozen=True)
class Relabelling:
    """New names for labels on either side, and the classes to keep after that (``None``: all)."""

    names: Mapping[str, str] = field(default_factory=dict)
    classes: frozenset[str] | None = None

    def apply(self, documents: Iterable[Document]) -> list[Document]:
        return [self._applied(document) for document in documents]

    def _renamed(self, labels: Iterable[str]) -> frozenset[str]:
        return frozenset(self.names.get(label, label) for label in labels)

    def check(
        self, gold: Collection[str], predicted: Collection[str], possible: Collection[str] = ()
    ) -> None:
        """Point out likely slips, given the labels used, and a model's others, before renaming."""
        known = {*gold, *predicted, *possible}
        if unknown := (self.classes or frozenset()) - self._renamed(known):
            raise InputError(
                f"--classes names {_listed(unknown)}, but the labels are "
                f"{_listed(self._renamed(known))}"
            )
        if unknown := frozenset(self.names) - known:
            warn(f"--map-labels names {_listed(unknown)}, but the labels are {_listed(known)}")
        if hint := _hint(self._kept(gold), self._kept(predicted)):
            warn(hint)

    def _kept(self, labels: Iterable[str]) -> frozenset[str]:
        renamed = self._renamed(labels)
        return renamed if self.classes is None else renamed & self.classes

    def _applied(self, document: Document) -> Document:
        entities = [
            replace(entity, label=label)
            for entity in document.entities
            for label in self._kept([entity.label])
        ]
        classes = None if document.classes is None else self._renamed(document.classes)
        return replace(document, entities=entities, classes=classes)


def labels_in(documents: Iterable[Document]) -> set[str]:
    return {entity.label for document in documents for entity in document.entities}


def _hint(gold: frozenset[str], predicted: frozenset[str]) -> str | None:
    if not gold:
        return "the gold documents hold no names, so every score is 0"
    if not (extra := predicted - gold):
        return None
    by_meaning = {usual_name(label): label for label in sorted(gold)}
    pairs = [
        f"{label}={by_meaning[usual_name(label)]}"
        for label in sorted(extra)
        if usual_name(label) in by_meaning
    ]
    mapping = f"--map-labels {shlex.quote(','.join(pairs) or 'OLD=NEW')}"
    if gold.isdisjoint(predicted):
        return (
            f"the gold labels ({_listed(gold)}) and the predicted ones ({_listed(predicted)}) have "
            f"nothing in common, so no name can match; rename them with {mapping}"
        )
    choice = f"--classes {shlex.quote(','.join(sorted(gold)))}"
    advice = f"rename labels with {mapping}" if pairs else f"{choice} leaves them out"
    return f"no gold name is {_listed(extra)}, so such predictions count as errors; {advice}"


def _listed(labels: Iterable[str]) -> str:
    return ", ".join(sorted(labels))
