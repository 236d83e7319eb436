"""Parquet. A row is read as a JSON record or a table's row would be, and written as in JSONL."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

from identifinder.document import Document
from identifinder.errors import InputError, require
from identifinder.formats import rows
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output
from identifinder.formats.io.source import Source

_BATCH_ROWS, _BATCH_BYTES = 1_000, 2**26
_GROUP_ROWS = 10_000


def recognises(source: Source, content: Content) -> bool:
    return content.start.startswith(b"PAR1\x15")


def read(source: Source, content: Content) -> Iterator[Document]:
    with opened(content) as (schema, batches):
        records = (row for batch in batches for row in batch.to_pylist())
        yield from rows.read(source, records, schema.metadata)


@contextmanager
def opened(content: Content) -> Iterator[tuple[Any, Iterator[Any]]]:
    """The file's Arrow schema and its batches of rows."""
    arrow, parquet = _libraries()
    stream = content.binary()
    allowance = limits.Allowance(stream)
    try:
        file = parquet.ParquetFile(stream)
        yield file.schema_arrow, _batches(file, allowance)
    except (arrow.ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise InputError(f"the Parquet file is damaged or cut short ({error})") from None


def _libraries() -> tuple[Any, Any]:
    return require("pyarrow", "parquet", "Parquet"), require(
        "pyarrow.parquet", "parquet", "Parquet"
    )


def _batches(file: Any, allowance: limits.Allowance) -> Iterator[Any]:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    columns = [group.column(index) for group in groups for index in range(group.num_columns)]
    allowance.check(sum(each.total_uncompressed_size + 8 * each.num_values for each in columns))
    # Every row may repeat a dictionary's longest string, so large dictionaries get small batches.
    dictionaries = (
        (each.data_page_offset - each.dictionary_page_offset)
        * each.total_uncompressed_size
        // max(each.total_compressed_size, 1)
        for each in columns
        if each.dictionary_page_offset
    )
    size = max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(1, max(dictionaries, default=0))))
    for batch in file.iter_batches(size, use_threads=False):
        decoded = (getattr(each, "dictionary_decode", None) or each for each in batch.columns)
        allowance.spend(sum((each() if callable(each) else each).nbytes for each in decoded))
        yield batch


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    """A column's type depends on all its values, so the rows wait in a scratch file."""
    arrow, parquet = _libraries()
    whole, text = arrow.int64(), arrow.string()
    entity = arrow.struct({"start": whole, "end": whole, "label": text, "text": text})
    usual = {"id": arrow.null(), "text": text, "entities": arrow.list_(entity)}
    types: dict[str, Any] = dict(usual)  # None for values that share no type.
    records = (_encodable(document.to_dict(), output) for document in documents)
    with TemporaryFile() as spool, TemporaryFile() as written:
        count = 0
        while group := list(islice(records, _GROUP_ROWS)):
            for key in dict.fromkeys(key for record in group for key in record):
                values = [record.get(key) for record in group]
                types[key] = _common_type(arrow, types.get(key, arrow.null()), values)
            pickle.dump(group, spool)
            count += 1
        mixed = [key for key, kind in types.items() if kind is None]
        for key in mixed:
            output.findings.add("field with values of several types, written as text", key)
        schema = arrow.schema({key: text if key in mixed else types[key] for key in types})
        spool.seek(0)
        with parquet.ParquetWriter(written, schema) as writer:
            for group in (pickle.load(spool) for _ in range(count)):
                for record in group:
                    record.update((key, _as_text(record.get(key))) for key in mixed)
                writer.write_table(arrow.Table.from_pylist(group, schema))
        written.seek(0)
        yield from iter(lambda: written.read(2**20), b"")


def _common_type(arrow: Any, known: Any, values: list[Any]) -> Any:
    if known is None:
        return None
    try:
        schemas = [arrow.schema({"": kind}) for kind in (known, arrow.array(values).type)]
        kind = arrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (arrow.ArrowException, OverflowError, TypeError):
        return None
    return None if "struct<>" in str(kind) else kind  # Parquet has no empty objects.


def _encodable(value: Any, output: Output) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else output.encode(value).decode()
    if isinstance(value, dict):
        return {_encodable(str(k), output): _encodable(item, output) for k, item in value.items()}
    return [_encodable(item, output) for item in value] if isinstance(value, list) else value


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else dump_json(value).decode()
