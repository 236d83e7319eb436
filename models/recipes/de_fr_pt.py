"""Train the German, French or Portuguese model. They share the multilingual lexicon."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks.convention import running_text
from identifinder import train
from models.recipes import building, wikipedia
from models.recipes.documents import without_reserved
from models.recipes.everyday.grammar import everyday_documents
from models.recipes.reserved import reserved_text

CREDITS = {
    "germeval2014": "1,700 sentences of GermEval 2014's dev file (Benikova et al.; CC BY 4.0)",
    "mobie": "MobIE's train split (Hennig et al., DFKI; CC BY 4.0)",
    "winer-fr": "four fifths of WiNER-fr (Y. Dupont, CC BY 4.0; text from Wikinews, CC BY 2.5)",
    "uner-pt-bosque": "Universal NER Portuguese Bosque's train split (Mayhew et al.; Rademaker et "
    "al.; CC BY-SA 4.0)",
    "lener-br": "LeNER-Br's train split (Luz de Araujo et al., MIT)",
    "wikipedia": "Wikipedia (its contributors, CC BY-SA 3.0), model-labelled by a spaCy pipeline",
}
# How many times each corpus comes. The first is the main one, and its dev split is the model's.
COPIES = {
    "de": {"germeval2014": 3, "mobie": 1},
    "fr": {"winer-fr": 2},
    "pt": {"uner-pt-bosque": 2, "lener-br": 1},
}
EVERYDAY_TEXTS = 3000
CLOSING_EVERYDAY_TEXTS = 500
_DEV_SENTENCES = 1000


def training_data(corpora: Path, language: str, sources: Sequence[str]) -> building.Data:
    reserved, chance = reserved_text(corpora, language), Random(0)
    groups = [
        [document] * COPIES[language][name]
        for name in sources
        for document in without_reserved(running_text.load(name, "train", corpora), reserved)
    ]
    seen = [group[0] for group in groups]
    draft = train(seen, lexicon="multilingual") if seen else None
    taught = wikipedia.documents(corpora, language, draft)
    if sources:
        dev = running_text.load(sources[0], "dev", corpora)
    else:
        dev, taught = taught[:_DEV_SENTENCES], taught[_DEV_SENTENCES:]
    everyday = list(everyday_documents(language, EVERYDAY_TEXTS, corpora, seen + taught, chance))
    everything = building.shuffled([*groups, *zip(taught + everyday)], chance)
    closing = building.shuffled(zip(seen + everyday[:CLOSING_EVERYDAY_TEXTS]), chance)
    return building.Data(everything, closing if seen else [], dev)


def main() -> None:
    parser = building.parser_for(__doc__)
    parser.add_argument("language", choices=list(COPIES))
    arguments = parser.parse_args()
    language = arguments.language
    sources = [] if arguments.unseen else list(COPIES[language])
    terms = building.licence([*sources, "wikipedia"], CREDITS)
    data = training_data(arguments.corpora, language, sources)
    building.build(language, data, terms, arguments.output)


if __name__ == "__main__":
    main()
