"""Tagging a Spark DataFrame, and counting its words, on the executors."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import types as sql

import identifinder
from identifinder.errors import InputError
from identifinder.support.files import StrPath

if TYPE_CHECKING:
    from identifinder.informativeness import Statistics
    from identifinder.tagger.tagger import Tagger

__all__ = ["statistics", "with_entities"]

_FIELDS = {
    "start": (sql.IntegerType(), pa.int32()),
    "end": (sql.IntegerType(), pa.int32()),
    "label": (sql.StringType(), pa.string()),
    "text": (sql.StringType(), pa.string()),
    "confidence": (sql.DoubleType(), pa.float64()),
}


def with_entities(
    frame: DataFrame,
    model: "Tagger | StrPath" = "en",
    *,
    text_column: str = "text",
    output_column: str = "entities",
    confidence: bool = False,
    min_confidence: float = 0,
    recall: float = 0,
) -> DataFrame:
    """Add a column of arrays of ``struct<start, end, label, text>``, and ``confidence`` if asked.

    The model is loaded on the driver and broadcast. A null text gives null, and an empty text an
    empty array.
    """
    place = _place_of(text_column, frame)
    if output_column.casefold() in map(str.casefold, frame.columns):
        raise InputError(f"there is a column {output_column!r} already; set output_column")
    tagger = model if isinstance(model, identifinder.Tagger) else identifinder.load(model)
    options: dict[str, Any] = {
        "confidence": confidence,
        "min_confidence": min_confidence,
        "recall": recall,
    }
    # Bad options should fail here, and not later in every task.
    tagger.tag("", **options)
    shared = frame.sparkSession.sparkContext.broadcast(tagger)
    fields = [name for name in _FIELDS if confidence or name != "confidence"]

    def tag(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            entities = _entities(shared.value, batch.column(place), fields, options)
            yield pa.RecordBatch.from_arrays(
                [*batch.columns, entities], [*batch.schema.names, "entities"]
            )

    numbered = _numbered(frame)
    entity = sql.StructType([sql.StructField(name, _FIELDS[name][0]) for name in fields])
    schema = sql.StructType([*numbered.schema, sql.StructField("entities", sql.ArrayType(entity))])
    return numbered.mapInArrow(tag, schema).toDF(*frame.columns, output_column)


def statistics(frame: DataFrame, *, text_column: str = "text") -> "Statistics":
    """The informativeness statistics of a document a row; ``.scores()`` scores the words.

    Null and empty texts are not counted. Only the merged counts come back to the driver.
    """
    from identifinder.informativeness import Statistics

    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        counts = Statistics(text for batch in batches for text in batch[0].to_pylist() if text)
        yield pa.RecordBatch.from_pydict({"counts": [pickle.dumps(counts)]})

    numbered = _numbered(frame)
    texts = numbered.select(numbered.columns[_place_of(text_column, frame)])
    parts = texts.mapInArrow(count, "counts binary").rdd.map(lambda row: pickle.loads(row.counts))
    merged: Statistics = parts.treeAggregate(Statistics(), Statistics.merge, Statistics.merge)
    return merged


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
    tagger: "Tagger", texts: pa.Array, fields: list[str], options: dict[str, Any]
) -> pa.Array:
    documents = tagger.tag_many([text or "" for text in texts.to_pylist()], **options)
    rows = [document.entities for document in documents]
    columns = [
        pa.array([getattr(entity, name) for row in rows for entity in row], _FIELDS[name][1])
        for name in fields
    ]
    offsets = pa.array(accumulate(map(len, rows), initial=0), pa.int32())
    structs = pa.StructArray.from_arrays(columns, fields)
    return pa.ListArray.from_arrays(offsets, structs, mask=texts.is_null())
