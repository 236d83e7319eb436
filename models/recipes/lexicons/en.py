"""Build the English lexicon from the text and labels of the English model's recipe."""

import argparse
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.convention.mentions import Mention
from identifinder import Tagger, load
from identifinder.lexicon import Lexicon, load_lexicon
from models.recipes import records
from models.recipes.english.sources import ANNOTATED, BENCHMARKS, SOURCES
from models.recipes.lexicons import mentions
from models.recipes.lexicons.assembly import (
    VECTOR_SCALE,
    Plan,
    assembled,
    components,
    name_profiles,
)
from models.recipes.lexicons.multilingual import piece_meanings
from models.recipes.lexicons.sources import WebWords, name_lists, spacy_vectors, web_words
from models.recipes.lexicons.vocabulary import CAPITALISED, chosen_vocabulary

LICENCE = """\
CC BY-SA 4.0. Derived from: the word vectors of en_core_web_lg 3.8 (Explosion, CC0); \
spacy-lookups-data (Explosion, MIT); the input embeddings of XLM-RoBERTa base (Conneau et al., \
Meta; MIT); US Census 1990 names (public domain); GeoNames (CC BY 4.0); and statistics, with model \
labels by en_core_web_trf (Explosion, MIT), of Wikinews (its contributors, CC BY 2.5), Wikipedia \
(its contributors, CC BY-SA; in part as selected for CrossNER and Re-DocRED), US congressional \
press releases (public domain, collected by J. Grimmer and D. Willis), the Broad Twitter Corpus \
(Derczynski et al., CC BY 4.0), GUM (Zeldes et al., CC BY 4.0 and CC BY-SA 3.0), LitBank (Bamman \
et al., CC BY 4.0), NTREX-128 (Federmann et al., CC BY-SA 4.0), MTS-Dialog and MedQuAD (Ben Abacha \
et al., CC BY 4.0)."""

WORDS = 320_000
PLAN = Plan(dimensions=96, levels=8, second_form_rate=1e-7)
STEPS = 4000
NETWORK_WEIGHT = 30

_OWN_SOURCES = [source for source in SOURCES if source not in BENCHMARKS]
_INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
_RATE_A_DOCUMENT = 5e-9

_LABELS = {
    mentions.PERSON: "PERSON PER person politician scientist writer researcher musicalartist",
    mentions.ORGANISATION: "ORG ORGANIZATION organisation university politicalparty band magazine",
    mentions.PLACE: "GPE LOC LOCATION location country",
    mentions.WORK: "WORK_OF_ART EVENT LAW album song book poem event award conference MISC misc",
    mentions.FACILITY: "FAC",
    mentions.PRODUCT: "PRODUCT product programlang",
    mentions.GROUP: "NORP LANGUAGE",
    mentions.DATE: "DATE TIME",
}
CLASS_OF = {label: name for name, labels in _LABELS.items() for label in labels.split()}
_ANNOTATED_CLASSES = {mentions.PERSON, mentions.ORGANISATION, mentions.PLACE}


def english_text(work: Path, student: Tagger) -> mentions.LabelledText:
    """All the text but the benchmark corpora's. ``student`` labels what has no stored labels.

    That is two thirds of it. So the profiles are not mostly the answers to a model's training text.
    """
    texts, found = [], []
    for source in _OWN_SOURCES:
        human = {r["text"]: r["human"] for r in records.load(work / "texts" / f"{source}.jsonl")}
        taught = records.with_labels(f"en-{source}", human)
        for document in student.tag_many([text for text in human if text not in taught]):
            taught[document.text] = [(e.start, e.end, e.label) for e in document.entities]
        texts += taught
        found += [_mentions(t, human[t], taught[t], source in ANNOTATED) for t in taught]
    return mentions.labelled_text(texts, found, CLASS_OF)


def _mentions(
    text: str, human: Sequence[Mention], taught: Sequence[Mention], annotated: bool
) -> list[Mention]:
    """The annotators' mentions, then the models' of other classes, then the miscellaneous."""
    overruled = _ANNOTATED_CLASSES if annotated else set()
    candidates = [
        *(mention for mention in human if mention[2].lower() != "misc"),
        *(mention for mention in taught if CLASS_OF.get(mention[2]) not in overruled),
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


def with_new_words(web: WebWords, work: Path) -> WebWords:
    """Add the forms of the words that are newer than the web tables, such as "OpenAI"."""
    forms: Counter[str] = Counter()
    for source in _OWN_SOURCES:
        for record in records.load(work / "texts" / f"{source}.jsonl"):
            forms.update(set(_INSIDE_A_SENTENCE.findall(record["text"])))
    known = {form.lower() for form in web.log_probabilities}
    new = {f: math.log(n * _RATE_A_DOCUMENT) for f, n in forms.items() if f.lower() not in known}
    return web._replace(log_probabilities=web.log_probabilities | new)


def english_lexicon(corpora: Path, work: Path) -> Lexicon:
    text, lists = english_text(work, load("en")), name_lists(corpora)
    vectors, web = spacy_vectors("en_core_web_lg"), with_new_words(web_words("en"), work)
    vocabulary = chosen_vocabulary(vectors, web, text.counts, WORDS)
    source = components(vocabulary, vectors.table)
    # All casings of a word share one of these vectors.
    meaning = source[vocabulary.rows.max(axis=1)]
    # A name that is newer than those vectors has only its pieces to go by.
    capitalised = [forms[CAPITALISED] for forms in vocabulary.forms]
    meanings = [meaning * VECTOR_SCALE, piece_meanings(capitalised, load_lexicon("multilingual"))]
    profiles = name_profiles(vocabulary, meanings, text, lists, STEPS, NETWORK_WEIGHT)
    return assembled("en", LICENCE, PLAN, vocabulary, source, profiles, text, lists)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path, help="the folder that english.texts filled")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    english_lexicon(arguments.corpora, arguments.work).save(arguments.output)


if __name__ == "__main__":
    main()
