"""Plain text: a document for each file, line or paragraph."""

from collections.abc import Iterator

from identifinder.document import Document
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source

_LONG_FILE = 1_000_000  # bytes


class Part(Document):
    """A passage of a long file, for the JSONL writer to join. The whole is never one string."""

    offset: int = 0
    last: bool = True


def read(source: Source, content: Content) -> Iterator[Document]:
    if source.settings.split == "line":
        return _lines(source, content)
    if source.settings.split == "paragraph":
        return _paragraphs(source, content)
    if source.settings.in_parts:
        return _parts(source, content.utf8_pieces())
    return iter([Document(content.text(), id=source.name, labelled=False)])


def _parts(source: Source, pieces: list[bytes]) -> Iterator[Document]:
    from identifinder.text.batching import cut_as_passages

    if sum(map(len, pieces)) <= _LONG_FILE:
        yield Document(b"".join(pieces).decode(), id=source.name, labelled=False)
        return
    pieces.reverse()
    for text, offset, last in cut_as_passages(pieces.pop().decode() for _ in range(len(pieces))):
        yield Part(text, id=source.name, labelled=False, offset=offset, last=last)


def _lines(source: Source, content: Content) -> Iterator[Document]:
    name = source.name
    for number, line in enumerate(content.lines(), 1):
        if line and not line.isspace():
            yield Document(line, [], f"{name}:{number}", None, None, {}, False)


def _paragraphs(source: Source, content: Content) -> Iterator[Document]:
    held: list[str] = []
    size = 0

    def paragraph() -> Document:
        text = "".join(held).rstrip("\r\n")
        held.clear()
        return Document(text, id=f"{source.name}:{source.line}", labelled=False)

    for number, line in enumerate(content.lines(keep_ends=True), 1):
        if not line.isspace():
            if not held:
                source.line, size = number, 0
            held.append(line)
            size += len(line)
            if size > limits.RECORD_BYTES:
                raise source.error(
                    f"the paragraph is over {limits.record_limit()}: use --split line"
                )
        elif held:
            yield paragraph()
    if held:
        yield paragraph()
