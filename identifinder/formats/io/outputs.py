"""Choosing a writer, and getting its output to a file or to standard output."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.output import Output, checked
from identifinder.formats.io.settings import WriteSettings
from identifinder.formats.io.source import suffix_of
from identifinder.support.files import StrPath, atomic_write

# Each format's name, and the module that writes it.
WRITERS = {
    "jsonl": "records.jsonl",
    "conll": "columns.conll",
    "sgml": "markup.sgml",
    "brat": "markup.brat",
    "label-studio": "records.label_studio",
    "csv": "columns.entity_table",
    "tsv": "columns.entity_table",
    "html": "markup.html",
    "text": "markup.highlight",
}
_SUFFIXES = {
    **dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".sgml", ".sgm"), "sgml"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".ann": "brat",
    ".csv": "csv",
    ".tsv": "tsv",
}
_COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_documents(
    documents: Iterable[Document], path: StrPath, format: str | None, settings: WriteSettings
) -> None:
    path = os.fspath(path)
    on_terminal = path == "-" and sys.stdout.isatty()
    format = format or ("text" if on_terminal else _SUFFIXES.get(suffix_of(path), "jsonl"))
    if format not in WRITERS:
        raise InputError(f"cannot write {format!r}: the formats are {', '.join(WRITERS)}")
    writer = import_module(f"identifinder.formats.{WRITERS[format]}")
    output = Output(format, settings, Findings())
    if format != "jsonl":
        documents = checked(documents)
    if format == "brat":
        writer.write_folder(documents, path, output)
    else:
        with open_output(path) as stream:
            for piece in writer.render(documents, output):
                if on_terminal and format != "text":
                    piece = _defused(piece if isinstance(piece, str) else piece.decode())
                stream.write(output.encode(piece) if isinstance(piece, str) else piece)
                if on_terminal:
                    stream.flush()
    output.findings.warn()


def _defused(text: str) -> str:
    """Escapes that are also JSON's, for what a terminal would obey."""
    return _OBEYED.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """Standard output for ``-``, else an atomic file, compressed if its suffix says so."""
    with ExitStack() as stack:
        if path == "-":
            sys.stdout.flush()
            stack.callback(sys.stdout.flush)
            yield sys.stdout.buffer
            return
        stream = stack.enter_context(atomic_write(path))
        if module := _COMPRESSORS.get(Path(path).suffix.lower()):
            stream = stack.enter_context(_compressing(stream, module))
        yield stream


def _compressing(stream: IO[bytes], module: str) -> Any:
    if (
        module == "gzip"
    ):  # Without the time and the scratch file's name, equal runs give equal bytes.
        return import_module(module).GzipFile("", "wb", 6, stream, mtime=0)
    return import_module(module).open(stream, "wb")
