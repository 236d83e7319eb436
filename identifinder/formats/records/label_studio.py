"""Label Studio: its JSON export is read, and predictions are written for import."""

import re
from collections.abc import Iterable, Iterator

from identifinder.document import Document, Entity
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output, with_fields
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import (
    Record,
    as_list,
    find_text_key,
    parse_marks,
    shown,
    take_id,
    take_string,
)
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import UNANNOTATED, settle

# The field that remembers a project's own key for the text, so that predictions can use it.
_DATA_KEY = "data_key"
_ADDRESS = re.compile(r"(https?://|s3://|gs://|azure-blob://|/data/)\S+")


def claims(source: Source, record: Record) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def document(source: Source, task: Record) -> Document:
    data = task.get("data")
    if not isinstance(data, dict):
        raise source.error(f'a Label Studio task needs an object as its "data", not {shown(data)}')
    annotation = _chosen_annotation(source, task)
    marks = [] if annotation is None else _marks(source, annotation)
    key = _text_key(source, data, marks)
    text = take_string(source, data, key)
    if _ADDRESS.fullmatch(text) and any(mark.quote is None for mark in marks):
        raise source.error(f"the task holds the address of its text, not the text: {shown(text)}")
    id = take_id(source, data)
    if id is None and "id" not in data:
        data["id"] = task.get("id")
        id = take_id(source, data)
    elif task.get("id", id) != id:
        data["task_id"] = task["id"]
    if key != "text":
        data[_DATA_KEY] = key
    if task.get("meta"):
        data.setdefault("meta", task["meta"])
    if annotation is None:
        hint = "; --label-key predictions reads its predictions" if task.get("predictions") else ""
        source.note(UNANNOTATED + hint)
        return Document(text, id=id, fields=data, labelled=False)
    entities = settle(source, text, in_code_points(source, text, marks))
    return Document(text, entities, id, fields=data)


def _chosen_annotation(source: Source, task: Record) -> Record | None:
    """The ground truth if one is marked, else the latest that was not cancelled."""
    key = "annotations" if "annotations" in task else "completions"
    key = "predictions" if source.settings.label_key == "predictions" else key
    candidates = [
        each
        for each in as_list(source, key, task.get(key) or [])
        if isinstance(each, dict) and not (each.get("was_cancelled") or each.get("skipped"))
    ]
    if len(candidates) > 1:
        source.note("task with several annotations; the ground truth or the latest was read")
    return max(
        candidates,
        key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at") or "")),
        default=None,
    )


def _marks(source: Source, annotation: Record) -> list[Mark]:
    values = []
    for item in as_list(source, "result", annotation.get("result")):
        if not isinstance(item, dict):
            raise source.error(f'"result" must hold objects, not {shown(item)}')
        kind, value = str(item.get("type", "labels")).lower(), item.get("value")
        if kind in ("hypertextlabels", "paragraphlabels"):
            raise source.error(f"{kind} spans do not count characters: use a <Text> project")
        if kind == "labels":
            values.append(
                {"score": item.get("score"), **value} if isinstance(value, dict) else item
            )
    return parse_marks(source, values)


def _text_key(source: Source, data: Record, marks: list[Mark]) -> str:
    """The one string that holds the quoted spans, or failing that one with a usual name."""
    quotes = [mark.quote for mark in marks[:5] if mark.quote]
    fitting = [
        key
        for key, value in data.items()
        if isinstance(value, str) and key != "id" and all(quote in value for quote in quotes)
    ]
    if len(fitting) == 1 and not source.settings.text_key and (quotes or "text" not in data):
        return fitting[0]
    return find_text_key(source, data)


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    yield b"["
    for number, each in enumerate(documents, 1):
        yield (b",\n" if number > 1 else b"\n") + dump_json(_task(each, number, output))
    yield b"\n]\n"


def _task(document: Document, number: int, output: Output) -> Record:
    fields = dict(document.fields)
    remembered = fields.pop(_DATA_KEY) if isinstance(fields.get(_DATA_KEY), str) else "text"
    data: Record = {output.settings.data_key or remembered: document.text}
    if document.id is not None:
        data["id"] = document.id  # Label Studio numbers tasks itself, but keeps their data.
    task: Record = {"data": with_fields(data, fields), "predictions": []}
    if document.labelled or document.entities:
        task["predictions"].append(_prediction(document, number, output))
    return task


def _prediction(document: Document, number: int, output: Output) -> Record:
    names = output.settings.from_name or "label", output.settings.to_name or "text"
    results = [
        {"id": f"{number}-{index}", **result(entity, *names)}
        for index, entity in enumerate(document.entities, 1)
    ]
    prediction: Record = {"model_version": "identifinder", "result": results}
    if scores := [each["score"] for each in results if "score" in each]:
        prediction["score"] = sum(scores) / len(scores)
    return prediction


def result(entity: Entity, from_name: str, to_name: str) -> Record:
    """One item of a prediction, but for its id."""
    value = {"start": entity.start, "end": entity.end, "text": entity.text}
    item: Record = {"from_name": from_name, "to_name": to_name, "type": "labels"}
    item["value"] = {**value, "labels": [entity.label]}
    return item if entity.confidence is None else {**item, "score": entity.confidence}
