"""The names in Label Studio's tasks, under the labels of their project."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from identifinder.document import Entity
from identifinder.formats.records.label_studio import result
from identifinder.integrations.server.models import Models
from identifinder.integrations.server.project import Subject
from identifinder.tagger.tagger import Tagger


class Prediction(msgspec.Struct):
    """The score is the confidence of the most doubtful name, for uncertainty sampling."""

    model_version: str
    result: list[dict[str, Any]] = []
    score: float = 1.0


def predictions(
    tasks: Sequence[dict[str, Any]], subjects: Sequence[Subject], models: Models
) -> list[Prediction]:
    current, version = models.current
    made = [Prediction(version) for _ in tasks]
    for subject in subjects:
        owners = {label: each.name for each in reversed(subject.controls) for label in each.labels}
        texts = [subject.text(data) for data in tasks]
        found = _names(texts, subject, [*dict.fromkeys([current, models.first.tagger])])
        for prediction, names in zip(made, found, strict=True):
            for name in names:
                item = result(name, owners[name.label], subject.name)
                prediction.result.append({"id": f"{version[-6:]}-{len(prediction.result)}", **item})
                prediction.score = min(prediction.score, item["score"])
    return made


def _names(texts: list[str], subject: Subject, taggers: list[Tagger]) -> list[list[Entity]]:
    """A later tagger adds only the labels that the earlier lack: those nobody has used yet."""
    found: list[list[Entity]] = [[] for _ in texts]
    covered: set[str] = set()
    for tagger in taggers:
        labels = {
            label: own
            for control in reversed(subject.controls)
            for label, own in control.matches(tagger.labels).items()
            if own not in covered
        }
        if not labels:
            continue
        covered.update(labels.values())
        for names, document in zip(found, tagger.tag_many(texts, confidence=True), strict=True):
            taken = {offset for name in names for offset in range(name.start, name.end)}
            names += [
                replace(name, label=labels[name.label])
                for name in document.entities
                if name.label in labels and taken.isdisjoint(range(name.start, name.end))
            ]
            names.sort(key=lambda name: name.start)
    return found
