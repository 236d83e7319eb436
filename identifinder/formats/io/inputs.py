"""Opening a file, and handing it to the reader of its format."""

from collections.abc import Callable, Iterable, Iterator
from operator import call
from pathlib import Path
from typing import Any

from identifinder.errors import InputError
from identifinder.formats import registry
from identifinder.formats.detection import detect
from identifinder.formats.io.content import NotTextError, open_content
from identifinder.formats.io.findings import SKIPPED, Findings
from identifinder.formats.io.paths import InputFile, find_files, suffix_of
from identifinder.formats.io.settings import ReadSettings
from identifinder.formats.io.source import Source
from identifinder.support.files import StrPath


def files_to_read(
    paths: StrPath | Iterable[StrPath], settings: ReadSettings, findings: Findings
) -> list[InputFile]:
    files = find_files(paths, settings, findings)
    if sum(Path(file.path).stem.isdigit() for file in files) > 1:
        from identifinder.formats.records.label_studio import without_superseded

        return without_superseded(files, findings)
    return files


def read_file(
    file: InputFile, source: Source, through: Callable[..., Iterator[Any]] = call
) -> Iterator[Any]:
    """The documents of one file. ``source.format`` is set before the first.

    Or else what ``through(read, source, content)`` makes of the file, given its reader.
    """
    suffix, findings = suffix_of(file.path), source.findings
    try:
        with open_content(file.path, source) as content:
            is_brat = suffix == ".ann" and not source.settings.format
            source.format = "brat" if is_brat else detect(source, content)
            if source.format == "brat" and suffix == ".txt":
                source.format = "text"  # It has no .ann.
            if not content.head and source.format != "brat":
                findings.add("empty file", file=source.name)
                if not (suffix == ".txt" and source.format == "text"):
                    return
            format = registry.READERS[source.format]
            reader = registry.READERS["jsonl"].reader if format.is_record else format.reader
            yield from through(registry.module(reader).read, source, content)
    except InputError as error:
        if file.from_folder and isinstance(error, NotTextError):
            findings.add("file in a folder passed over as not text", file=error.file)
        elif source.settings.skip_bad:
            cause = f"{error.cause}; the rest of the file too"
            findings.add(SKIPPED, cause, error.file, error.line)
        else:
            raise
