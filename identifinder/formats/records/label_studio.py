"""Label Studio: its exports and target storage are read, and predictions are written for import."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from identifinder.document import Document, Entity
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output, with_fields
from identifinder.formats.io.paths import InputFile
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import (
    TEXT_NAMES,
    Record,
    as_list,
    find_text_key,
    is_span_list,
    is_whole,
    parse_marks,
    shown,
    take_id,
    take_string,
)
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import UNANNOTATED, settle

# The field that remembers a project's own key for the text, so that predictions can use it.
_DATA_KEY = "data_key"
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_SEVERAL = "task with several annotations; the ground truth or the latest was read"
_ADDRESS = re.compile(r"(https?://|s3://|gs://|azure-blob://|/data/)\S+")


def claims(source: Source, record: Record) -> bool:
    if isinstance(record.get("data"), dict) or _is_stored(record):
        return "text" not in record
    if "entities" in record:
        return False
    return "annotation_id" in record or _controls(record) not in (
        [],
        ["label"],
        ["labels"],
        ["spans"],
    )


def document(source: Source, task: Record) -> Document:
    if _is_stored(task):
        task = {**task["task"], "annotations": [task]}
    elif not isinstance(task.get("data"), dict) and ("annotation_id" in task or _controls(task)):
        return _flat_document(source, task)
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


def without_superseded(files: list[InputFile], findings: Findings) -> list[InputFile]:
    """Target storage has a file for each annotation, named by its number. Keep one a task."""
    best: dict[tuple[str, str], tuple[tuple[bool, bool, str, int], InputFile]] = {}
    stored = set()
    for file in files:
        path = Path(file.path)
        if not re.fullmatch(r"\d+(\.json)?", path.name) or not path.is_file():
            continue
        try:
            record = msgspec.json.decode(path.read_bytes()) if path.stat().st_size < 2**24 else None
        except (ValueError, RecursionError):
            continue  # Its reader will say what is wrong.
        if isinstance(record, dict) and _is_stored(record) and "id" in record["task"]:
            stored.add(file)
            task = str(path.parent), str(record["task"]["id"])
            rank = not record.get("was_cancelled"), *_merit(record), int(path.stem)
            best[task] = max(best.get(task, (rank, file)), (rank, file))
    superseded = stored - {file for _, file in best.values()}
    for file in sorted(superseded):
        findings.add(_SEVERAL, file=file.path)
    return [file for file in files if file not in superseded]


def _is_stored(record: Record) -> bool:
    return "result" in record and isinstance(record.get("task"), dict)


def _controls(record: Record) -> list[str]:
    """JSON_MIN keeps the spans of each <Labels> under a name of the project's choosing."""
    lists = {key: value[0] for key, value in record.items() if is_span_list(value)}
    return [key for key, first in lists.items() if isinstance(first, dict) and "labels" in first]


def _flat_document(source: Source, record: Record) -> Document:
    if chosen := source.settings.label_key:
        keys = [chosen] if record.get(chosen) is not None else []
    else:
        keys = _controls(record) or [key for key in record if is_span_list(record[key])][:1]
    marks = parse_marks(source, [s for key in keys for s in as_list(source, key, record.pop(key))])
    text = take_string(source, record, _text_key(source, record, marks))
    entities = settle(source, text, in_code_points(source, text, marks))
    labelled = bool(keys) or is_whole(record.get("annotation_id"))
    return Document(text, entities, take_id(source, record), fields=record, labelled=labelled)


def _merit(annotation: Record) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), str(annotation.get("updated_at") or "")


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
        source.note(_SEVERAL)
    return max(candidates, key=_merit, default=None)


def _marks(source: Source, annotation: Record) -> list[Mark]:
    values, others = [], []
    for item in as_list(source, "result", annotation.get("result")):
        if not isinstance(item, dict):
            raise source.error(f'"result" must hold objects, not {shown(item)}')
        kind, value = str(item.get("type", "labels")).lower(), item.get("value")
        if kind in ("hypertextlabels", "paragraphlabels"):
            raise source.error(f"{kind} spans do not count characters: use a <Text> project")
        given = {"score": item.get("score"), **value} if isinstance(value, dict) else item
        if kind == "labels" or "labels" in given:
            values.append(given)
        elif "start" in given:
            others.append((kind, given))
    # A <Taxonomy> can label spans itself. Other controls only describe spans that have a label.
    starts = [value.get("start") for value in values]
    for kind, given in (other for other in others if other[1]["start"] not in starts):
        if isinstance(paths := given.get("taxonomy"), list) and all(
            isinstance(p, list) and p for p in paths
        ):
            values.append({**given, "labels": [path[-1] for path in paths]})
        else:
            source.note("span without a label dropped", kind)
    return parse_marks(source, values)


def _text_key(source: Source, data: Record, marks: list[Mark]) -> str:
    """A project names its own key for the text."""
    strings = [key for key, value in data.items() if isinstance(value, str)]
    candidates = [key for key in strings if key not in _BOOKKEEPING]
    if len(candidates) > 1 and not (marks or source.text_key or data.keys() & TEXT_NAMES):
        candidates = [key for key in candidates if " " in data[key]]
    if len(candidates) == 1 and not source.settings.text_key and "text" not in data:
        return candidates[0]
    return find_text_key(source, data, marks)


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
