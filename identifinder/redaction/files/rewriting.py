"""From paths to redacted files: one file, a stream, or a folder with the same layout."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Unpack

from msgspec.structs import replace

from identifinder import formats
from identifinder.document import Document
from identifinder.errors import InputError, warn
from identifinder.formats import registry
from identifinder.formats.columns.entity_table import table_rows
from identifinder.formats.io.content import Content
from identifinder.formats.io.inputs import read_file
from identifinder.formats.io.output import Output
from identifinder.formats.io.outputs import format_by_suffix, open_output
from identifinder.formats.io.paths import InputFile, companion, find_files, suffix_of
from identifinder.formats.io.settings import ReadSettings, WriteSettings
from identifinder.formats.io.source import Source
from identifinder.redaction.documents import as_document, as_record
from identifinder.redaction.fields import Fields
from identifinder.redaction.files.job import FormatError, Job, Pieces
from identifinder.redaction.files.mail import redacted_mails
from identifinder.redaction.records import Record
from identifinder.redaction.redactor import Redactor
from identifinder.redaction.review import Review
from identifinder.support.arrivals import is_live
from identifinder.support.files import StrPath
from identifinder.support.progress import track

# The formats that are rewritten in place, each with its module here.
_IN_PLACE = {
    "text": "plain",
    "jsonl": "json_records",
    "csv": "table",
    "tsv": "table",
    "parquet": "parquet",
    "xlsx": "workbook",
}
# Those whose writer makes the file anew from the redacted documents.
_REBUILT = ("conll", "sgml", "eml", "mbox", "docbin")
_TABLES = ("csv", "tsv")
# Those that the output's name can ask for, whatever the input is.
_CONVERTIBLE = ("text", "jsonl", "parquet", "xlsx", *_TABLES)
_MAIL = ("eml", "mbox")
# Those of which two files, one after the other, are one.
_JOINABLE = ("text", "jsonl", "mbox", "conll", "sgml")

Reader = Callable[[Source, Content], Iterator[Document]]


def redact_files(
    source: StrPath | Iterable[StrPath],
    output: StrPath = "-",
    redactor: Redactor | None = None,
    *,
    columns: Sequence[str] = (),
    to: str | None = None,
    report: StrPath | None = None,
    **options: Unpack[formats.ReadOptions],
) -> None:
    """Redact a file, a folder or several into ``output``, whole or not at all.

    One warning names the fields that were not searched, and one the attachments left out.

    Args:
        columns: The columns or keys to search, or ``["*"]``. By default those named as text.
        to: A format for the output, if it is not to be the input's.
        report: Where to write a page for review. It holds the originals.
        options: As for ``identifinder.read``.
    """
    paths = [
        os.fspath(path) for path in ([source] if isinstance(source, str | os.PathLike) else source)
    ]
    output, settings = os.fspath(output), formats.read_settings(**options)
    redactor = redactor or Redactor()
    chosen = [*filter(None, [settings.text_key]), *Fields(columns).chosen]
    job = Job(redactor, Fields(chosen), Review(redactor) if report else None)
    job.text_key = settings.text_key or job.fields.likeliest_text()
    settings = replace(settings, text_key=job.text_key)
    files = find_files(paths, settings, job.notes)
    for path in filter(os.path.exists, filter(None, [output, report])):
        if any(file.path != "-" and os.path.samefile(file.path, path) for file in files):
            raise InputError("the output would overwrite an input", os.fspath(path))
    job.is_live = output == "-" and any(map(is_live, paths))
    has_folder = any(map(os.path.isdir, paths))
    is_folder = output != "-" and (os.path.isdir(output) or output.endswith(("/", os.sep)))
    is_folder |= output != "-" and not suffix_of(output) and (has_folder or len(files) > 1)
    if to is None and output != "-" and not suffix_of(output) and all(map(_is_brat, files)):
        to = "brat"
    elif to is None:
        files = [_without_annotations(job, file) for file in files]
    if to is not None and not _keeps_format(to, files):
        _convert(job, files, settings, output, to)
    elif is_folder:
        _mirror(job, paths, files, settings, Path(output))
    elif has_folder and output == "-":
        raise InputError("a folder is redacted into a folder: name it with -o, or use --to jsonl")
    else:
        suffixes = registry.WRITTEN_SUFFIXES | {".txt": "text", suffix_of(files[0].path): ""}
        with open_output(output) as stream:
            wanted = to or format_by_suffix(output, suffixes, "")
            for file in files:
                _write(job, stream, _pieces(job, file, settings, wanted, len(files) > 1))
    job.notes.warn()
    job.fields.warn()
    if job.review and report:
        job.review.write(os.fspath(report), job.fields.passed_over, job.notes.attachments)


def _is_brat(file: InputFile) -> bool:
    return suffix_of(file.path) == ".ann"


def _without_annotations(job: Job, file: InputFile) -> InputFile:
    text = companion(file.path, ".txt") if _is_brat(file) else None
    if text:
        job.notes.add("brat annotations left out; --to brat keeps them", file=file.path)
    return file._replace(path=text or file.path)


def _keeps_format(to: str, files: list[InputFile]) -> bool:
    """Whether ``to`` may only name what the input is."""
    named = {registry.READ_SUFFIXES.get(suffix_of(file.path)) for file in files}
    return (to in _TABLES and named <= {to, None}) or (to in ("parquet", "xlsx") and named == {to})


def _pieces(job: Job, file: InputFile, settings: ReadSettings, wanted: str, joined: bool) -> Pieces:
    """``wanted`` is the format that the output's name asks for, if any."""

    def rewrite(read: Reader, source: Source, content: Content) -> Pieces:
        format = "jsonl" if registry.READERS[source.format].is_record else source.format
        module = _IN_PLACE.get(format)
        target = wanted or format
        if joined and target not in _JOINABLE:
            raise InputError(f"several {target} files need a folder: name it with -o")
        if target == format and module:
            yield "\ufeff" * (content.has_mark and not joined and format != "jsonl")
            rewriter = import_module(f"identifinder.redaction.files.{module}")
            yield from rewriter.rewrite(job, source, content)
        elif target in _REBUILT or (target != format and target in _CONVERTIBLE):
            yield from _rendered(job, read(source, content), target)
        else:
            wish = "in its own format" if target == format else f"as {target}"
            raise FormatError(
                f"this {format} file cannot be written {wish} with the promise that no copy of a "
                "hidden text is left: use --to jsonl"
            )

    return read_file(file, Source(file.name, settings, job.notes), rewrite)


def _documents(job: Job, documents: Iterable[Document], format: str) -> Iterator[Document]:
    if format in _MAIL:
        return redacted_mails(job, documents)
    return map(as_document, job.redacted(_records(job, documents)))


def _records(job: Job, documents: Iterable[Document]) -> Iterator[Record]:
    yield from (as_record(document, job.fields) for document in documents)
    job.fields.check_met(but=job.text_key)


def _rendered(job: Job, documents: Iterable[Document], format: str) -> Pieces:
    documents = _documents(job, documents, format)
    if format == "text":
        return (each.text + "\n" * (not each.text.endswith("\n")) for each in documents)
    if format in _TABLES:
        return (table_rows([row], format) for row in _rows(documents))
    writer = registry.module(registry.WRITERS[format].writer)
    pieces: Pieces = writer.render(documents, Output(format, WriteSettings(), job.notes))
    return pieces


def _rows(documents: Iterable[Document]) -> Iterator[list[object]]:
    """One for each document, where ``tag`` has one for each name. The first gives the columns."""
    keys: list[str] = []
    for number, document in enumerate(documents):
        if not number:
            keys = list(document.fields)
            yield ["id", "text", *keys]
        yield [document.id, document.text, *map(document.fields.get, keys)]


def _write(job: Job, stream: IO[bytes], pieces: Pieces) -> None:
    encode = Output("", WriteSettings(), job.notes).encode
    for piece in pieces if stream.isatty() else track(pieces, "Redacting", "documents"):
        stream.write(piece if isinstance(piece, bytes) else encode(piece))


def _convert(
    job: Job, files: list[InputFile], settings: ReadSettings, output: str, to: str
) -> None:
    documents = (
        document
        for file in files
        for document in read_file(file, Source(file.name, settings, job.notes))
    )
    if to in ("text", *_TABLES):
        with open_output(output) as stream:
            _write(job, stream, _rendered(job, documents, to))
    else:
        redacted = _documents(job, documents, to)
        formats.write(track(redacted, "Redacting", "documents"), output, format=to)


def _mirror(
    job: Job, paths: list[str], files: list[InputFile], settings: ReadSettings, output: Path
) -> None:
    """Make every file in a scratch folder first, so that a failed run leaves nothing behind."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError("the output must be a new or empty folder", str(output))
    if not output.resolve().parent.is_dir():
        raise InputError("the folder that should hold it does not exist", str(output))
    base = os.path.commonpath([os.path.abspath(path) for path in paths])
    base = base if os.path.isdir(base) else os.path.dirname(base)
    home = output if output.exists() else output.resolve().parent
    with TemporaryDirectory(".partial", ".", home) as scratch:
        made, partial = Path(scratch, "made"), Path(scratch, "partial")
        made.mkdir()
        for file in track(files, "Redacting", "files"):
            relative = Path(os.path.relpath(file.path, base))
            suffixes = "".join(relative.suffixes[-1 - (suffix_of(file.path) != relative.suffix) :])
            job.path = [*relative.parent.parts, relative.name.removesuffix(suffixes)]
            if _written(job, file, settings, partial.with_suffix(relative.suffix)):
                target = _free_name(made, job.path, suffixes)
                target.parent.mkdir(parents=True, exist_ok=True)
                partial.with_suffix(relative.suffix).rename(target)
        output.mkdir(exist_ok=True)
        for entry in list(made.iterdir()):
            entry.rename(output / entry.name)


def _written(job: Job, file: InputFile, settings: ReadSettings, path: Path) -> bool:
    """Whether the file had anything that could be redacted."""
    encode = Output("", WriteSettings(), job.notes).encode
    any_piece = False
    try:
        with open_output(str(path)) as stream:
            for piece in _pieces(job, file, settings, "", joined=False):
                stream.write(piece if isinstance(piece, bytes) else encode(piece))
                any_piece = True
    except InputError as error:
        if not (file.from_folder and isinstance(error, FormatError)):
            raise
        warn(f"left out: {error}")
        return False
    return any_piece


def _free_name(folder: Path, parts: list[str], suffixes: str) -> Path:
    *folders, stem = (part.replace("/", "-").replace("*", "x") for part in parts)
    path, number = folder.joinpath(*folders, stem + suffixes), 1
    while path.exists():
        number += 1
        path = path.with_name(f"{stem}-{number}{suffixes}")
    return path
