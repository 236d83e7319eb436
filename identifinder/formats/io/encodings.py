"""From stored bytes to UTF-8: compression, byte-order marks and files that are not text."""

import codecs
import re
from collections.abc import Iterator
from importlib import import_module
from io import BufferedReader, RawIOBase
from typing import IO, Any

from identifinder.errors import InputError

CHUNK_BYTES = 2**17

_COMPRESSED = {rb"\x1f\x8b": "gzip", rb"\xfd7zXZ\0": "lzma", rb"BZh[1-9]1AY&SY": "bz2"}
_NOT_TEXT = {
    rb"(?s)PK\x03\x04.*xl/": "an Excel workbook: save the sheet as CSV",
    rb"(?s)PK\x03\x04.*word/": "a Word document: save it as plain text",
    rb"PK\x03\x04": "a zip archive: unpack it first",
    rb"(?s).{257}ustar[\0 ]": "a tar archive: unpack it first",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard: unpack it first",
    rb"%PDF-\d": "a PDF: extract its text first",
    rb"\{\\rtf1": "an RTF document: save it as plain text",
    rb"PAR1\x15": "a Parquet file: export it as JSONL",
    rb"\xd0\xcf\x11\xe0": "an Office document: save it as CSV or plain text",
}
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])


class NotTextError(InputError):
    """A binary file, which a folder may hold beside its text files."""


def unpacked_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream's bytes, decompressed if they are compressed."""
    start = stream.read(CHUNK_BYTES)
    module = next((name for magic, name in _COMPRESSED.items() if re.match(magic, start)), None)
    if module is None:
        while start:
            yield start
            # A short read is the end. A terminal would wait for a second Ctrl-D if asked again.
            start = stream.read(CHUNK_BYTES) if len(start) == CHUNK_BYTES else b""
        return
    import lzma
    import zlib

    try:
        with import_module(module).open(BufferedReader(_Rewound(start, stream))) as unpacked:
            while chunk := unpacked.read(CHUNK_BYTES):
                yield chunk
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"the compressed data is damaged or cut short ({error})") from None


class _Rewound(RawIOBase):
    """A stream with its first bytes put back, which a pipe cannot do for itself."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start = start
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start[: len(buffer)] or self._rest.read(len(buffer))
        self._start = self._start[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def canonical(encoding: str) -> str:
    """Python's name for an encoding that the user named."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def declared_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark, or the zero bytes of UTF-16, give away."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    for magic, description in _NOT_TEXT.items():
        if re.match(magic, start):
            raise NotTextError(f"not a text file but {description}")
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(1, len(start) / 20) and min(even, odd) <= max(even, odd) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    controls = len(start) - len(start.translate(None, _CONTROLS))
    undecodable = start.decode(errors="replace").count("\ufffd") if controls else 0
    if controls > max(8, len(start) / 4) or min(controls, undecodable) > len(start) / 50:
        raise NotTextError("not a text file: it holds binary data")
    return None


def transcoded(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """The same text in UTF-8."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text.encode()
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        cause = f"not valid {encoding}: name the file's encoding with --encoding"
        raise InputError(cause, line=line) from None


def is_windows_1252(data: bytes) -> bool:
    """Whether bytes that are not all UTF-8 look like Western text in one byte a character."""
    escaped = data.decode(errors="surrogateescape")
    invalid = len(data) - len(escaped.encode(errors="ignore"))
    valid = len(escaped) - len(escaped.encode("ascii", "ignore")) - invalid
    # Cyrillic, Greek and East Asian encodings spell whole words in bytes above 127.
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", data)))
    unassigned = re.search(rb"[\x81\x8d\x8f\x90\x9d]", data)
    return valid * 4 < invalid and in_runs * 2 < invalid and not unassigned
