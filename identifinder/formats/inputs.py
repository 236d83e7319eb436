"""From the paths a user gives to the documents in them."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.files import StrPath
from identifinder.formats.detection import detect
from identifinder.formats.encodings import NotTextError
from identifinder.formats.findings import SKIPPED, Findings
from identifinder.formats.settings import ReadSettings
from identifinder.formats.source import STANDARD_INPUT, Source

# Each format's name, and the module that reads it.
READERS = {
    "text": "plain",
    "jsonl": "json_records",
    "conll": "conll",
    "sgml": "sgml",
    "pubtator": "pubtator",
}

_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|references|citation)(\.(txt|md|rst|cff))?"
    r"|manifest\.json|thumbs\.db|desktop\.ini|.*(\.(conf|list|sha256|md5)|~)",
    re.IGNORECASE,
)


class InputFile(NamedTuple):
    path: str
    from_folder: bool = False


def find_files(paths: StrPath | Iterable[StrPath], findings: Findings) -> list[InputFile]:
    """List every file first, so that a mistyped name stops a long run before it starts."""
    files = []
    for path in map(os.fspath, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if os.path.isdir(path):
            if not (found := list(_walk(path, findings))):
                raise InputError("the folder holds no files to read", path)
            files += found
        elif path == "-" or os.path.exists(path):
            files.append(InputFile(path))
        else:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return files


def _walk(folder: str, findings: Findings) -> Iterator[InputFile]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if entry.is_dir() and not Path(folder).resolve().is_relative_to(Path(entry).resolve()):
            yield from _walk(entry.path, findings)
        elif entry.is_file() and not _NOT_DATA.fullmatch(entry.name):
            yield InputFile(entry.path, from_folder=True)
        else:
            findings.add("file in a folder passed over as not data", file=entry.path)


@contextmanager
def open_source(path: str, settings: ReadSettings, findings: Findings) -> Iterator[Source]:
    """Open a file, or standard input for ``-``. Errors raised inside get its name."""
    name = STANDARD_INPUT if path == "-" else path
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            yield Source(stream, name, settings, findings)
    except InputError as error:
        raise type(error)(error.cause, error.file or name, error.line) from None


def read_file(
    file: InputFile,
    settings: ReadSettings,
    findings: Findings,
    on_open: Callable[[Source, str], None] | None = None,
) -> Iterator[Document]:
    """The documents of one file. ``on_open`` is told of its source and its format."""
    try:
        with open_source(file.path, settings, findings) as source:
            format = settings.format or detect(source)
            if on_open:
                on_open(source, format)
            if not source.head:
                findings.add("empty file", file=source.name)
                return
            yield from import_module(f"{__package__}.{READERS[format]}").read(source)
    except InputError as error:
        if file.from_folder and isinstance(error, NotTextError):
            findings.add("file in a folder passed over as not text", file=error.file)
        elif settings.skip_bad:
            findings.add(
                SKIPPED, f"{error.cause}; the rest of the file too", error.file, error.line
            )
        else:
            raise
