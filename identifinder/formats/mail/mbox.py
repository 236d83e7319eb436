"""Mails one after another, each below a line that begins with ``From``."""

import re
from collections.abc import Iterable, Iterator

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.output import Output
from identifinder.formats.io.source import Source
from identifinder.formats.mail.eml import as_mail
from identifinder.formats.mail.messages import HEADER_NAME, text_of

# Not every program escapes a body's "From here on", so the line must have a time as well.
_SEPARATOR = r"From (?:\S.{0,200} \d\d?:\d\d\b.{0,40}\d{4}.{0,40}|\S+@\S+|-|MAILER-DAEMON)?\s*"
_IS_SEPARATOR = re.compile(_SEPARATOR.encode()).fullmatch


def recognises(source: Source, content: Content) -> bool:
    return re.match(rf"\s*{_SEPARATOR}\n{HEADER_NAME}:", content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    for line, raw in _mails(source, content):
        source.line = line
        try:
            text = text_of(source, re.sub(rb"(?m)^>(>*From )", rb"\1", raw))
        except InputError as error:
            source.reject(error)
        else:
            yield Document(text, id=f"{source.name}:{source.line}", labelled=False)


def _mails(source: Source, content: Content) -> Iterator[tuple[int, bytes]]:
    first, mail = 1, bytearray()
    for number, line in enumerate(content.binary_lines(), 1):
        if _IS_SEPARATOR(line):
            if mail.strip():
                yield first, bytes(mail)
            first, mail = number, bytearray()
        elif len(mail) > limits.RECORD_BYTES:
            raise source.error(f"the mail is over {limits.record_limit()}", first)
        else:
            mail += line
    if mail.strip():
        yield first, bytes(mail)


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    for document in documents:
        mail = re.sub(rb"(?m)^(>*From )", rb">\1", as_mail(document, output))
        yield b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n%b\n" % mail
