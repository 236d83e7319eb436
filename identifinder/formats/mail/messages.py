"""One mail as a text: its headers, a blank line and its body, all decoded."""

import quopri
import re
from collections.abc import Iterator
from email import errors, headerregistry, message_from_bytes, policy
from email.message import EmailMessage
from html.parser import HTMLParser
from typing import Any

from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source

# Headers are taken as plain strings. Parsed, a malformed or redacted address would be dropped.
_POLICY = policy.default.clone(
    header_factory=headerregistry.HeaderRegistry(use_default_map=False),
    utf8=True,
    max_line_length=998,
)
ATTACHMENT = "mail attachment that is not text, left out"
HEADER_NAME = r"[A-Za-z][\w.-]*+"
_FOR_MACHINES = re.compile(
    r"content-.*|mime-version|(x-)?received(-spf)?|.*-signature|arc-.*|authentication-results.*"
    r"|thread-index|autocrypt|x-(ms|microsoft|google|gm|forefront)-.*",
    re.IGNORECASE,
)
_HEADERS = re.compile(rf"(?:{HEADER_NAME}:.*\n)+(?:\n|\Z)")
_PADDING = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n)")
_DAMAGE = (errors.InvalidBase64LengthDefect, errors.InvalidBase64CharactersDefect)


def text_of(source: Source, raw: bytes) -> str:
    raw = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    try:
        return _text(source, message_from_bytes(raw.lstrip(), policy=_POLICY))
    except RecursionError:
        raise source.error("the mail's parts are nested too deeply") from None


def message_of(text: str) -> bytes:
    """The reverse: a mail in plain UTF-8 that holds the text and nothing else."""
    message = EmailMessage(_POLICY)
    headers = _HEADERS.match(text)
    lines = headers[0].rstrip("\n").split("\n") if headers else []
    if not headers or any(_FOR_MACHINES.fullmatch(line.partition(":")[0]) for line in lines):
        lines, headers = [], None
    for name, _, value in (line.partition(":") for line in lines):
        message[name] = " ".join(value.split())
    message.set_content(text[headers.end() :] if headers else text)
    return message.as_bytes()


def _text(source: Source, message: Any) -> str:
    headers = "".join(
        f"{name}: {_header(source, value)}\n"
        for name, value in message.raw_items()
        if not _FOR_MACHINES.fullmatch(name)
    )
    parts = [part.strip("\n") for part in _parts(source, message) if part.strip()]
    return headers + "\n" * bool(headers) + "\n".join(f"{part}\n" for part in parts)


def _header(source: Source, raw: str) -> str:
    value = _decoded(source, raw.encode("ascii", "surrogateescape"), None)
    decoded = " ".join(_POLICY.header_factory("", " ".join(value.split())).split())
    if "\ufffd" in decoded and "\ufffd" not in value:
        source.note("mail header with bytes that its charset lacks", quoted(decoded))
    return decoded


def _parts(source: Source, part: Any) -> Iterator[str]:
    kind, subtype = part.get_content_maintype(), part.get_content_subtype()
    if kind == "message" and part.is_multipart():
        yield from (_text(source, inner) for inner in part.get_payload())
    elif kind == "multipart" and not part.is_multipart():
        raise source.error("the boundary between the mail's parts is missing")
    elif subtype == "alternative" and part.is_multipart():
        # These say the same, the plainest first.
        readings = ("\n\n".join(_parts(source, inner)) for inner in part.get_payload())
        yield next(filter(str.strip, readings), "")
    elif kind == "multipart":
        for inner in part.get_payload():
            yield from _parts(source, inner)
    elif kind == "text" and subtype != "rtf":
        data = _body(source, part)
        text = re.sub(r"\r+\n?", "\n", _decoded(source, data, part.get_content_charset()))
        yield _Page(text).text if subtype == "html" else text
    else:
        source.note(ATTACHMENT, quoted(part.get_filename() or part.get_content_type()))


def _body(source: Source, part: Any) -> bytes:
    # The library would take stray spaces for another encoding, or for damage.
    if encoding := part.get("content-transfer-encoding", "").partition(";")[0].strip(' \t"'):
        part.replace_header("content-transfer-encoding", encoding)
    if encoding.lower() == "base64":
        part.set_payload("".join(part.get_payload().split()))
    elif encoding.lower() == "quoted-printable":
        del part["content-transfer-encoding"]
        return quopri.decodestring(_PADDING.sub(b"", part.get_payload(decode=True)))
    data: bytes = part.get_payload(decode=True)
    if any(isinstance(defect, _DAMAGE) for defect in part.defects):
        raise source.error("the mail's base64 is damaged")
    return data


def _decoded(source: Source, data: bytes, charset: str | None) -> str:
    # Mail programs say ASCII, or nothing, of any text, and Latin-1 of Windows-1252.
    charsets = {None: "utf-8 cp1252", "us-ascii": "utf-8 cp1252", "iso-8859-1": "cp1252 latin-1"}
    for name in charsets.get(charset, str(charset)).split():
        try:
            return data.decode(name)
        except LookupError:
            raise source.error(f"the mail is in an unknown charset, {quoted(name)}") from None
        except ValueError:
            continue
    raise source.error(f"the mail is not valid {charset or 'UTF-8'}")


class _Page(HTMLParser):
    """The text that a browser would show."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._hidden = False
        self.feed(html)
        self.close()
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        self.text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in ("script", "style")

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if re.fullmatch("p|br|div|h[1-6r]|li|t[rdh]|d[dt]|title|blockquote|pre", tag):
            self._pieces.append("\n")

    def handle_data(self, data: str) -> None:
        self._pieces.append("" if self._hidden else data.replace("\n", " "))
