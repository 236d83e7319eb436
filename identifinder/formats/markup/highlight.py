"""Text for a terminal, with each name in colour and followed by its label."""

import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from identifinder.document import Document, Entity
from identifinder.formats.io.output import Output, segments
from identifinder.support.terminal import printable

COLOURS = 12
_USUAL_LABELS = ("PER", "ORG", "LOC", "DAT", "TIM", "MON", "MIS", "PERCENT")
_ANSI = (36, 35, 32, 33, 34, 31, 96, 95, 92, 93, 94, 91)


def colour_of(label: str) -> int:
    """A number below ``COLOURS`` that depends on the label alone, so that it never varies."""
    for name in (label.upper(), label[:3].upper()):
        if name in _USUAL_LABELS:
            return _USUAL_LABELS.index(name)
    return zlib.crc32(label.encode(errors="replace")) % COLOURS


class Palette(dict[str, int]):
    """Gives each label its usual colour or, if another has taken that, one that is still free."""

    def __missing__(self, label: str) -> int:
        usual = colour_of(label)
        taken = set(self.values()) if len(self) < COLOURS else set()
        self[label] = next(c for c in (usual, *reversed(range(COLOURS))) if c not in taken)
        return self[label]


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    coloured = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    palette = Palette() if coloured else None
    documents = iter(documents)
    first = list(islice(documents, 2))
    for document in chain(first, documents):
        if len(first) > 1 and document.id is not None:
            heading = printable(" ".join(str(document.id).split()))
            yield f"\x1b[2m{heading}\x1b[0m\n" if coloured else f"# {heading}\n"
        text = "".join(_marked(*segment, palette) for segment in segments(document))
        yield text if text.endswith("\n") else f"{text}\n"


def _marked(text: str, entity: Entity | None, palette: Palette | None) -> str:
    text = printable(text.replace("\r\n", "\n"))
    if entity is None:
        return text
    label = printable(entity.label)
    if entity.confidence is not None:
        label += f" {entity.confidence:.2f}"
    if palette is None:
        return f"[{text} {label}]"
    colour = _ANSI[palette[entity.label]]
    return f"\x1b[{colour}m[\x1b[1m{text}\x1b[22m {label}]\x1b[0m"
