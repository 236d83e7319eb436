"""The files that recipes hand on: work in progress as JSON lines, and models' labels as offsets."""

import json
import lzma
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.convention.mentions import Mention

LABELS = Path(__file__).parents[1] / "model-labelled"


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


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def save_labels(name: str, labelled: Iterable[tuple[str, Sequence[Mention]]]) -> None:
    """A line for each text: its checksum and length, then each span's gap, length and label."""
    lines = (" ".join([_key(text), *_fields(mentions)]) + "\n" for text, mentions in labelled)
    LABELS.mkdir(exist_ok=True)
    (LABELS / f"{name}.xz").write_bytes(lzma.compress("".join(lines).encode()))


def with_labels(name: str, texts: Iterable[str]) -> dict[str, list[Mention]]:
    """Those of the texts that ``save_labels`` was given, with their spans."""
    lines = lzma.decompress((LABELS / f"{name}.xz").read_bytes()).decode().splitlines()
    stored = {key: fields for key, *fields in map(str.split, lines)}
    return {text: list(_mentions(stored[key])) for text in texts if (key := _key(text)) in stored}


def _key(text: str) -> str:
    return f"{checksum(text):x}:{len(text)}"


def _fields(mentions: Sequence[Mention]) -> Iterator[str]:
    done = 0
    for start, end, label in mentions:
        yield f"{start - done},{end - start},{label}"
        done = end


def _mentions(fields: Iterable[str]) -> Iterator[Mention]:
    end = 0
    for field in fields:
        gap, length, label = field.split(",")
        start = end + int(gap)
        end = start + int(length)
        yield start, end, label
