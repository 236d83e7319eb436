"""Train the Spanish model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from benchmarks.convention import running_text
from benchmarks.convention.mentions import Mention, document_of
from identifinder import Document, Entity
from models.recipes import building
from models.recipes.documents import without_reserved
from models.recipes.everyday.grammar import everyday_documents
from models.recipes.reserved import reserved_text

CREDITS = {
    "ancora-es": "AnCora-ES 3.0.1 (Taulé, Martí and Recasens, CLiC, Universitat de Barcelona; "
    "CC BY 4.0, read from a copy under the ODbL)",
    "meddocan": "MEDDOCAN's train split (Marimon et al., Plan TL; CC BY 4.0)",
}
CLINICAL_CASES = 150
EVERYDAY_TEXTS = 16_000
_AGENCIES = ("EFE", "AFP", "Reuters", "AP", "Europa Press", "ANSA", "DPA", "Notimex", "Télam")
_MONTHS = ("ene", "feb", "mar", "abr", "may", "jun", "jul", "ago", "sep", "oct", "nov", "dic")
_SPORT = re.compile(r"\b(?:gol(?:es)?|entrenador|jugador(?:es)?|selecci\w+|Liga|torneo|equipos?)\b")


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


def with_dateline(document: Document, places: Sequence[str], chance: Random) -> Document:
    opening = chance.choice(places)
    mentions = [(0, len(opening), "LOCATION")]
    if chance.random() < 0.3:
        country = chance.choice(places)
        mentions.append((len(opening) + 2, len(opening) + 2 + len(country), "LOCATION"))
        opening += f" ({country})"
    opening += f", {chance.randint(1, 31)} {chance.choice(_MONTHS)} ("
    agency = chance.choice(_AGENCIES)
    mentions.append((len(opening), len(opening) + len(agency), "ORGANIZATION"))
    return _after(opening + agency + chance.choice([").- ", "). ", ") - "]), mentions, document)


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


def as_from_the_wire(documents: Sequence[Document], chance: Random) -> Iterator[Document]:
    """AnCora has its stories' datelines and headlines cut off, so some get one back."""
    places = [e.text for d in documents for e in d.entities if e.label == "LOCATION"]
    for number, document in enumerate(documents):
        story = with_dateline(document, places, chance) if number % 3 == 0 else document
        yield with_headline(story, chance.choice(documents), chance) if number % 9 == 0 else story


def training_data(corpora: Path, chance: Random) -> building.Data:
    reserved = reserved_text(corpora, "es")
    news, dev = (running_text.load("ancora-es", split, corpora) for split in ("train", "dev"))
    places = usual_places(news)
    news, dev = ([with_places_as_locations(d, places) for d in part] for part in (news, dev))
    cases = running_text.load("meddocan", "train", corpora)[:CLINICAL_CASES]
    documents = [
        *as_from_the_wire(without_reserved(news, reserved), chance),
        *without_reserved(cases, reserved),
        *everyday_documents("es", EVERYDAY_TEXTS, corpora, news, chance),
    ]
    chance.shuffle(documents)
    return building.Data(documents, [], dev)


def main() -> None:
    # It sees none of the corpora that training is measured on, with or without --unseen.
    arguments = building.parser_for(__doc__).parse_args()
    data = training_data(arguments.corpora, Random(0))
    building.build("es", data, building.licence(CREDITS, CREDITS), arguments.output)


if __name__ == "__main__":
    main()
