"""From stored bytes to text: xopen unpacks them, and chardet names their encoding."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from identifinder.errors import InputError

CHUNK_BYTES = 2**17

# Offered every encoding, chardet takes Spanish for Polish. So the others must be named.
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CONTROLS_IN_TEXT = bytes.maketrans(b"\a\b\v\f\x1a\x1b", b"      ")
# Windows-1252 that is valid UTF-8 by chance: the É’ of JOSÉ’s, or the é…” of “café…”.
_BY_CHANCE = re.compile(
    rb"(?<=[A-Za-z])[\xc7-\xdf][\x85\x92-\x94\x96\x97\x99\xa0\xab\xae\xbb]"
    rb"|(?<=[A-Za-z])[\xe0\xe1\xe8\xe9\xed][\x85\x92-\x94\x96\x97\xa0\xbb]{2}"
)


def is_plain_utf8(start: bytes) -> bool:
    """Such input needs neither library. Loading the two would add a fifth to a short run."""
    try:
        codecs.utf_8_decode(start)
    except UnicodeDecodeError:
        return False
    return b"\0" not in start


def unpacked_chunks(stream: Any) -> Iterator[bytes]:
    """The bytes of a buffered stream as they arrive, decompressed if they are compressed."""
    start = stream.peek(CHUNK_BYTES)
    if is_plain_utf8(start):
        # Asked again at its end, a terminal would wait for a second Ctrl-D.
        while start and (start := stream.read1(CHUNK_BYTES)):
            yield start
        return
    from xopen import xopen

    unpacked: Any = xopen(stream, "rb", threads=0)
    try:
        yield from iter(lambda: unpacked.read1(CHUNK_BYTES), b"")
    except Exception as error:  # Each decompressor has errors of its own.
        raise InputError(f"the compressed data is damaged or cut short ({error})") from None


def detected(start: bytes) -> tuple[str | None, str]:
    """The encoding, unless the bytes are not text, and the media type."""
    if is_plain_utf8(start):
        return "utf-8", "text/plain"
    import chardet

    # It takes a log's colour codes for binary data, and cannot judge a few bytes.
    sample = start.translate(_CONTROLS_IN_TEXT) * (8 if len(start) < 16 else 1)
    found = chardet.detect(sample, include_encodings=_DETECTED, compat_names=False)
    encoding = found["encoding"] and canonical(found["encoding"])
    return encoding, found["mime_type"] or ""


def canonical(encoding: str) -> str:
    """Python's name for an encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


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


def utf8_letters(data: bytes) -> int:
    """How many characters beyond ASCII the bytes spell in UTF-8, other than by chance."""
    text = _BY_CHANCE.sub(b"", data).decode(errors="ignore")
    return len(text) - len(text.encode("ascii", "ignore"))


def is_western(data: bytes) -> bool:
    """Whether Windows-1252 is safe. chardet says it of damaged UTF-8 and of Cyrillic too."""
    invalid = len(data) - len(data.decode(errors="ignore").encode())
    # Cyrillic, Greek and East Asian encodings spell whole words in bytes above 127.
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", data)))
    unassigned = re.search(rb"[\x81\x8d\x8f\x90\x9d]", data)
    return utf8_letters(data) * 4 < invalid and in_runs * 2 < invalid and not unassigned
