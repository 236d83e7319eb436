"""One input being read: its text, its lines, and a place to report on them."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import IO, Any

from msgspec.structs import replace

from identifinder.errors import InputError
from identifinder.formats.io import encodings, limits
from identifinder.formats.io.findings import SKIPPED, Findings
from identifinder.formats.io.settings import ReadSettings

STANDARD_INPUT = "<stdin>"

_COMPRESSION = re.compile(r"\.(?:gz|xz|bz2)$")


class Source:
    """A file or standard input. Its content can be read once, as ``text`` or as ``lines``.

    Attributes:
        head: The start of the text, for detection. Undecodable bytes are replaced in it.
        line: The line of the record in hand, which readers keep up to date.
        entity_lines, token_lines: The line of each entity of the latest labelled document, and
            in a token file of each token.
        place_in_line: Which record of that line it is, where a line holds several.
        memory: What the readers of single records have learnt about the file.
    """

    def __init__(
        self, stream: IO[bytes], name: str, settings: ReadSettings, findings: Findings
    ) -> None:
        self.name = name
        self.settings = settings
        self.findings = findings
        self.line = 1
        self.entity_lines: list[int] = []
        self.token_lines: list[int] = []
        self.place_in_line = ""
        self.format = settings.format or "text"
        self.memory: dict[str, Any] = {}

        chunks = encodings.unpacked_chunks(stream)
        start = next(chunks, b"")
        self._encoding = settings.encoding or encodings.declared_encoding(start)
        chunks = chain([start], chunks)
        if self._encoding not in (None, "utf-8"):
            chunks = encodings.transcoded(chunks, self._encoding)
        start = next(chunks).removeprefix(codecs.BOM_UTF8)
        self._chunks = chain([start], chunks)
        self.head = start.decode(errors="replace")
        self._head_is_whole = len(start) < encodings.CHUNK_BYTES // 4 - 1

    def forget_keys(self) -> None:
        """Drop the user's column names, once a table's rows have been given the usual keys."""
        self.settings = replace(self.settings, text_key=None, label_key=None, id_key=None)

    def head_lines(self) -> list[str]:
        """The lines of the head, less one that may be cut short."""
        lines = re.split(r"\r*\n|\r", self.head)
        return lines if self._head_is_whole or len(lines) == 1 else lines[:-1]

    def text(self) -> str:
        """The whole text, with its line endings as they are."""
        blocks, size = [], 0
        for line, block in self._blocks(b"\n"):
            size += len(block)
            if size > limits.RECORD_BYTES:
                raise self._too_large(None)
            blocks.append(self._decode(block, line, skippable=False))
        return "".join(blocks)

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
        return self._decode_line(line.rstrip(b"\r\n"), self.line)

    def note(self, kind: str, detail: str = "", line: int | None = None) -> None:
        self.findings.add(kind, detail, self.name, line or self.line)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line or self.line)

    def reject(self, error: InputError) -> None:
        """Stop at a bad record, or count it if the user chose to go on."""
        if not self.settings.skip_bad:
            raise error from None
        self.findings.add(SKIPPED, error.cause, error.file, error.line)

    def _line_batches(self, keep_ends: bool, undecoded: bool = False) -> Iterator[Iterable[Any]]:
        # Not splitlines(), which also cuts at U+2028 and U+0085 inside a JSON string or a token.
        newline = "\r" if "\r" in self.head[:-1] and "\n" not in self.head else "\n"
        for line, block in self._blocks(newline.encode()):
            is_huge = len(block) > 8 * encodings.CHUNK_BYTES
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
        for chunk in self._chunks:
            cut = chunk.rfind(newline) + 1
            if cut:
                pending.append(chunk[:cut])
                yield line, _drained(pending)
                line += chunk.count(newline)
                size = 0
            pending.append(chunk[cut:])
            size += len(chunk) - cut
            if size > limits.RECORD_BYTES:
                raise self._too_large(line)
        if size:
            yield line, _drained(pending)

    def _too_large(self, line: int | None) -> InputError:
        limit = f"is over the limit of {limits.RECORD_BYTES // 2**20} MiB"
        if line:
            return self.error(f"the line {limit}", line)
        advice = "use --split line or --split paragraph for plain text, or smaller files"
        return InputError(f"this file is read whole and {limit}: {advice}", self.name)

    def _decode(self, block: bytes, line: int, *, skippable: bool) -> str:
        if self._encoding != "fallback":
            try:
                text = block.decode()
            except UnicodeDecodeError as error:
                if self._encoding is None and encodings.is_windows_1252(block):
                    self._encoding = "fallback"
                    first = line + block.count(b"\n", 0, error.start)
                    kind = "file that is not UTF-8, read as Windows-1252 (Latin-1); see --encoding"
                    self.note(kind, line=first)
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
                self.reject(error)
                pieces.append("")
        return "\n".join(pieces)

    def _decode_line(self, data: bytes, line: int) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            if self._encoding == "fallback" and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", data):
                return data.decode("cp1252")
            cause = f"byte 0x{data[error.start]:02X} is not UTF-8"
            advice = "the file is damaged, or its encoding must be named with --encoding"
            raise self.error(f"{cause}: {advice}", line) from None


@contextmanager
def open_source(path: str, settings: ReadSettings, findings: Findings) -> Iterator[Source]:
    """Open a file, or standard input for ``-``. Errors raised inside get its name."""
    name = STANDARD_INPUT if path == "-" else path
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            yield Source(stream, name, settings, findings)
    except InputError as error:
        raise type(error)(error.cause, error.file or name, error.line) from None


def companion(path: str, suffix: str) -> str | None:
    """The file beside ``path`` that has the same name and another suffix, if there is one."""
    stem, compression = re.sub(_COMPRESSION, "", path), "".join(_COMPRESSION.findall(path))
    stem = os.path.splitext(stem)[0]
    candidates = (f"{stem}{suffix}", f"{stem}{suffix}{compression}", f"{stem}{suffix.upper()}")
    return next(filter(os.path.isfile, candidates), None)


def suffix_of(path: str) -> str:
    """The suffix in lower case, after that of any compression is removed."""
    return os.path.splitext(_COMPRESSION.sub("", path.lower()))[1]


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
