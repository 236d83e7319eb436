"""Train the Spanish model on AnCora's training documents."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

import identifinder
from identifinder import Document, Entity
from models.recipes import ancora
from models.recipes import spanish_variants as variants
from models.recipes.documents import document_of, sentences_with, swapped
from models.recipes.records import Mention
from models.recipes.reserved import Overlap, Reserved
from models.recipes.sources import Piece
from models.recipes.texts import joined

LICENCE = """\
CC BY-SA 4.0. Trained on AnCora-ES 3.0.1 (Taulé, Martí and Recasens, CLiC, Universitat de \
Barcelona; CC BY 4.0, read from a copy under the ODbL). Its lexicon has its own credits."""

# How often the sentences that hold each rare class come again, with the expression rewritten.
REWRITES = {"TIME": 8, "MONEY": 2, "PERCENT": 1, "DATE": 1}
_QUANTITIES = {"TIME": variants.time, "MONEY": variants.money, "PERCENT": variants.percentage}
_DAY = re.compile(r"\d\d? de ")
_SPORT = re.compile(r"\b(?:gol(?:es)?|entrenador|jugador(?:es)?|selecci\w+|Liga|torneo|equipos?)\b")


def ancora_documents(corpora: Path) -> tuple[list[Document], list[Document]]:
    """The training documents, less the sentences found in any held-out text, and the dev ones."""
    splits = defaultdict(list)
    for name, sentences in ancora.documents(corpora):
        splits[ancora.split_of(name)].append(sentences)
    held_out = Overlap(s.text for sentences in splits["dev"] + splits["test"] for s in sentences)
    kept_out = held_out, Reserved(corpora)
    train = [
        _document(s for s in sentences if not any(other.overlaps(s.text) for other in kept_out))
        for sentences in splits["train"]
    ]
    return [d for d in train if d.text], [_document(sentences) for sentences in splits["dev"]]


def _document(sentences: Iterable[ancora.Sentence]) -> Document:
    record = joined(Piece(sentence.text, ancora.conventional(sentence)) for sentence in sentences)
    return document_of(record["text"], record["human"])


def usual_places(documents: Sequence[Document]) -> set[str]:
    """The names that are a location at least three times, and in a third of their mentions."""
    entities = [entity for document in documents for entity in document.entities]
    mentions = Counter(entity.text for entity in entities)
    located = Counter(entity.text for entity in entities if entity.label == "LOCATION")
    return {name for name, count in located.items() if count >= max(3, mentions[name] / 3)}


def with_places_as_locations(document: Document, places: set[str]) -> Document:
    """AnCora calls a country that acts an organisation. MUC does so only for a team."""

    def is_place(entity: Entity) -> bool:
        after_article = document.text.endswith(("el ", "al ", "la "), 0, entity.start)
        return entity.label == "ORGANIZATION" and entity.text in places and not after_article

    if len(_SPORT.findall(document.text)) > 1:
        return document
    entities = [replace(e, label="LOCATION") if is_place(e) else e for e in document.entities]
    return replace(document, entities=entities)


def with_other_quantities(document: Document, chance: Random) -> Document:
    def substitute(entity: Entity) -> str:
        if entity.label in _QUANTITIES:
            return _QUANTITIES[entity.label](chance)
        if entity.label == "DATE" and _DAY.match(entity.text):
            return variants.date(chance)
        if entity.label == "DATE" and len(entity.text) == 4 and entity.text.isdigit():
            return variants.year(chance)
        return entity.text

    return swapped(document, substitute)


def with_dateline(document: Document, places: Sequence[str], chance: Random) -> Document:
    opening, mentions = "", []
    for words, label in variants.dateline(chance, *chance.choices(places, k=2)):
        if label:
            mentions.append((len(opening), len(opening) + len(words), label))
        opening += words
    return _after(opening, mentions, document)


def with_headline(document: Document, other: Document, chance: Random) -> Document:
    """Put the other's first words in front, in capitals and with no stop, as wire stories do."""
    cut = len(" ".join(other.text.split(" ")[: chance.randint(3, 10)]))
    cut = max([cut, *(entity.end for entity in other.entities if entity.start < cut)])
    headline = "".join(letter.upper()[0] for letter in other.text[:cut]) + " "
    mentions = [(e.start, e.end, e.label) for e in other.entities if e.end <= cut]
    return _after(headline, mentions, document)


def _after(opening: str, mentions: Sequence[Mention], document: Document) -> Document:
    shift = len(opening)
    shifted = [(shift + e.start, shift + e.end, e.label) for e in document.entities]
    return document_of(opening + document.text, [*mentions, *shifted])


def augmented(documents: Sequence[Document], chance: Random) -> Iterator[Document]:
    """AnCora has its stories' datelines and headlines cut off, so some get one back."""
    places = [e.text for d in documents for e in d.entities if e.label == "LOCATION"]
    for number, document in enumerate(documents):
        story = with_dateline(document, places, chance) if number % 3 == 0 else document
        yield with_headline(story, chance.choice(documents), chance) if number % 9 == 0 else story
        for label, copies in REWRITES.items():
            for sentence in list(sentences_with(document, label)) * copies:
                rewritten = with_other_quantities(sentence, chance)
                if rewritten.text != sentence.text:
                    yield rewritten


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--lexicon", default="es")
    parser.add_argument("-o", "--output", type=Path, default=Path("models/es.idf"))
    arguments = parser.parse_args()
    train, dev = ancora_documents(arguments.corpora)
    places = usual_places(train)
    train, dev = ([with_places_as_locations(d, places) for d in part] for part in (train, dev))
    documents = augmented(train, Random(0))
    tagger = identifinder.train(documents, lexicon=arguments.lexicon, dev=dev, licence=LICENCE)
    tagger.save(arguments.output)


if __name__ == "__main__":
    main()
