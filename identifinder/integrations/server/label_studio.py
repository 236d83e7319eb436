"""The routes of a Label Studio ML backend."""

import logging
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.settings import ReadSettings
from identifinder.formats.io.source import Source
from identifinder.formats.records import label_studio
from identifinder.integrations.server.annotations import Annotation
from identifinder.integrations.server.learning import Learner
from identifinder.integrations.server.messages import MOST_TEXTS, Operation
from identifinder.integrations.server.models import Models
from identifinder.integrations.server.predictions import Prediction, predictions
from identifinder.integrations.server.project import Subject, subjects_of

log = logging.getLogger("identifinder")

Id = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Marked(msgspec.Struct):
    """An annotation, as Label Studio sends it."""

    id: Id
    task: Id | None = None
    result: list[dict[str, Any]] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class Task(msgspec.Struct):
    data: dict[str, Any]
    id: Id | None = None
    annotations: list[Marked] = []


class Deleted(msgspec.Struct):
    id: Id


class Project(msgspec.Struct):
    id: Id = 0
    label_config: str = ""
    created_at: datetime | None = None

    @property
    def key(self) -> str:
        """As the other calls name it. The time tells apart the projects of two installations."""
        return f"{self.id}.{int(self.created_at.timestamp())}" if self.created_at else str(self.id)


class Setup(msgspec.Struct):
    """Label Studio connects, and asks for the model's version before every prediction."""

    schema: str


class Predict(msgspec.Struct):
    """Tasks to pre-annotate."""

    tasks: Annotated[list[Task], msgspec.Meta(max_length=MOST_TEXTS)]
    label_config: str
    project: str | int = ""


class Webhook(msgspec.Struct):
    """Something changed in a project."""

    action: str
    project: Project | None = None
    annotation: Marked | list[Marked] = []
    task: Task | list[Task] = []
    annotations: list[Deleted] = []
    tasks: list[Deleted] = []


class Version(msgspec.Struct):
    """Label Studio asks again for a task's prediction only when this has changed."""

    model_version: str


class Versions(msgspec.Struct):
    versions: list[str]


class Predictions(msgspec.Struct):
    """One for each task, in order."""

    results: list[Prediction]


def operations(models: Models, learner: Learner | None) -> list[Operation]:
    def setup(body: Setup) -> Version:
        """Label Studio: check a project's configuration."""
        _point_out_unmatched(body.schema, models.first.tagger.labels, learner is not None)
        return Version(models.current.version)

    def predict(body: Predict) -> Predictions:
        """Label Studio: pre-annotate tasks."""
        subjects = subjects_of(body.label_config)
        # Tasks come with their annotations, which makes up for any webhook that was missed.
        earlier = list(_readable(str(body.project), subjects, body.tasks)) if learner else []
        if learner and earlier and learner.annotations.keep(earlier, only_newer=True):
            learner.retrain()
        return Predictions(predictions([task.data for task in body.tasks], subjects, models))

    def webhook(body: Webhook) -> dict[str, str]:
        """Label Studio: follow a change to the annotations."""
        if learner and _follow(body, learner):
            learner.retrain()
        return {}

    def versions() -> Versions:
        """Label Studio: list the model's version."""
        return Versions([models.current.version])

    return [
        Operation(setup),
        Operation(predict, blocks=learner is not None),
        Operation(webhook, blocks=True),
        Operation(versions),
    ]


@lru_cache(maxsize=16)
def _point_out_unmatched(configuration: str, labels: tuple[str, ...], learning: bool) -> None:
    """Once for each configuration, though it comes again before every prediction."""
    controls = [control for subject in subjects_of(configuration) for control in subject.controls]
    if not learning and not any(control.matches(labels) for control in controls):
        log.warning(
            "The project has none of the model's labels (%s), so nothing is predicted. Give a "
            "<Label> predicted_values, serve another model, or add --learn.",
            ", ".join(labels),
        )


def _follow(event: Webhook, learner: Learner) -> bool:
    """Put a change on disk, and say whether it calls for training."""
    project, kept = event.project, learner.annotations
    key = project.key if project else None
    if event.action == "ANNOTATIONS_DELETED":
        return kept.delete(key, "annotation", [each.id for each in event.annotations])
    if event.action == "TASKS_DELETED":
        return kept.delete(key, "task", [each.id for each in event.tasks])
    if event.action not in ("ANNOTATION_CREATED", "ANNOTATIONS_CREATED", "ANNOTATION_UPDATED"):
        return event.action == "START_TRAINING"
    marked = event.annotation if isinstance(event.annotation, list) else [event.annotation]
    tasks = event.task if isinstance(event.task, list) else [event.task]
    if not (marked and tasks and project and project.label_config):
        raise InputError(f"{event.action} needs its annotation, task and project: send the payload")
    subjects, by_id = subjects_of(project.label_config), {task.id: task for task in tasks}
    annotations = []
    for each in marked:
        task = tasks[0] if len(tasks) == 1 else by_id.get(each.task)
        if task is None:
            raise InputError(f"the task of annotation {each.id} is missing")
        annotations.append(_annotation(project.key, subjects, task, each))
    return kept.keep(annotations)


def _readable(project: str, subjects: list[Subject], tasks: list[Task]) -> Iterator[Annotation]:
    """An old annotation that cannot be read is no reason to withhold a prediction."""
    for task in tasks:
        for marked in task.annotations:
            try:
                yield _annotation(project, subjects, task, marked)
            except InputError:
                log.warning("Annotation %d does not fit its text, and is not learnt.", marked.id)


def _annotation(project: str, subjects: list[Subject], task: Task, marked: Marked) -> Annotation:
    documents = None
    if not marked.was_cancelled:
        documents = [_document(subject, task, marked) for subject in subjects]
    updated = marked.updated_at or ""
    owner = marked.task if task.id is None else task.id
    if owner is None:
        raise InputError(f"the task of annotation {marked.id} has no id")
    return Annotation(project, marked.id, owner, updated, marked.ground_truth, documents)


def _document(subject: Subject, task: Task, marked: Marked) -> Document:
    """Labels that the project lacked at the time are unknown in it, and not absent."""
    items = [item for item in marked.result or () if item.get("to_name") in (subject.name, None)]
    text = subject.text(task.data)
    source = Source(f"annotation {marked.id}", ReadSettings(), Findings())
    record = {"data": {"text": text}, "annotations": [{"result": items}]}
    entities = label_studio.document(source, record).entities
    offered = {label for control in subject.controls for label in control.labels}
    return Document(
        text,
        [replace(entity, confidence=None) for entity in entities],
        task.id,
        classes=frozenset(offered.union(entity.label for entity in entities)),
    )
