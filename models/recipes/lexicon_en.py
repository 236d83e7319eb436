"""Build the English lexicon. The English model's recipe must have got as far as its teachers."""

import argparse
from pathlib import Path
from typing import Any

from identifinder.lexicon import Lexicon
from models.recipes import lexicon_mentions as mentions
from models.recipes import records
from models.recipes.lexicon_assembly import VECTOR_SCALE, Plan, assembled, components, name_profiles
from models.recipes.lexicon_sources import name_lists, spacy_vectors, web_words
from models.recipes.lexicon_vocabulary import chosen_vocabulary
from models.recipes.records import Mention
from models.recipes.sources import TAUGHT

LICENCE = """\
CC BY-SA 4.0. Derived from: the word vectors of en_core_web_lg 3.8 (Explosion, CC0); \
spacy-lookups-data (Explosion, MIT); US Census 1990 names (public domain); GeoNames (CC BY 4.0); \
and statistics, with model labels by en_core_web_lg (Explosion, MIT), of Wikinews (its \
contributors, CC BY 2.5), Wikipedia (its contributors, CC BY-SA 3.0; in part as selected for \
CrossNER and Re-DocRED), US Senate press releases (public domain, collected by J. Grimmer), \
the Broad Twitter Corpus (Derczynski et al., CC BY 4.0), GUM (Zeldes et al., CC BY 4.0 and \
CC BY-SA 3.0), LitBank (Bamman et al., CC BY 4.0) and Schema-Guided Dialogue (Rastogi et al., \
CC BY-SA 4.0)."""

WORDS = 320_000
PLAN = Plan(dimensions=96, levels=8, second_form_rate=1e-7)
STEPS = 4000
# No benchmark corpus is among the sources, and the teacher has seen none.
TEACHER = "lg"
ANNOTATED = ("btc", "crossner", "redocred")
SOURCES = (*ANNOTATED, "gum", "litbank", "dialogues", "wikinews", "wikipedia", "senate")

_LABELS = {
    mentions.PERSON: "PERSON PER person politician scientist writer researcher musicalartist",
    mentions.ORGANISATION: "ORG organisation university politicalparty band magazine",
    mentions.PLACE: "GPE LOC location country",
    mentions.WORK: "WORK_OF_ART EVENT LAW album song book poem event award conference MISC misc",
    mentions.FACILITY: "FAC",
    mentions.PRODUCT: "PRODUCT product programlang",
    mentions.GROUP: "NORP LANGUAGE",
    mentions.DATE: "DATE TIME",
}
CLASS_OF = {label: name for name, labels in _LABELS.items() for label in labels.split()}
_ANNOTATED_CLASSES = {mentions.PERSON, mentions.ORGANISATION, mentions.PLACE}


def english_text(work: Path) -> mentions.LabelledText:
    """All the text, with labels as far as the teacher has read."""
    labelled, found, unlabelled = [], [], []
    for source in SOURCES:
        taught = records.labelled(work, source, [TEACHER], TAUGHT.get(source))
        labelled += [document["text"] for document in taught]
        found += [_mentions(document, source in ANNOTATED) for document in taught]
        unlabelled += [d["text"] for d in records.labelled(work, source, [])[len(taught) :]]
    return mentions.labelled_text(labelled + unlabelled, found, CLASS_OF)


def _mentions(document: dict[str, Any], annotated: bool) -> list[Mention]:
    """The annotators' mentions, then the teacher's of other classes, then the miscellaneous."""
    text = document["text"]
    human = document["human"] if annotated else []
    overruled = _ANNOTATED_CLASSES if annotated else set()
    candidates = [
        *(mention for mention in human if mention[2].lower() != "misc"),
        *(mention for mention in document[TEACHER] if CLASS_OF.get(mention[2]) not in overruled),
        *human,
    ]
    taken = bytearray(len(text))
    kept = []
    for start, end, label in candidates:
        # The teacher takes "the" into a name, and most conventions do not.
        start += 4 * text.startswith(("the ", "The "), start, end - 1)
        if label in CLASS_OF and "@" not in text[start:end] and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, label))
    return kept


def english_lexicon(corpora: Path, work: Path) -> Lexicon:
    text, lists, vectors = english_text(work), name_lists(corpora), spacy_vectors("en_core_web_lg")
    vocabulary = chosen_vocabulary(vectors, web_words("en"), text.counts, WORDS)
    source = components(vocabulary, vectors.table)
    # All casings of a word share one of these vectors.
    meaning = source[vocabulary.rows.max(axis=1)]
    profiles = name_profiles(vocabulary, [meaning * VECTOR_SCALE], text, lists, STEPS)
    return assembled("en", LICENCE, PLAN, vocabulary, source, profiles, text, lists)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path, help="the folder with the text and the teacher's labels")
    parser.add_argument("-o", "--output", type=Path, default=Path("models/en.lex"))
    arguments = parser.parse_args()
    english_lexicon(arguments.corpora, arguments.work).save(arguments.output)


if __name__ == "__main__":
    main()
