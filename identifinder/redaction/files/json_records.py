"""JSON and JSON lines of any shape. Each record is written anew, with the same keys."""

from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import msgspec

from identifinder.errors import InputError
from identifinder.formats.io import json_values
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.settings import ReadSettings
from identifinder.formats.io.source import Source
from identifinder.formats.records import json_tools
from identifinder.redaction.fields import Fields, listed
from identifinder.redaction.files.job import Job, Pieces
from identifinder.redaction.records import Record, Redacted
from identifinder.redaction.values import Nested

Plan = tuple[list[str], list[int]]  # the keys of a flat record that hold text, and their ways

_RECORDS_CHECKED = 100


def rewrite(job: Job, source: Source, content: Content) -> Pieces:
    as_lines = json_values.is_json_lines(content)
    values = _lines(source, content) if as_lines else json_values.spread_values(source, content)
    results = job.redacted(records(job, source, values))
    rows = map(json_values.dump_json, chain(_checked(source, results), map(restored, results)))
    if as_lines or not content.head.lstrip().startswith("["):
        yield from (row + b"\n" for row in rows)
    else:
        yield b"["
        yield from (b",\n" * bool(number) + row for number, row in enumerate(rows))
        yield b"]\n"
    job.fields.check_met()


def records(job: Job, source: Source, values: Iterator[Any]) -> Iterator[Record]:
    """Most files have flat records of one shape, which are spared the walk of ``Nested``."""
    plan_of = lru_cache(256)(lambda keys, kinds: _plan(job.fields, keys, kinds))
    for value in values:
        place = source.name, source.line
        if type(value) is dict and (plan := plan_of(tuple(value), (*map(type, value.values()),))):
            keys, ways = plan
            yield Record([*map(str, map(value.get, keys))], ways, place, (value, keys))
            continue
        try:
            json_values.check_depth(source, value)
            nested = Nested(value, job.fields)
            if job.fields.chosen and not nested.has_choice:
                raise source.error(f"the record has no key {listed(job.fields.chosen)}")
        except InputError as error:
            source.reject(error)
        else:
            yield Record(nested.texts, nested.ways, place, nested)


def restored(redacted: Redacted) -> Any:
    record = redacted.record
    if type(record.payload) is not tuple:
        return record.payload.restored(redacted)
    value, keys = record.payload
    for place, new in enumerate(redacted.texts):
        if new != record.texts[place]:
            value[keys[place]] = new
    return value


def _checked(source: Source, results: Iterator[Redacted]) -> Iterator[Any]:
    """The first records, with a note if they are labelled in a way that could not be kept."""

    def labels(value: Any) -> list[str] | None:
        scratch = Source(source.name, ReadSettings(), Findings())
        try:
            documents = list(json_tools.documents(scratch, deepcopy(value)))
        except InputError:
            return None
        return [entity.label for document in documents for entity in document.entities]

    for redacted in islice(results, _RECORDS_CHECKED):
        nested = redacted.record.payload
        before = isinstance(nested, Nested) and labels(nested.value)
        yield (value := restored(redacted))
        if before and labels(value) is None:
            kind = "record whose spans no longer fit its text; use --to jsonl or --style mask"
            source.note(kind, line=redacted.record.place[1])


def _plan(fields: Fields, keys: tuple[str, ...], kinds: tuple[type, ...]) -> Plan | None:
    if dict in kinds or list in kinds or not any([fields.is_searched((key,)) for key in keys]):  # noqa: C419
        return None
    written = [
        key
        for key, kind in zip(keys, kinds, strict=True)
        if kind in (str, int) or (kind is float and fields.is_whole((key,)))
    ]
    return written, Nested(dict.fromkeys(written, ""), fields, needs_text=False).ways


def _lines(source: Source, content: Content) -> Iterator[Any]:
    decode = msgspec.json.Decoder().decode
    for source.line, line in enumerate(content.utf8_lines(), 1):
        try:
            try:
                yield decode(line)
            except (ValueError, RecursionError):
                if (text := content.as_text(line)).strip("\ufeff\x1a").strip():
                    yield json_values.parse_json(source, text)
        except InputError as error:
            source.reject(error)
