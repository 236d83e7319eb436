"""Build and rewrite the documents that the models are trained on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from random import Random

from msgspec.structs import replace

from identifinder import Document, Entity
from identifinder.document import Span
from identifinder.text import tokenize
from models.recipes.names import NAME_CLASSES
from models.recipes.records import Mention

NamePools = dict[tuple[str, bool], list[str]]


def document_of(text: str, mentions: Iterable[Mention], unknown: Iterable[Span] = ()) -> Document:
    """Of two mentions that overlap, the one given first is kept. Unknown spans give way to both."""
    marks = bytearray(len(text))
    for start, end in unknown:
        marks[start:end] = b"?" * (end - start)
    entities = []
    for start, end, label in mentions:
        if b"!" not in marks[start:end]:
            marks[start:end] = b"!" * (end - start)
            entities.append(Entity(start, end, label, text[start:end]))
    entities.sort(key=lambda entity: entity.start)
    unlabelled = [run.span() for run in re.finditer(rb"\?+", marks)]
    return Document(text, entities, unlabelled_spans=unlabelled)


def swapped(document: Document, substitute: Callable[[Entity], str]) -> Document:
    """A copy in which each entity reads as `substitute` says."""
    spans: list[tuple[int, int, Entity | None]] = [(e.start, e.end, e) for e in document.entities]
    spans += [(start, end, None) for start, end in document.unlabelled_spans]
    text, done, entities, unlabelled = "", 0, [], []
    for start, end, entity in sorted(spans, key=lambda span: span[0]):
        text += document.text[done:start]
        words = substitute(entity) if entity else document.text[start:end]
        if entity:
            entities.append(Entity(len(text), len(text) + len(words), entity.label, words))
        else:
            unlabelled.append((len(text), len(text) + len(words)))
        text, done = text + words, end
    text += document.text[done:]
    return replace(document, text=text, entities=entities, unlabelled_spans=unlabelled)


def name_pools(documents: Iterable[Document]) -> NamePools:
    """The distinct names of each class, those of one word apart from longer ones."""
    pools = defaultdict(set)
    for document in documents:
        for entity in document.entities:
            if entity.label in NAME_CLASSES:
                pools[entity.label, " " in entity.text].add(entity.text)
    return {kind: sorted(pool) for kind, pool in pools.items()}


def with_other_names(document: Document, pools: NamePools, chance: Random) -> Document:
    """A name is replaced alike throughout, and a surname follows the full name it came from."""
    chosen: dict[str, str] = {}

    def substitute(entity: Entity) -> str:
        if entity.label in NAME_CLASSES and entity.text not in chosen:
            other = chosen[entity.text] = chance.choice(pools[entity.label, " " in entity.text])
            if entity.label == "PERSON":
                for word in entity.text.split()[1:]:
                    chosen.setdefault(word, other.split()[-1])
        return chosen.get(entity.text, entity.text)

    return swapped(document, substitute)


def sentences_with(document: Document, label: str) -> Iterator[Document]:
    """The sentences that hold an entity of this class, each as a document."""
    for start, end in tokenize(document)[1]:
        inside = [entity for entity in document.entities if start <= entity.start < end]
        if any(entity.label == label for entity in inside):
            mentions = [(e.start - start, e.end - start, e.label) for e in inside]
            yield document_of(document.text[start:end], mentions)
