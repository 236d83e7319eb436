"""Parquet, with the same columns and types. A number or a date that is hidden becomes null."""

from collections.abc import Iterator
from datetime import date
from tempfile import TemporaryFile
from typing import Any

from identifinder.errors import require, warn
from identifinder.formats.binary.parquet import opened
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.redaction.fields import listed
from identifinder.redaction.files.job import Job, Pieces
from identifinder.redaction.files.json_records import records, restored

# They describe the columns. Other metadata could hold anything.
_KEPT_METADATA = (b"pandas", b"huggingface")
_GROUP_BYTES = 2**25


def rewrite(job: Job, source: Source, content: Content) -> Pieces:
    arrow = require("pyarrow", "parquet", "Parquet")
    parquet = require("pyarrow.parquet", "parquet", "Parquet")
    with opened(content) as (given, batches), TemporaryFile() as written:
        if len(set(given.names)) < len(given.names):
            raise source.error("two columns have the same name")
        if binary := [field.name for field in given if "binary" in str(field.type)]:
            warn(f"columns of bytes not looked at, and left out: {listed(binary)}")
        fields = [field.with_nullable(True) for field in given if field.name not in binary]
        metadata = {
            key: text for key, text in (given.metadata or {}).items() if key in _KEPT_METADATA
        }
        schema = arrow.schema(fields, None if binary else metadata)
        with parquet.ParquetWriter(written, schema) as writer:
            for group in _groups(_redacted(arrow, job, source, each, schema) for each in batches):
                writer.write_table(arrow.Table.from_batches(group, schema))
        job.fields.check_met(given.names)
        written.seek(0)
        yield from iter(lambda: written.read(2**20), b"")


def _redacted(arrow: Any, job: Job, source: Source, batch: Any, schema: Any) -> Any:
    def cells() -> dict[str, list[Any]]:
        return {field.name: _plain(arrow, batch[field.name]) for field in schema}

    def rows() -> Iterator[dict[str, Any]]:
        for row in zip(*cells().values(), strict=True):
            yield dict(zip(schema.names, row, strict=True))
            source.line += 1

    new_rows = list(map(restored, job.redacted(records(job, source, rows()))))
    if len(new_rows) < len(batch):
        raise source.error("a row could not be redacted, and Parquet has no way to skip one")
    arrays = []
    for name, old in cells().items():
        array, new = batch[name], [row[name] for row in new_rows]
        changed = [
            isinstance(after, str | list | dict) and before != after
            for before, after in zip(old, new, strict=True)
        ]
        if any(changed):
            try:
                array = _with_cells(arrow, array, new, changed)
            except (arrow.ArrowException, TypeError):
                cause = f"the column {listed([name])} has a secret where no text can stand"
                raise source.error(f"{cause}: use --to jsonl") from None
        arrays.append(array)
    return arrow.RecordBatch.from_arrays(arrays, schema=schema)


def _plain(arrow: Any, array: Any) -> list[Any]:
    """A date is compared as text. Nanoseconds are more than Python's dates hold."""
    if arrow.types.is_timestamp(array.type):
        array = array.cast(arrow.timestamp("us", array.type.tz), safe=False)
    return [str(cell) if isinstance(cell, date) else cell for cell in array.to_pylist()]


def _with_cells(arrow: Any, array: Any, cells: list[Any], changed: list[bool]) -> Any:
    if "string" in str(array.type) or arrow.types.is_nested(array.type):
        return arrow.array(cells, array.type)
    return array.take(
        arrow.array([None if gone else row for row, gone in enumerate(changed)], "int64")
    )


def _groups(batches: Iterator[Any]) -> Iterator[list[Any]]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        if (size := size + batch.nbytes) >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
