"""Build the Spanish lexicon. The English one must be there, for what it knows of foreign names."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.convention import ancora
from identifinder.lexicon import Lexicon, load_lexicon
from identifinder.support.arrays import Scores
from models.recipes.lexicons import mentions
from models.recipes.lexicons.assembly import (
    PROFILE_DIMENSIONS,
    VECTOR_SCALE,
    Plan,
    assembled,
    components,
    name_profiles,
)
from models.recipes.lexicons.sources import name_lists, spacy_vectors, unaccented, web_words
from models.recipes.lexicons.vocabulary import (
    CAPITALISED,
    Vocabulary,
    chosen_vocabulary,
    with_fallback,
)
from models.recipes.reserved import Overlap, reserved_text

LICENCE = """\
CC BY-SA 4.0. Derived from: the word vectors of es_core_news_md 3.8 (Explosion, CC0); \
spacy-lookups-data (Explosion, MIT); US Census 1990 names (public domain); GeoNames (CC BY 4.0); \
statistics and labels of AnCora-ES (Taulé, Martí and Recasens, CLiC, Universitat de Barcelona; \
CC BY 4.0, read from a copy under the ODbL); and the name profiles of the English lexicon, which \
has its own credits."""

WORDS = 220_000
PLAN = Plan(dimensions=64, levels=8, second_form_rate=1e-7)
STEPS = 2500
NETWORK_WEIGHT = 12
CLASS_OF = {
    "PERSON": mentions.PERSON,
    "ORGANIZATION": mentions.ORGANISATION,
    "LOCATION": mentions.PLACE,
    "OTHER": mentions.WORK,
    "DATE": mentions.DATE,
}


def spanish_text(corpora: Path) -> mentions.LabelledText:
    """AnCora's training documents, less the sentences that any benchmark corpus has too."""
    rows = (corpora / "conll2002-es/esp.train").read_text("utf-8").splitlines()
    training = Overlap([" ".join(row.partition(" ")[0] for row in rows)])
    kept_out = [reserved_text(corpora, "es"), training]
    texts, found = [], []
    for _, sentences in ancora.documents(corpora, "train"):
        text, marks = "", []
        for sentence in sentences:
            if not any(other.overlaps(sentence.text) for other in kept_out):
                marks += [(len(text) + a, len(text) + b, label) for a, b, label in sentence.marks]
                text += f"{sentence.text}\n\n"
        texts.append(text)
        found.append(marks)
    return mentions.labelled_text(texts, found, CLASS_OF)


def english_profiles(vocabulary: Vocabulary, english: Lexicon) -> Scores:
    """The profile of each word's capitalised form in English; zeros if it has none."""
    forms = english.words.split("\n")
    rows = {form.lower(): row for row, form in enumerate(forms)}
    rows |= {form.lower(): row for row, form in enumerate(forms) if not form.islower()}
    found = np.array([rows.get(unaccented(word), -1) for word in vocabulary.words])
    profiles = english.vectors[found, :PROFILE_DIMENSIONS] % 16 / 5
    return (profiles * (found >= 0)[:, None]).astype(np.float32)


def spanish_lexicon(corpora: Path, english: Lexicon) -> Lexicon:
    text, lists = spanish_text(corpora), name_lists(corpora)
    vectors = spacy_vectors("es_core_news_md")
    vocabulary = chosen_vocabulary(vectors, web_words("es"), text.counts, WORDS)
    source = components(vocabulary, vectors.table)
    meaning = source[with_fallback(vocabulary, vocabulary.rows, -1)[:, CAPITALISED]]
    meanings = [meaning * VECTOR_SCALE, english_profiles(vocabulary, english)]
    profiles = name_profiles(vocabulary, meanings, text, lists, STEPS, NETWORK_WEIGHT)
    return assembled("es", LICENCE, PLAN, vocabulary, source, profiles, text, lists)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--english", default="en", help="the English lexicon, if not the shipped")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    spanish_lexicon(arguments.corpora, load_lexicon(arguments.english)).save(arguments.output)


if __name__ == "__main__":
    main()
