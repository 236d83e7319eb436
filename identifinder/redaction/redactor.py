"""The redactor: a model, the classes to hide and a style."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, overload

import numpy as np

from identifinder.document import Document, several
from identifinder.redaction.documents import as_document, as_record
from identifinder.redaction.fields import Fields
from identifinder.redaction.finding.finder import Finder
from identifinder.redaction.options import RECALL, Style
from identifinder.redaction.records import Batch, Record, Redacted
from identifinder.redaction.styles import StandIns, checked_key
from identifinder.support.arrays import bounds_of
from identifinder.support.files import StrPath
from identifinder.tagger.tagger import Tagger, load

# In characters, with what a text costs beside them.
_BATCH_SIZE, _TEXT_SIZE = 600_000, 40


class Redactor:
    """Hides personal data. It never changes, and can be pickled and shared by threads.

    Args:
        model: A tagger, with any lists and patterns of your own, or what ``load`` takes.
        style: ``"label"``, ``"numbered"``, ``"mask"`` or ``"surrogate"``.
        key: A secret, with which a name gets the same number or surrogate in every run.
        classes: What to hide. By default all but TIME, MONEY and PERCENT.
        keep: Classes to leave as they are.
        recall, min_confidence, threads: As for ``Tagger.tag_many``.
    """

    def __init__(
        self,
        model: Tagger | StrPath = "en",
        *,
        style: Style = "label",
        key: bytes | str | None = None,
        classes: Iterable[str] | None = None,
        keep: Iterable[str] = (),
        recall: float = RECALL,
        min_confidence: float = 0.0,
        threads: int = 1,
    ) -> None:
        digest = checked_key(style, key)
        tagger = model if isinstance(model, Tagger) else load(model)
        tagging: dict[str, Any] = {"recall": recall, "min_confidence": min_confidence}
        tagger.spans([], threads=threads, **tagging)  # Bad options fail here and not later.
        self._finder = Finder(tagger, classes, keep, threads=threads, **tagging)
        self._stand_ins = StandIns(style, digest, self._finder.labels, self._finder.kinds)

    def redact(self, text: str) -> str:
        return next(self.redact_many([text])).text

    def redact_many(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """A document for each text, lazily and in order. Its entities are the stand-ins.

        Of a ``Document``, the id and fields stay, less any copy of what was hidden in its text.
        """
        fields = Fields(["text"])
        records = (as_record(item, fields) for item in several(texts))
        return map(as_document, self._redacted(records))

    def redact_frame(self, frame: Any, columns: str | Sequence[str] = "text") -> Any:
        """A pandas, Polars or Arrow table with these columns redacted. Nulls stay null.

        Its other columns of strings lose any copy of what was hidden in their row.
        """
        from identifinder.support import frames

        chosen = [columns] if isinstance(columns, str) else list(columns)
        strings = frames.string_columns(frame)
        names = list(dict.fromkeys([*(strings if chosen == ["*"] else chosen), *strings]))
        cells = [frames.texts_in(frame, name) for name in names]
        fields = Fields(chosen)
        redacted = self._redacted_columns(cells, fields.ways(names))
        for name, old, new in zip(names, cells, redacted, strict=True):
            frame = frame if old == new else frames.with_texts(frame, name, new)
        fields.warn(unread=[name for name in frames.column_names(frame) if name not in names])
        return frame

    def _redacted_columns(self, columns: list[list[str]], ways: list[int]) -> list[list[str]]:
        rows = self._redacted(Record(row, ways) for row in zip(*columns, strict=True))
        cells = list(chain.from_iterable(row.texts for row in rows))
        return [cells[first :: len(columns)] for first in range(len(columns))]

    def _redacted(self, records: Iterable[Record]) -> Iterator[Redacted]:
        for held in _batches(records):
            texts = list(chain.from_iterable(record.texts for record in held))
            ways = np.fromiter(chain.from_iterable(record.ways for record in held), np.int32)
            bounds = bounds_of([len(record.texts) for record in held])
            found = self._finder.find(texts, ways, bounds)
            spans = np.searchsorted(found.spans[:, 0], found.offsets[bounds])
            batch = Batch(found, self._stand_ins.of(found, spans), self._finder.labels)
            for record, first in zip(held, bounds.tolist(), strict=False):
                yield Redacted(record, batch.texts[first : first + len(record.texts)], batch, first)


@overload
def redact(data: str, **options: Any) -> str: ...
@overload
def redact(data: Any, *, columns: str | Sequence[str] = ..., **options: Any) -> Any: ...
def redact(data: Any, *, columns: str | Sequence[str] = "text", **options: Any) -> Any:
    """Hide the personal data in a text, a ``Document``, a list of them or a data frame.

    The result is of the same kind. The options are those of ``Redactor``, which is the quicker
    way to make many calls. For files there is ``identifinder.redaction.redact_files``.
    """
    redactor = Redactor(**options)
    if isinstance(data, str):
        return redactor.redact(data)
    if isinstance(data, Document):
        return next(redactor.redact_many([data]))
    if hasattr(type(data), "columns"):
        return redactor.redact_frame(data, columns)
    items = list(data)
    redacted = zip(items, redactor.redact_many(items), strict=True)
    return [document.text if isinstance(item, str) else document for item, document in redacted]


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        for text in record.texts or ("",):
            size += len(text) + _TEXT_SIZE
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
