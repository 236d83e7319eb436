"""Tagging or redacting a Spark DataFrame, and counting its words, on the executors."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as sql

import identifinder
from identifinder.errors import InputError
from identifinder.quantities import DateOrder
from identifinder.support.files import StrPath
from identifinder.support.frames import not_utf8

if TYPE_CHECKING:
    from identifinder.informativeness import Statistics
    from identifinder.tagger.tagger import Tagger

__all__ = ["redacted", "statistics", "with_entities"]

_FIELDS = {
    "start": (sql.IntegerType(), pa.int32()),
    "end": (sql.IntegerType(), pa.int32()),
    "label": (sql.StringType(), pa.string()),
    "text": (sql.StringType(), pa.string()),
    "confidence": (sql.DoubleType(), pa.float64()),
    "value": (sql.StringType(), pa.string()),
}
# So many tasks merge the partitions' counts before the driver does.
_MERGERS = 8
_LONGEST_CELL = 60

Sent = TypeVar("Sent")


def with_entities(
    frame: DataFrame,
    model: "Tagger | StrPath" = "en",
    *,
    text_column: str = "text",
    output_column: str = "entities",
    confidence: bool = False,
    min_confidence: float = 0,
    recall: float = 0,
    values: bool | DateOrder = False,
) -> DataFrame:
    """Add a column of arrays of ``struct<start, end, label, text>``, with more fields if asked.

    The model is loaded on the driver and sent to the executors. A null text gives null, and an
    empty text an empty array.
    """
    place = _place_of(text_column, frame)
    if output_column.casefold() in map(str.casefold, frame.columns):
        raise InputError(f"there is a column {output_column!r} already; set output_column")
    tagger = model if isinstance(model, identifinder.Tagger) else identifinder.load(model)
    options: dict[str, Any] = {
        "confidence": confidence,
        "min_confidence": min_confidence,
        "recall": recall,
        "values": values,
    }
    # Bad options should fail here, and not later in every task.
    tagger.tag("", **options)
    shared = _shared(tagger, frame.sparkSession)
    names = frame.columns
    asked = {"confidence": confidence, "value": values}
    fields = [name for name in _FIELDS if asked.get(name, True)]

    def tag(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            texts = _texts(batch, place, names)
            entities = _entities(shared(), texts, batch[place].is_null(), fields, options)
            yield pa.RecordBatch.from_arrays(
                [*batch.columns, entities], [*batch.schema.names, "entities"]
            )

    numbered = _numbered(frame)
    entity = sql.StructType([sql.StructField(name, _FIELDS[name][0]) for name in fields])
    schema = sql.StructType([*numbered.schema, sql.StructField("entities", sql.ArrayType(entity))])
    return numbered.mapInArrow(tag, schema).toDF(*frame.columns, output_column)


def redacted(frame: DataFrame, columns: str | Sequence[str] = "text", **options: Any) -> DataFrame:
    """The same frame with the personal data in these columns hidden. Nulls stay null.

    Its other columns of strings lose any copy of what was hidden in their row. The options are
    those of ``identifinder.redaction.Redactor``.
    """
    from identifinder.redaction import Redactor
    from identifinder.redaction.fields import Fields

    fields, names = Fields(columns), frame.columns
    for column in set(fields.chosen) - {"*"}:
        _place_of(column, frame)
    kinds = [field.dataType for field in frame.schema]
    places = [place for place, kind in enumerate(kinds) if isinstance(kind, sql.StringType)]
    ways = fields.ways([names[place] for place in places])
    fields.warn(unread=[name for place, name in enumerate(names) if place not in places])
    shared = _shared(Redactor(**options), frame.sparkSession)

    def redact(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            cells = shared()._redacted_columns([_texts(batch, p, names) for p in places], ways)
            arrays = batch.columns
            for place, texts in zip(places, cells, strict=True):
                nulls = arrays[place].is_null().to_numpy(zero_copy_only=False)
                arrays[place] = pa.array(texts, arrays[place].type, mask=nulls)
            yield pa.RecordBatch.from_arrays(arrays, schema=batch.schema)

    numbered = _numbered(frame)
    return numbered.mapInArrow(redact, numbered.schema).toDF(*names)


def statistics(frame: DataFrame, *, text_column: str = "text") -> "Statistics":
    """The informativeness statistics of a document a row; ``.scores()`` scores the words.

    Null and empty texts are not counted. Only the merged counts come back to the driver.
    """
    from identifinder.informativeness import Statistics

    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        counts = Statistics(text for batch in batches for text in _texts(batch, 0, [text_column]))
        yield pa.RecordBatch.from_pydict({"counts": [pickle.dumps(counts)]})

    def merged(parts: Iterable[bytes]) -> Statistics:
        return reduce(Statistics.merge, map(pickle.loads, parts), Statistics())

    def merge(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        counts = merged(cell.as_py() for batch in batches for cell in batch[0])
        yield pa.RecordBatch.from_pydict({"counts": [pickle.dumps(counts)]})

    numbered = _numbered(frame)
    texts = numbered.select(numbered.columns[_place_of(text_column, frame)])
    parts = texts.mapInArrow(count, "counts binary").repartition(_MERGERS)
    return merged(row.counts for row in parts.mapInArrow(merge, "counts binary").collect())


def _shared(tagger: Sent, session: SparkSession) -> Callable[[], Sent]:
    """Send a tagger or a redactor once, and give a small function by which an executor gets it."""
    if hasattr(type(session), "sparkContext"):
        broadcast = session.sparkContext.broadcast(tagger)
        return lambda: broadcast.value
    # Spark Connect has files instead, and refuses other bytes under a name that it knows.
    content = pickle.dumps(tagger)
    name = f"identifinder-{hashlib.sha256(content).hexdigest()[:32]}.pickle"
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        session.addArtifacts(str(Path(folder, name)), file=True)
    return lambda: _received(name)


@lru_cache(maxsize=4)
def _received(name: str) -> Any:
    from pyspark import SparkFiles

    return pickle.loads(Path(SparkFiles.get(name)).read_bytes())


def _texts(batch: pa.RecordBatch, place: int, names: list[str]) -> list[str]:
    """A Spark string may hold any bytes. A row has no number, so its other cells name it."""
    texts: list[str] = []
    try:
        for content in batch[place].cast(pa.large_binary()).to_pylist():
            texts.append(content.decode() if content else "")
    except UnicodeDecodeError as error:
        cells = []
        for name, cell in zip(names, batch.slice(len(texts), 1).columns, strict=True):
            with suppress(UnicodeDecodeError):
                cells.append(f"{name}={cell[0].as_py()!r:.{_LONGEST_CELL}}")
        row = f"the row with {', '.join(cells)}" if cells else "a row"
        raise InputError(
            f"the column {names[place]!r} of {row} {not_utf8(error)}; "
            "read the file in its own encoding, or apply make_valid_utf8"
        ) from None
    return texts


def _place_of(column: str, frame: DataFrame) -> int:
    if frame.columns.count(column) != 1:
        raise InputError(f"text_column must be one of the columns {frame.columns}, not {column!r}")
    place: int = frame.columns.index(column)
    kind = frame.schema[place].dataType
    if not isinstance(kind, sql.StringType):
        raise InputError(f"the column {column!r} holds {kind.simpleString()}, not strings")
    return place


def _numbered(frame: DataFrame) -> DataFrame:
    """``mapInArrow`` looks columns up by name, which fails on a dot or a repeated name."""
    return frame.toDF(*(f"column_{place}" for place in range(len(frame.columns))))


def _entities(
    tagger: "Tagger", texts: list[str], nulls: pa.Array, fields: list[str], options: dict[str, Any]
) -> pa.Array:
    table = pa.table({"text": pa.array(texts, pa.large_string())})
    found = tagger.tag_frame(table, **options)
    columns = [found[name].cast(_FIELDS[name][1]).combine_chunks() for name in fields]
    structs = pa.StructArray.from_arrays(columns, fields)
    bounds = found["row"].to_numpy().searchsorted(np.arange(len(texts) + 1))
    offsets = pa.array(bounds, pa.int32())
    return pa.ListArray.from_arrays(offsets, structs, mask=nulls)
