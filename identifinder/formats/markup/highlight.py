"""Text for a terminal, with each name in colour and followed by its label."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from identifinder.document import Document, Entity, segments
from identifinder.formats.io.output import Output
from identifinder.support.colours import Palette
from identifinder.support.terminal import printable


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    palette = Palette() if output.coloured else None
    documents = iter(documents)
    first = list(islice(documents, 2))
    for document in chain(first, documents):
        if len(first) > 1 and document.id is not None:
            heading = printable(" ".join(str(document.id).split()))
            yield f"\x1b[2m{heading}\x1b[0m\n" if output.coloured else f"# {heading}\n"
        text = "".join(_marked(*segment, palette) for segment in segments(document))
        yield text if text.endswith("\n") else f"{text}\n"


def _marked(text: str, entity: Entity | None, palette: Palette | None) -> str:
    text = printable(text.replace("\r\n", "\n"))
    if entity is None:
        return text
    label = printable(entity.label)
    if entity.value is not None:
        label += f" {printable(entity.value)}"
    if entity.confidence is not None:
        label += f" {entity.confidence:.2f}"
    if palette is None:
        return f"[{text} {label}]"
    return f"\x1b[{palette[entity.label].ansi}m[\x1b[1m{text}\x1b[22m {label}]\x1b[0m"
