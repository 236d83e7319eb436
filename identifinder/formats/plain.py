"""Plain text: a document for each file, line or paragraph."""

from collections.abc import Iterator

from identifinder.document import Document
from identifinder.formats.io import limits
from identifinder.formats.io.source import Source


def read(source: Source) -> Iterator[Document]:
    if source.settings.split == "line":
        return _lines(source)
    if source.settings.split == "paragraph":
        return _paragraphs(source)
    return iter([Document(source.text(), id=source.name, labelled=False)])


def _lines(source: Source) -> Iterator[Document]:
    name = source.name
    for number, line in enumerate(source.lines(), 1):
        if line and not line.isspace():
            yield Document(line, [], f"{name}:{number}", None, None, {}, False)


def _paragraphs(source: Source) -> Iterator[Document]:
    held: list[str] = []
    size = 0

    def paragraph() -> Document:
        text = "".join(held).rstrip("\r\n")
        held.clear()
        return Document(text, id=f"{source.name}:{source.line}", labelled=False)

    for number, line in enumerate(source.lines(keep_ends=True), 1):
        if not line.isspace():
            if not held:
                source.line, size = number, 0
            held.append(line)
            size += len(line)
            if size > limits.RECORD_BYTES:
                limit = f"the limit of {limits.RECORD_BYTES // 2**20} MiB"
                raise source.error(f"the paragraph is over {limit}: use --split line")
        elif held:
            yield paragraph()
    if held:
        yield paragraph()
