"""Mail, which is made anew from its decoded headers and text, so no encoded copy can remain."""

import re
from collections.abc import Iterable, Iterator

from identifinder.document import Document
from identifinder.redaction.files.job import Job
from identifinder.redaction.finding.classes import PERSON
from identifinder.redaction.finding.finder import SEARCHED
from identifinder.redaction.records import Record, Redacted

_HEADER = re.compile(r"([A-Za-z][\w.-]*: ?)(.*)\n")
_WITH_PEOPLE = re.compile(r"(?i)(resent-|x-original-)?(from|to|cc|bcc|sender|reply-to):")
_DISPLAY_NAME = re.compile(
    r'(?:^|(?<=,)|(?<=, ))("[^"]{0,200}"|[^\s<>,"@][^<>"@]{0,200}?)(?= ?<[^<>]{0,200}@)'
)
_WITH_ADDRESSES = re.compile(r"(?i)(message-id|in-reply-to|references|return-path):")


def redacted_mails(job: Job, documents: Iterable[Document]) -> Iterator[Document]:
    return map(_mail, job.redacted(map(_record, documents)))


def _record(document: Document) -> Record:
    """A header's name stays out of it. A name beside an address is a person's, whatever it is."""
    texts, ways, headers, position = [], [], [], 0
    while header := _HEADER.match(document.text, position):
        name, value = header.groups()
        pieces = _DISPLAY_NAME.split(value) if _WITH_PEOPLE.match(name) else [value]
        headers.append((name, len(pieces)))
        for number, piece in enumerate(pieces):
            texts.append(piece.strip('"') if number % 2 else piece)
            ways.append(PERSON if number % 2 and "@" not in piece else SEARCHED)
        position = header.end()
    return Record([*texts, document.text[position:]], [*ways, SEARCHED], document.id, headers)


def _mail(redacted: Redacted) -> Document:
    lines, first = [], 0
    for name, count in redacted.record.payload:
        pieces = redacted.texts[first : first + count]
        if _WITH_PEOPLE.match(name) or _WITH_ADDRESSES.match(name):
            pieces[::2] = [_addresses(redacted, first + place) for place in range(0, count, 2)]
            pieces[1::2] = [f'"{piece}"' for piece in pieces[1::2]]
        lines.append(f"{name}{''.join(pieces)}\n")
        first += count
    return Document("".join(lines) + redacted.texts[-1], labelled=False)


def _addresses(redacted: Redacted, place: int) -> str:
    """With stand-ins that a mail program can parse: ``EMAIL_1@redacted.invalid``."""
    text = redacted.record.texts[place]
    for start, end, _, stand_in in reversed(redacted.edits(place)):
        if "@" in text[start:end] and "@" not in stand_in:
            stand_in = f"{stand_in.strip('[]')}@redacted.invalid"
        text = text[:start] + stand_in.strip("[]") + text[end:]
    return text
