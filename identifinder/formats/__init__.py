"""Reading and writing the files that users have. Each reader and writer is imported on demand."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Protocol, TypedDict, Unpack, get_args

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io import encodings, inputs, outputs
from identifinder.formats.io.content import open_content
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.paths import InputFile
from identifinder.formats.io.settings import OffsetUnit, ReadSettings, RowPer, Split, WriteSettings
from identifinder.formats.io.source import Source
from identifinder.formats.registry import READERS
from identifinder.support.files import StrPath

__all__ = ["read", "read_lines", "stream", "write"]


class _Table(Protocol):
    @property
    def columns(self) -> Any: ...


Rows = Iterable[Any] | _Table


class ReadOptions(TypedDict, total=False):
    format: str | None
    encoding: str | None
    split: Split
    text_key: str | None
    label_key: str | None
    id_key: str | None
    id_labels: Sequence[str] | None
    only_labels: Sequence[str] | None
    offsets: OffsetUnit | None
    keep_empty: bool
    skip_bad: bool


def read(source: StrPath | Rows, **options: Unpack[ReadOptions]) -> list[Document]:
    """Read a file, a folder or several of them; ``"-"`` is standard input.

    Rows in memory are read as a file's records would be: dictionaries, spaCy's pairs, a pandas,
    Polars or Arrow table, or a Hugging Face data set. Strings are always paths.

    Entities come sorted and without overlaps. Whatever had to be repaired or left out is summed
    up in one ``IdentifinderWarning``. Bad data raises ``InputError``, with its file and line.

    Args:
        format: The format's name, if it is not to be detected.
        encoding: The encoding's name, if it is not to be detected.
        split: Whether a plain text document is a ``"file"``, a ``"line"`` or a ``"paragraph"``.
        text_key, label_key, id_key: The JSON key or the column (its name, or its number from 1)
            of the text or tokens, of the spans or tags, and of the id.
        id_labels: The names of integer tags, from 0 on.
        only_labels: Keep only spans with these labels, in which ``*`` matches anything. This
            comes before overlaps are resolved.
        offsets: What offsets count: ``"code-points"``, ``"utf-16"``, ``"utf-8"``, ``"graphemes"``.
        keep_empty: Take doccano and PubTator records without spans as free of names.
        skip_bad: Report a bad record and go on.
    """
    return list(stream(source, **options))


def stream(source: StrPath | Rows, **options: Unpack[ReadOptions]) -> Iterator[Document]:
    """Like ``read``, but lazy. The warning comes when the last document has been taken."""
    settings = read_settings(**options)
    findings = Findings()
    given, is_rows = _told_apart(source)
    files = [] if is_rows else inputs.files_to_read(given, settings, findings)

    def readers() -> Iterator[Iterator[Document]]:
        if is_rows:
            from identifinder.formats import rows

            yield rows.read(Source("<rows>", settings, findings), given)
        for file in files:
            yield inputs.read_file(file, Source(file.name, settings, findings))
        findings.warn()

    return chain.from_iterable(readers())


def as_documents(rows: Rows, role: str) -> list[Document]:
    """Documents as they are, and other rows as ``read`` takes them. Paths and texts are refused."""
    given, is_rows = _told_apart(rows)
    if not is_rows and list(given):
        raise TypeError(f"{role} must be Documents, as identifinder.read gives them, or rows")
    return read(given) if is_rows else []


def _told_apart(source: Any) -> tuple[Any, bool]:
    """The source as several things, and whether they are rows, as opposed to paths."""
    if hasattr(type(source), "columns") or hasattr(type(source), "features"):
        return source, True
    items = iter([source] if isinstance(source, str | os.PathLike | Mapping | Document) else source)
    first = list(islice(items, 1))
    return chain(first, items), bool(first) and not isinstance(first[0], str | bytes | os.PathLike)


def read_lines(path: StrPath, *, encoding: str | None = None) -> list[str]:
    """Read a list with one item a line, in any encoding, without blank lines or edge spaces."""
    file = InputFile(os.fspath(path))
    source = Source(file.name, read_settings(encoding=encoding), Findings())
    with open_content(file.path, source) as content:
        items = [item for line in content.lines() if (item := line.strip())]
    source.findings.warn()
    return items


def write(
    documents: Iterable[Document],
    path: StrPath,
    *,
    format: str | None = None,
    data_key: str | None = None,
    from_name: str | None = None,
    to_name: str | None = None,
    row_per: RowPer = "name",
) -> None:
    """Write documents to a file, whole or not at all; ``"-"`` is standard output.

    Args:
        format: By default the one that the path's suffix names, else JSONL.
        data_key, from_name, to_name: For Label Studio, the names in the project's configuration.
        row_per: What a row of CSV or TSV is. Only a table of documents can be read back.
    """
    if row_per not in get_args(RowPer):
        raise InputError(f"row_per must be name or document, not {row_per!r}")
    settings = WriteSettings(
        data_key=data_key, from_name=from_name, to_name=to_name, row_per=row_per
    )
    documents = [documents] if isinstance(documents, Document) else documents
    outputs.write_documents(documents, path, format, settings)


def read_settings(**options: Unpack[ReadOptions]) -> ReadSettings:
    """Check the options of ``read``."""
    choices = {"format": READERS, "split": get_args(Split), "offsets": get_args(OffsetUnit)}
    for name, allowed in choices.items():
        if (value := options.get(name)) is not None and value not in allowed:
            raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
    if encoding := options.get("encoding"):
        options["encoding"] = encodings.canonical(encoding)
    for name in ("id_labels", "only_labels"):
        if isinstance(options.get(name), str):
            raise InputError(f"{name} must be a list of names, not one string")
    return ReadSettings(**options)
