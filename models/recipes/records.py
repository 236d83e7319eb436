"""The files that the steps of the English recipe hand to each other: one JSON record a line."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Mention = tuple[int, int, str]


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


def labelled(work: Path, source: str, teachers: Iterable[str]) -> list[dict[str, Any]]:
    """A source's documents, with each teacher's spans under the teacher's name."""
    documents = load(work / "texts" / f"{source}.jsonl")
    for teacher in teachers:
        shards = sorted((work / teacher).glob(f"{source}.*.jsonl"))
        answers = [answer for shard in shards for answer in load(shard)]
        if len(answers) != len(documents):
            raise ValueError(f"{work / teacher}: {source} is not fully labelled; run that teacher")
        for document, answer in zip(documents, answers, strict=True):
            document[teacher] = answer
    return documents
