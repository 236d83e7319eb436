"""Opening a file, and handing it to the reader of its format."""

from collections.abc import Callable, Iterator
from operator import call
from typing import Any

from identifinder.errors import InputError
from identifinder.formats import registry
from identifinder.formats.detection import detect
from identifinder.formats.io.content import NotTextError, open_content
from identifinder.formats.io.findings import SKIPPED
from identifinder.formats.io.paths import InputFile, suffix_of
from identifinder.formats.io.source import Source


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
