"""What the rewriters of one run share."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from identifinder.errors import InputError, warn
from identifinder.formats.io.findings import Findings
from identifinder.formats.mail.messages import ATTACHMENT
from identifinder.redaction.fields import Fields, listed
from identifinder.redaction.finding.finder import COPIES_ONLY
from identifinder.redaction.records import Record, Redacted
from identifinder.redaction.redactor import Redactor
from identifinder.redaction.review import Review
from identifinder.support.arrivals import spells

Pieces = Iterator[str | bytes]  # of an output file

_MOST_ATTACHMENTS = 50
_RECORD_SIZE = 200  # what one costs beside its characters


class FormatError(InputError):
    """A file that can be read, but not written again with the promise that no copy is left."""


class Notes(Findings):
    """Keeps the names of the attachments too, since the user must be told each of them."""

    def __init__(self) -> None:
        super().__init__()
        self.attachments: dict[str, None] = {}

    def add(
        self, kind: str, detail: str = "", file: str | None = None, line: int | None = None
    ) -> None:
        if kind != ATTACHMENT:
            super().add(kind, detail, file, line)
        elif len(self.attachments) < _MOST_ATTACHMENTS:
            self.attachments[detail.strip("'\"")] = None

    def warn(self) -> None:
        if self.attachments:
            warn(f"attachments not looked at, and left out: {listed(self.attachments)}")
        super().warn()


class Job:
    """
    Attributes:
        is_live: Whether a pipe waits for each answer before it gives more.
        text_key: The field that a reader is to take for a document's text.
        path: The parts of the output's name within a folder. They are redacted with the first
            record of the file, since a file is often called after the person in it.
    """

    def __init__(self, redactor: Redactor, fields: Fields, review: Review | None) -> None:
        self.redactor, self.fields, self.review = redactor, fields, review
        self.notes = Notes()
        self.path: list[str] = []
        self.text_key: str | None = None
        self.is_live = False

    def redacted(self, records: Iterable[Record]) -> Iterator[Redacted]:
        usual = self._promptly if self.is_live else self.redactor._redacted
        results = self._with_path(records) if self.path else usual(records)
        return self.review.watch(results) if self.review else results

    def _promptly(self, records: Iterable[Record]) -> Iterator[Redacted]:
        for spell in spells(records, lambda record: sum(map(len, record.texts), _RECORD_SIZE)):
            yield from self.redactor._redacted(spell)
            sys.stdout.flush()

    def _with_path(self, records: Iterable[Record]) -> Iterator[Redacted]:
        records = iter(records)
        if (first := next(records, None)) is None:
            return
        texts, ways = [*first.texts, *self.path], [*first.ways, *[COPIES_ONLY] * len(self.path)]
        results = self.redactor._redacted(chain([Record(texts, ways)], records))
        result, size = next(results), len(first.texts)
        self.path = result.texts[size:]
        yield Redacted(first, result.texts[:size], result.batch, result.first)
        yield from results
