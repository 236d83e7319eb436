"""A file that is one mail."""

import re
from collections.abc import Iterable, Iterator

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.content import Content
from identifinder.formats.io.output import Output
from identifinder.formats.io.paths import suffix_of
from identifinder.formats.io.source import Source
from identifinder.formats.mail.messages import HEADER_NAME, message_of, text_of

_HEADERS = re.compile(rf"\s*+((?:{HEADER_NAME}:.*+\n(?:[ \t].*+\n)*+)++)")
_OF_MAIL = re.compile(r"(?im)^(?:from|to|subject|received|message-id|mime-version):")
_OF_MIME = re.compile(r"(?im)^(?:mime-version|content-type|content-transfer-encoding):|=\?\S+\?=")


def recognises(source: Source, content: Content) -> bool:
    """A mail pasted into a text file has nothing to decode, and stays as it is."""
    headers = _HEADERS.match(content.head)
    if not headers or not _OF_MAIL.search(headers[1]):
        return False
    return suffix_of(source.name) == ".eml" or _OF_MIME.search(headers[1]) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    yield Document(text_of(source, content.whole()), id=source.name, labelled=False)


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    for number, document in enumerate(documents):
        if number:
            raise InputError("an .eml file holds one mail: write several as mbox")
        yield as_mail(document, output)


def as_mail(document: Document, output: Output) -> bytes:
    if document.entities:
        output.findings.add("document whose names a mail cannot mark; JSONL keeps them")
    return message_of(output.encode(document.text).decode())
