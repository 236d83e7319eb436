"""Plain text, with its blank lines and line endings as they were."""

from collections.abc import Iterator

from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.redaction.files.job import Job, Pieces
from identifinder.redaction.finding.finder import SEARCHED
from identifinder.redaction.records import Record

_WAYS = (SEARCHED,)


def rewrite(job: Job, source: Source, content: Content) -> Pieces:
    for redacted in job.redacted(_records(source, content)):
        yield redacted.texts[0] + redacted.record.payload


def _records(source: Source, content: Content) -> Iterator[Record]:
    """Each with the white space that follows it."""
    if source.settings.split == "file":
        yield Record((content.text(),), _WAYS, source.name, "")
        return
    by_line, held, first, size = source.settings.split == "line", [], 1, 0
    for number, line in enumerate(content.lines(keep_ends=True), 1):
        held.append(line)
        size += len(line)
        if size > limits.RECORD_BYTES:
            cause = f"the paragraph is over {limits.record_limit()}: use --split line"
            raise source.error(cause, first)
        if by_line or line.isspace():
            yield _record("".join(held), (source.name, first))
            held, first, size = [], number + 1, 0
    if held:
        yield _record("".join(held), (source.name, first))


def _record(text: str, place: object) -> Record:
    content = text.rstrip("\r\n")
    return Record((content,), _WAYS, place, text[len(content) :])
