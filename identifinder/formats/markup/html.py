"""Highlighted names as one HTML page, with a search and a filter by class."""

from collections import Counter
from collections.abc import Iterable, Iterator

from identifinder.document import Document, segments
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output
from identifinder.support.colours import Palette
from identifinder.support.pages import templates


class _Legend:
    """Counts the documents and their names as they pass."""

    def __init__(self) -> None:
        self.documents = 0
        self.names: Counter[str] = Counter()
        # A label's style goes by its number, so that no label enters the style sheet.
        self.numbers: dict[str, int] = {}
        self.palette = Palette()

    def count(self, document: Document) -> Document:
        self.documents += 1
        for entity in document.entities:
            self.names[entity.label] += 1
            self.numbers.setdefault(entity.label, len(self.numbers))
        return document


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    legend = _Legend()
    page = templates.get_template("formats/markup/names.html").stream(
        documents=map(legend.count, documents),
        legend=legend,
        segments=segments,
        as_text=lambda value: value if isinstance(value, str) else dump_json(value).decode(),
    )
    page.enable_buffering(1000)
    return page
