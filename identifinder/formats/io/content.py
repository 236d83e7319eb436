"""What a file or a pipe holds: its start, and once only its lines, its text or its bytes."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any

from identifinder.errors import InputError
from identifinder.formats.io import encodings, limits
from identifinder.formats.io.encodings import CHUNK_BYTES
from identifinder.formats.io.source import Source

_ADVICE = {
    "zip|tar|7z|rar": "an archive: unpack it first",
    "pdf": "a PDF: extract its text first",
    "word|opendocument.text|ole|cfb": "an Office document: save it as plain text, CSV or .xlsx",
}
_CHARACTER_END = re.compile(rb"[\x80-\xbf]{0,3}")


class NotTextError(InputError):
    """A binary file, which a folder may hold beside its text files."""


class Content:
    """Problems with the bytes are reported to ``source``.

    Attributes:
        start: The first bytes, unpacked, and in UTF-8 if they were in UTF-16 or a named encoding.
        head: The same as text, for detection. Undecodable bytes are replaced in it.
        has_mark: Whether the bytes began with UTF-8's byte-order mark.
        media_type: Such as ``text/plain`` or ``application/zip``.
    """

    def __init__(self, stream: IO[bytes], source: Source) -> None:
        self._stream, self._source = stream, source
        self._rest = encodings.unpacked_chunks(stream)
        self._ended = False
        self.start = b""
        # On a pipe, the first few bytes may be all that there is for now.
        self._gather(CHUNK_BYTES if stream.seekable() else 4)
        named = source.settings.encoding
        encoding, self.media_type = (named, "") if named else encodings.detected(self.start)
        self._is_text = encoding is not None
        # A file may be ASCII for a long way, so UTF-8 and Windows-1252 are told apart later.
        self._encoding = "utf-8" if named or self.start.startswith(codecs.BOM_UTF8) else None
        if encoding not in (None, "utf-8") and (named or encoding != "cp1252"):
            self._rest = encodings.transcoded(chain([self.start], self._rest), str(encoding))
            self.start, self._encoding = next(self._rest), "utf-8"
        self.has_mark = self.start.startswith(codecs.BOM_UTF8)
        self.start = self.start.removeprefix(codecs.BOM_UTF8)
        self.head = self.start.decode(errors="replace")

    @property
    def head_is_ample(self) -> bool:
        return self._ended or len(self.start) >= CHUNK_BYTES

    def extend_head(self) -> None:
        """Wait for more."""
        self._gather(len(self.start) + 1)
        self.head = self.start.decode(errors="replace")

    def take_lines(self, count: int, most_bytes: int) -> None:
        """Make room in a full head for this many lines, however long."""
        while CHUNK_BYTES <= len(self.start) < most_bytes and len(self.head_lines()) < count:
            if self._ended:
                return
            self._gather(2 * len(self.start))
            self.head = self.start.decode(errors="replace")

    def head_lines(self) -> list[str]:
        """The lines of the head, less one that may be cut short."""
        lines = re.split(r"\r*\n|\r", self.head) if "\r" in self.head else self.head.split("\n")
        return lines if self._ended or len(lines) == 1 else lines[:-1]

    def has_mostly(self, test: Callable[[str], object]) -> bool:
        """Whether half of the first lines pass the test, comments and blank lines aside."""
        lines = [line for line in self.head_lines()[:500] if line.strip() and line[:2] != "# "]
        return 2 * sum(bool(test(line)) for line in lines) >= max(len(lines), 1)

    def require_text(self) -> None:
        if not self._is_text:
            kinds = (what for name, what in _ADVICE.items() if re.search(name, self.media_type))
            doubt = "binary data, or text whose encoding must be named with --encoding"
            raise NotTextError(f"not a text file but {next(kinds, doubt)}")

    def binary(self) -> IO[bytes]:
        """The bytes, as a file that can seek."""
        if self._stream.seekable():
            position = self._stream.tell()
            self._stream.seek(0)
            if self._stream.read(len(self.start)) == self.start:  # It is not compressed.
                self._stream.seek(0)
                return self._stream
            self._stream.seek(position)
        return io.BytesIO(self.whole())

    def whole(self) -> bytes:
        return b"".join([block for _, block in self._limited_blocks()])

    def binary_lines(self) -> Iterator[bytes]:
        """The lines with their ends, for a format that names its own encodings."""
        return chain.from_iterable(io.BytesIO(block) for _, block in self._blocks(b"\n"))

    def text(self) -> str:
        """The whole text, with its line endings as they are."""
        self.require_text()
        blocks = self._limited_blocks()
        return "".join([self._decode(block, line, skippable=False) for line, block in blocks])

    def utf8_pieces(self) -> list[bytes]:
        """As ``text``, in pieces of UTF-8, which may take a quarter of the memory."""
        self.require_text()
        return [
            self._decode(piece, line, skippable=False).encode()
            for first, block in self._limited_blocks()
            for line, piece in _cut_between_characters(block, first)
        ]

    def lines(self, *, keep_ends: bool = False) -> Iterator[str]:
        """Every line, lazily. One that is skipped as undecodable comes out blank."""
        return chain.from_iterable(self._line_batches(keep_ends))

    def utf8_lines(self) -> Iterator[str | bytes]:
        """As ``lines``, but left as bytes once the file has proved to be UTF-8.

        They keep their ends and are not checked: that is for the parser, or for ``as_text``.
        """
        return chain.from_iterable(self._line_batches(False, undecoded=True))

    def as_text(self, line: str | bytes) -> str:
        """The current one of ``utf8_lines``."""
        if isinstance(line, str):
            return line
        return self._decode_line(line.rstrip(b"\r\n"), self._source.line)

    def _gather(self, size: int) -> None:
        while len(self.start) < size and not self._ended:
            chunk = next(self._rest, None)
            self._ended = chunk is None
            self.start += chunk or b""

    def _line_batches(self, keep_ends: bool, undecoded: bool = False) -> Iterator[Iterable[Any]]:
        self.require_text()
        # Not splitlines(), which also cuts at U+2028 and U+0085 inside a JSON string or a token.
        newline = "\r" if "\r" in self.head[:-1] and "\n" not in self.head else "\n"
        for line, block in self._blocks(newline.encode()):
            is_huge = len(block) > 8 * CHUNK_BYTES
            if undecoded and self._encoding == "utf-8" and newline == "\n" and not is_huge:
                yield io.BytesIO(block)
                continue
            text = self._decode(block, line, skippable=newline == "\n")
            del block
            lines = text.split(newline)
            last = lines.pop()
            if keep_ends:
                lines = [each + newline for each in lines]
            if last:
                lines.append(last)
            if not keep_ends and "\r" in text:
                lines = [each.rstrip("\r") for each in lines]
            del text, last
            yield _handed_over(lines) if is_huge else lines

    def _blocks(self, newline: bytes) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, each with the number of its first."""
        line, pending, size = 1, [], 0
        for chunk in chain([self.start], self._rest):
            cut = chunk.rfind(newline) + 1
            if cut:
                pending.append(chunk[:cut])
                yield line, _drained(pending)
                line += chunk.count(newline)
                size = 0
            pending.append(chunk[cut:])
            size += len(chunk) - cut
            if size > limits.RECORD_BYTES:
                raise self._source.error(f"the line is over {limits.record_limit()}", line)
        if size:
            yield line, _drained(pending)

    def _limited_blocks(self) -> Iterator[tuple[int, bytes]]:
        size = 0
        for line, block in self._blocks(b"\n"):
            size += len(block)
            if size > limits.RECORD_BYTES:
                advice = "use --split line or --split paragraph for plain text, or smaller files"
                cause = f"this file is read whole and is over {limits.record_limit()}: {advice}"
                raise InputError(cause, self._source.name)
            yield line, block

    def _decode(self, block: bytes, line: int, *, skippable: bool) -> str:
        if self._encoding != "cp1252":
            try:
                text = block.decode()
            except UnicodeDecodeError as error:
                if self._encoding is None and encodings.is_western(block):
                    self._encoding = "cp1252"
                    kind = "file that is not UTF-8, read as Windows-1252 (Latin-1); see --encoding"
                    self._source.note(kind, line=line + block.count(b"\n", 0, error.start))
            else:
                if not text.isascii():
                    self._encoding = "utf-8"
                return text
        pieces = []
        for number, piece in enumerate(block.split(b"\n"), line):
            try:
                pieces.append(self._decode_line(piece, number))
            except InputError as error:
                if not skippable:
                    raise
                self._source.reject(error)
                pieces.append("")
        return "\n".join(pieces)

    def _decode_line(self, data: bytes, line: int) -> str:
        western = self._encoding == "cp1252"
        try:
            # A Windows-1252 file may have had lines of UTF-8 appended to it.
            if western and not data.isascii() and not _is_utf8(data):
                return data.decode("cp1252")
            return data.decode()
        except UnicodeDecodeError as error:
            cause = f"byte 0x{data[error.start]:02X} is not UTF-8"
            advice = "the file is damaged, or its encoding must be named with --encoding"
            raise self._source.error(f"{cause}: {advice}", line) from None


@contextmanager
def open_content(path: str, source: Source) -> Iterator[Content]:
    """Open a file, or standard input for ``-``. Errors raised inside get the source's name."""
    try:
        with ExitStack() as stack:
            stream: Any
            if path != "-":
                # Opened by number it has no suffix, which xopen would trust over its content.
                flags = os.O_RDONLY | getattr(os, "O_BINARY", 0)
                stream = stack.enter_context(open(os.open(path, flags), "rb"))
            elif sys.stdin is None:
                raise InputError("standard input is closed: name a file")
            elif not hasattr(stream := sys.stdin.buffer, "peek"):
                stream = io.BufferedReader(stream)
                stack.callback(stream.detach)
            yield Content(stream, source)
    except InputError as error:
        raise type(error)(error.cause, error.file or source.name, error.line) from None


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line and encodings.utf8_letters(line) > 0


def _cut_between_characters(block: bytes, line: int) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(block):
        later = _CHARACTER_END.match(block, start + 8 * CHUNK_BYTES)
        yield line, (piece := block[start : later.end() if later else None])
        line, start = line + piece.count(b"\n"), start + len(piece)


def _drained(pieces: list[bytes]) -> bytes:
    """Join the pieces and let go of them, so that a huge line is not held twice."""
    whole = b"".join(pieces)
    pieces.clear()
    return whole


def _handed_over(lines: list[str]) -> Iterator[str]:
    """Yield each line and keep no hold on it."""
    lines.reverse()
    while lines:
        yield lines.pop()
