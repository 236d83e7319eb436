"""Build and rewrite the documents that the models are trained on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from random import Random

from msgspec.structs import replace

from benchmarks.convention.mentions import Piece, document_of, joined
from benchmarks.convention.names import NAME_CLASSES
from identifinder import Document, Entity
from identifinder.text import tokenize
from models.recipes.reserved import Overlap

NamePools = dict[tuple[str, bool], list[str]]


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


def without_reserved(documents: Iterable[Document], reserved: Overlap) -> list[Document]:
    """The documents, less the sentences that a model is measured on."""
    kept = []
    for document in documents:
        if reserved.overlaps(document.text):
            pieces = (piece for piece in _sentences(document) if not reserved.overlaps(piece.text))
            document = document_of(*joined(pieces))
        if document.text:
            kept.append(document)
    return kept


def _sentences(document: Document) -> Iterator[Piece]:
    for start, end in tokenize(document)[1]:
        inside = [entity for entity in document.entities if start <= entity.start < end]
        mentions = [(e.start - start, e.end - start, e.label) for e in inside]
        yield Piece(document.text[start:end], mentions)
