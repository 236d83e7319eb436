"""Columns of text in and out of pandas, Polars and Arrow tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from identifinder.errors import InputError
from identifinder.support.arrays import Array, Counts


def texts_in(table: Any, column: str) -> list[str]:
    """The column's strings, with an empty one for each null."""
    series = _column(table, column)
    try:
        texts: list[Any] = series.to_list()
    except UnicodeDecodeError as error:
        row = next(row for row in range(len(series)) if not _decodes(series, row))
        raise InputError(f"row {row} of the column {column!r} {not_utf8(error)}") from None
    for row in np.flatnonzero(series.is_null().to_numpy()).tolist():
        texts[row] = ""
    if strays := {kind for kind in set(map(type, texts)) if not issubclass(kind, str)}:
        row, value = next(cell for cell in enumerate(texts) if type(cell[1]) in strays)
        raise InputError(
            f"row {row} of the column {column!r} holds {type(value).__name__}, not a string"
        )
    return texts


def with_texts(table: Any, column: str, texts: Sequence[str]) -> Any:
    """A new table with other strings in a column. Its nulls stay."""
    nulls = _column(table, column).is_null().to_list()
    kept = [None if null else text for null, text in zip(nulls, texts, strict=True)]
    frame = _frame(table)
    return frame.with_columns(_series(frame, column, kept)).to_native()


def expanded(
    table: Any, keep: Sequence[str], rows: Counts, columns: Mapping[str, Array | list[Any]]
) -> Any:
    """A table of ``rows`` and ``columns``, and then the columns to ``keep`` from those rows.

    One of those whose name is taken becomes ``input_NAME``. A list holds strings.
    """
    frame = _frame(table)
    names = dict.fromkeys(["row", *columns])
    kept = [nw.new_series("row", np.arange(len(frame)), backend=frame.implementation)]
    for name in keep:
        series = _column(table, name)
        while name in names:
            name = f"input_{name}"
        names[name] = None
        kept.append(series.alias(name))
    frame = frame.with_columns(kept)[:, [series.name for series in kept]][rows]
    frame = frame.with_columns(_series(frame, *column) for column in columns.items())
    return frame[:, list(names)].to_native()


def rows_in(table: Any) -> Iterator[dict[str, Any]]:
    return _frame(table).iter_rows(named=True)


def column_names(table: Any) -> list[str]:
    return _frame(table).columns


def string_columns(table: Any) -> list[str]:
    kinds = (nw.String, nw.Categorical, nw.Enum)
    return [name for name, kind in _frame(table).schema.items() if kind in kinds]


def not_utf8(error: UnicodeDecodeError) -> str:
    near = error.object[max(0, error.start - 30) : error.end + 30]
    return f"is not UTF-8 at byte {error.start}: {near!r}"


def _frame(table: Any) -> nw.DataFrame[Any]:
    try:
        frame: nw.DataFrame[Any] = nw.from_native(table, eager_only=True)
    except TypeError:
        raise TypeError(
            f"expected a pandas or Polars DataFrame or an Arrow Table, not {type(table).__name__}"
        ) from None
    except nw.exceptions.DuplicateError as error:
        raise InputError(" ".join(str(error).split())) from None
    return frame


def _column(table: Any, name: str) -> nw.Series[Any]:
    if name not in (frame := _frame(table)).columns:
        raise InputError(f"there is no column {name!r}; the columns are {frame.columns}")
    return frame.get_column(name)


def _series(frame: nw.DataFrame[Any], name: str, values: Array | list[Any]) -> nw.Series[Any]:
    kind = nw.String if isinstance(values, list) else None
    return nw.new_series(name, values, kind, backend=frame.implementation)


def _decodes(series: nw.Series[Any], row: int) -> bool:
    try:
        series[row : row + 1].to_list()
    except UnicodeDecodeError:
        return False
    return True
