"""The files that the steps of the English recipe hand to each other: one JSON record a line."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

Mention = tuple[int, int, str]
SHARD = 250


def load(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def save(path: Path, records: Iterable[Any]) -> None:
    """Write the file whole or not at all, so that its presence means a step is done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as lines:
        for record in records:
            lines.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")
    partial.replace(path)


def mentions_of(tags: Iterable[str], tokens: Iterable[tuple[int, int]]) -> list[Mention]:
    """Turn IOB2 tags into character spans. An I- tag that continues nothing opens a span."""
    mentions: list[Mention] = []
    previous = ""
    for tag, (start, end) in zip(tags, tokens, strict=True):
        label = tag[2:]
        if label and label == previous and tag[0] == "I":
            mentions[-1] = (mentions[-1][0], end, label)
        elif label:
            mentions.append((start, end, label))
        previous = label
    return mentions


def labelled(
    work: Path, source: str, teachers: Iterable[str], count: int | None = None
) -> list[dict[str, Any]]:
    """A source's first documents, with each teacher's answer under the teacher's name."""
    documents = load(work / "texts" / f"{source}.jsonl")[:count]
    for teacher in teachers:
        for first in range(0, len(documents), SHARD):
            answers = load(_shard(work / teacher, source, first))
            for document, given in zip(documents[first : first + SHARD], answers, strict=True):
                document[teacher] = given
    return documents


def answer(
    folder: Path, source: str, documents: Sequence[Any], teacher: Callable[[Any], Iterable[Any]]
) -> None:
    """Save the teacher's answers a shard at a time, passing over the shards that are there."""
    for first in range(0, len(documents), SHARD):
        path = _shard(folder, source, first)
        if not path.exists():
            save(path, teacher(documents[first : first + SHARD]))
            print(path, flush=True)


def _shard(folder: Path, source: str, first: int) -> Path:
    return folder / f"{source}.{first:06}.jsonl"
