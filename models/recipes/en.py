"""Train the English model on annotated, model-labelled and generated text."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

from msgspec.structs import replace

from benchmarks import corpora
from benchmarks.convention.names import NAME_CLASSES
from identifinder import Document, Entity
from models.recipes import building
from models.recipes.documents import NamePools, name_pools, swapped, with_other_names
from models.recipes.english import labels
from models.recipes.english.sources import BENCHMARKS
from models.recipes.everyday.grammar import everyday_documents

_WIKIPEDIA = "Wikipedia (its contributors, CC BY-SA)"
_PRESS = "US congressional press releases (public domain, collected by J. Grimmer and D. Willis)"
CREDITS = {
    "ewt": "Universal NER English EWT's train split (Mayhew et al.; Silveira et al.; CC BY-SA 4.0)",
    "wnut": "WNUT 2017's train split (Derczynski et al., CC BY 4.0)",
    "btc": "the Broad Twitter Corpus (Derczynski et al., CC BY 4.0)",
    "crossner": "CrossNER (Liu et al.; MIT, text CC BY-SA)",
    "redocred": "Re-DocRED (Yao et al.; Tan et al.; MIT, text CC BY-SA)",
    "wikinews": "text model-labelled with en_core_web_trf (Explosion, MIT) and an earlier release "
    "of this model, from Wikinews (its contributors, CC BY 2.5)",
    **dict.fromkeys(["wikipedia", "events"], _WIKIPEDIA),
    **dict.fromkeys(["senate", "congress"], _PRESS),
    "ntrex": "NTREX-128 (Federmann et al., CC BY-SA 4.0)",
    "gum": "GUM (Zeldes et al., CC BY and CC BY-SA)",
    "litbank": "LitBank (Bamman et al., CC BY 4.0)",
    "clinic": "MTS-Dialog (Ben Abacha et al., CC BY 4.0)",
    "health": "MedQuAD (Ben Abacha and Demner-Fushman, CC BY 4.0)",
    "stackoverflow": "StackOverflowNER's train split (Tabassum et al.; text CC BY-SA)",
    "dialogues": "Schema-Guided Dialogue (Rastogi et al., CC BY-SA 4.0)",
}
EVERYDAY_TEXTS = 20_000
# The second training has the informal text twice, and these documents, or it would unlearn news.
INFORMAL = ("ewt", "btc", "wnut")
REMINDERS = {
    "wikinews": 1500,
    "events": 300,
    "wikipedia": 200,
    "ntrex": 123,
    "litbank": 15,
    "gum": 30,
}
CLOSING_EVERYDAY_TEXTS = 600
LOWERED = 0.3


def training_data(sources: Mapping[str, Sequence[Document]], root: Path) -> building.Data:
    chance, web = Random(0), sources.get("ewt", [])
    others = [d for source, documents in sources.items() if source != "ewt" for d in documents]
    dev = dev_documents(root) if web else sources["gum"][::4]
    others = [document for document in others if not any(document is held for held in dev)]
    pools = name_pools([*web, *others])
    everyday = list(everyday_documents("en", EVERYDAY_TEXTS, root, others, chance))
    copies = [_copies(document, pools, chance) for document in web]
    everything = building.shuffled([*zip(others + everyday), *copies], chance)
    informal = [document for source in INFORMAL for document in sources.get(source, [])]
    closing = [*informal, *map(_run_together, informal), *everyday[:CLOSING_EVERYDAY_TEXTS]]
    closing += [d for source, count in REMINDERS.items() for d in sources[source][:count]]
    return building.Data(everything, building.shuffled(zip(closing), chance) if web else [], dev)


def _copies(document: Document, pools: NamePools, chance: Random) -> list[Document]:
    """Web text would be drowned by the news, so it comes twice more, typed with less care."""

    def in_small_letters_at_times(entity: Entity) -> str:
        return entity.text.lower() if chance.random() < LOWERED else entity.text

    hasty = _run_together(document)
    renamed = with_other_names(hasty, pools, chance)
    return [document, hasty, swapped(renamed, in_small_letters_at_times)]


def _run_together(document: Document) -> Document:
    """Without line breaks, or the comma in "Miami, Florida"."""
    letters = list(document.text.replace("\n", " "))
    for first, second in pairwise(document.entities):
        between = document.text[first.end : second.start]
        if first.label == second.label == "LOCATION" and between == ", ":
            letters[first.end] = " "
    return replace(document, text="".join(letters))


def dev_documents(root: Path) -> list[Document]:
    documents = corpora.load("uner-en-ewt-raw", "dev", root)
    return [replace(document, classes=frozenset(NAME_CLASSES)) for document in documents]


def main() -> None:
    parser = building.parser_for(__doc__)
    parser.add_argument("work", type=Path, help="the folder that english.texts filled")
    arguments = parser.parse_args()
    chosen = [source for source in CREDITS if not (arguments.unseen and source in BENCHMARKS)]
    sources = {source: labels.documents(arguments.work, source) for source in chosen}
    data = training_data(sources, arguments.corpora)
    building.build("en", data, building.licence(chosen, CREDITS), arguments.output)


if __name__ == "__main__":
    main()
