"""Choosing a writer, and getting its output to a file or to standard output."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats import registry
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.output import Output, checked
from identifinder.formats.io.paths import suffix_of
from identifinder.formats.io.settings import WriteSettings
from identifinder.support.files import StrPath, atomic_write
from identifinder.support.terminal import UNSAFE

# Other programs would take a file with one of these suffixes for what it is not.
_WELL_KNOWN = (
    ".7z .arrow .avro .conll .conllu .csv .db .doc .docx .dta .duckdb .eml .feather .gif .h5 "
    ".hdf5 .htm .html .idf .ipynb .jpeg .jpg .lex .lz4 .mat .mbox .md .msgpack .npy .npz .ods "
    ".odt .orc .parquet .pdf .pickle .pkl .png .ppt .pptx .pq .pubtator .rar .rds .rtf .sav "
    ".spacy .sql .sqlite .sqlite3 .svg .tar .tgz .toml .tsv .xls .xlsb .xlsm .xlsx .xmi .xml "
    ".yaml .yml .zip "
)
_COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")


def write_documents(
    documents: Iterable[Document], path: StrPath, format: str | None, settings: WriteSettings
) -> None:
    path = os.fspath(path)
    format = document_format(path, format)
    writer = registry.module(registry.WRITERS[format].writer)
    output = Output(format, settings, Findings(), coloured=format == "text" and _shows_colour(path))
    if format != "jsonl":
        documents = checked(documents)
    if format == "brat":
        writer.write_folder(documents, path, output)
    else:
        with open_output(path, coloured=output.coloured) as stream:
            for piece in writer.render(documents, output):
                stream.write(output.encode(piece) if isinstance(piece, str) else piece)
    output.findings.warn()


def document_format(path: str, given: str | None) -> str:
    usual = "text" if is_terminal(path) else "jsonl"
    format = given or format_by_suffix(path, registry.WRITTEN_SUFFIXES, usual)
    if format not in registry.WRITERS:
        raise InputError(f"cannot write {format!r}: the formats are {', '.join(registry.WRITERS)}")
    return format


def format_by_suffix(path: str, formats: Mapping[str, str], default: str) -> str:
    """The format that ``formats`` has for the path's suffix. That of another format is refused."""
    refuse_misleading(path, [".jsonl", *formats], ", or name a format with --to")
    return formats.get(suffix_of(path), default)


def refuse_misleading(path: str, fitting: Sequence[str], advice: str = "") -> None:
    if (suffix := suffix_of(path)) not in fitting and suffix in _WELL_KNOWN.split():
        known = ", ".join(dict.fromkeys(filter(None, fitting)))
        raise InputError(f"cannot write {suffix} here: end the name in {known}{advice}", path)


def is_terminal(path: str) -> bool:
    return path == "-" and sys.stdout.isatty()


@contextmanager
def open_output(path: str, *, coloured: bool = False) -> Iterator[IO[bytes]]:
    """Standard output for ``-``, else an atomic file, compressed if its suffix says so.

    A terminal is shown control codes and does not obey them, unless the writer is ``coloured``
    and has seen to that itself.
    """
    with ExitStack() as stack:
        if path == "-":
            sys.stdout.flush()
            stack.callback(sys.stdout.flush)
        stream: Any = sys.stdout.buffer if path == "-" else stack.enter_context(atomic_write(path))
        if is_terminal(path) or stream.isatty():
            stream = _Screen(stream, coloured)
        elif (suffix := Path(path).suffix.lower()) in _COMPRESSIONS:
            from xopen import xopen

            kind: Any = suffix[1:]
            stream = stack.enter_context(xopen(stream, "wb", 6, threads=0, format=kind))
        yield stream


def _shows_colour(path: str) -> bool:
    if os.environ.get("NO_COLOR") or path != "-":
        return False
    suits = is_terminal(path) and os.environ.get("TERM") != "dumb"
    return suits or os.environ.get("FORCE_COLOR", "") not in ("", "0")


class _Screen(io.RawIOBase):
    """Takes UTF-8, and shows it at once in the terminal's own encoding."""

    def __init__(self, terminal: IO[bytes], coloured: bool) -> None:
        self._terminal, self._coloured = terminal, coloured

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        try:
            text = bytes(content).decode().replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise InputError("this format is not for a terminal: name a file with -o") from None
        if not self._coloured:  # These escapes are also JSON's.
            text = UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
        # Python's own stream for a Windows console takes UTF-8, and says so.
        self._terminal.write(text.encode(sys.stdout.encoding, "backslashreplace"))
        self._terminal.flush()
        return len(content)
