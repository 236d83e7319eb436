"""From the paths a user gives to the documents in them."""

import errno
import os
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.detection import detect
from identifinder.formats.io.encodings import NotTextError
from identifinder.formats.io.findings import SKIPPED, Findings
from identifinder.formats.io.settings import ReadSettings
from identifinder.formats.io.source import Source, companion, open_source, suffix_of
from identifinder.support.files import StrPath

# Each format's name, and the module that reads it.
READERS = {
    "text": "plain",
    "jsonl": "records.json_records",
    "conll": "columns.conll",
    "conllu": "columns.conllu",
    "sgml": "markup.sgml",
    "brat": "markup.brat",
    "pubtator": "markup.pubtator",
    "label-studio": "records.json_records",
    "doccano": "records.json_records",
    "prodigy": "records.json_records",
    "spacy": "records.json_records",
    "hugging-face": "records.json_records",
    "csv": "columns.table",
    "tsv": "columns.table",
}

_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|references|citation)(\.(txt|md|rst|cff))?"
    r"|manifest\.json|thumbs\.db|desktop\.ini|.*(\.(conf|list|sha256|md5)|~)",
    re.IGNORECASE,
)


class InputFile(NamedTuple):
    path: str
    from_folder: bool = False


def find_files(
    paths: StrPath | Iterable[StrPath], settings: ReadSettings, findings: Findings
) -> list[InputFile]:
    """List every file first, so that a mistyped name stops a long run before it starts."""
    files = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.fspath(given)
        if os.path.isdir(path):
            if not (found := list(_walk(path, findings))):
                raise InputError("the folder holds no files to read", path)
            files += found
        elif path == "-" or os.path.exists(path):
            files.append(InputFile(path))
        else:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    if settings.format in (None, "brat") and settings.split == "file":
        return list(_brat_pairs_once(files))
    # As plain text, a brat document is its .txt.
    return [file for file in files if not (file.from_folder and suffix_of(file.path) == ".ann")]


def _brat_pairs_once(files: list[InputFile]) -> Iterator[InputFile]:
    """Let the .ann stand for a brat document, whether it, its .txt or both were named."""
    named = {file.path for file in files}
    for file in files:
        annotations = companion(file.path, ".ann") if suffix_of(file.path) == ".txt" else None
        if annotations is None:
            yield file
        elif annotations not in named:
            yield InputFile(annotations)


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


def read_file(
    file: InputFile,
    settings: ReadSettings,
    findings: Findings,
    on_open: Callable[[Source], None] | None = None,
) -> Iterator[Document]:
    """The documents of one file. ``on_open`` is given its source."""
    try:
        with open_source(file.path, settings, findings) as source:
            if on_open:
                on_open(source)
            source.format = settings.format or detect(source)
            is_txt = suffix_of(file.path) == ".txt"
            if source.format == "brat" and is_txt:
                source.format = "text"  # It has no .ann.
            if not source.head and source.format != "brat":
                findings.add("empty file", file=source.name)
                if not (is_txt and source.format == "text"):
                    return
            yield from import_module(f"identifinder.formats.{READERS[source.format]}").read(source)
    except InputError as error:
        if file.from_folder and isinstance(error, NotTextError):
            findings.add("file in a folder passed over as not text", file=error.file)
        elif settings.skip_bad:
            findings.add(
                SKIPPED, f"{error.cause}; the rest of the file too", error.file, error.line
            )
        else:
            raise
