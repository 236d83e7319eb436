from collections import Counter

import numpy as np
import pytest

from identifinder.lexicon import covering_lexicon, load_lexicon
from identifinder.presets.full.features.knowledge import TRAITS
from identifinder.support.container import checksum_of, shipped_files
from identifinder.text import tokenize
from tests.lexicon.samples import trait, values

PERSON, ORGANISATION, PLACE = range(3)

# Saved models name these. Add a line for a new file, and never change or remove one.
RELEASED = {
    "en.lex": "a9e45e4889a18e005e0395077ccc3f8eae6f1c99d697aaf65ae8cfc48328c669",
    "es.lex": "369ec7202056f7ffbc824846e36fb540e18b796d2c71f644e9b9ff99e6e46154",
    "multilingual.lex": "3856de6412a243e3701cf1a4017aa6dc9d78f30f7b8b4588b02ce7c83c78fdce",
}


def test_every_released_lexicon_is_there_unchanged():
    assert {path.name: checksum_of(path, "lexicon") for path in shipped_files("*.lex")} == RELEASED


def test_the_english_lexicon_has_recent_names(lexicons):
    assert {"OpenAI", "TikTok", "Zelenskyy"} <= set(lexicons["en"].words.split("\n"))


@pytest.fixture(scope="module")
def lexicons():
    return {name: load_lexicon(name) for name in ("en", "es")}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The council will vote on the new budget after lunch on Monday.", "en"),
        ("ANY CHEAP SUSHI PLACES OPEN LATE NEAR HERE", "en"),
        ("Germline mutations in this gene cause familial adenomatous polyposis in patients.", "en"),
        ("El ayuntamiento votará el nuevo presupuesto el lunes por la tarde.", "es"),
        ("Der Stadtrat wird am Montag nach dem Essen über den neuen Haushalt abstimmen.", None),
        ("Le conseil votera le nouveau budget lundi après le déjeuner.", None),
        ("市议会将于周一就 Google 的新预算进行表决。", None),
        ("नगर परिषद सोमवार को Google के बजट पर मतदान करेगी", None),
        ("12 + 30 = 42", None),
        ("", None),
    ],
)
def test_the_lexicon_of_the_text_s_language_is_chosen(text, name):
    lexicon = covering_lexicon(Counter(text[start:end] for start, end in tokenize(text)[0]))
    assert (lexicon.name if lexicon else None) == name


@pytest.mark.parametrize(
    ("name", "traits"),
    [("en", ("capitalisation", "informativeness", "lists", "name_profile")), ("es", TRAITS)],
)
def test_every_trait_and_credit_is_there(lexicons, name, traits):
    lexicon = lexicons[name]
    assert lexicon.trait_names == traits
    assert (np.count_nonzero(lexicon.traits, axis=0) > 10_000).all()
    assert all(source in lexicon.licence for source in ("CC BY-SA", "Explosion", "GeoNames"))


@pytest.mark.parametrize("name", ["en", "es"])
def test_entries_are_distinct_tokens(lexicons, name):
    words = lexicons[name].words.split("\n")
    assert len(set(words)) == len(words)
    # The Spanish file is older than the rule that parts an elided article from its word.
    assert [w for w in words[::100] if len(tokenize(w)[0]) != 1 and w[:2] != "L'"] == []


@pytest.mark.parametrize(
    ("name", "word", "kind"),
    [
        ("en", "Henrietta", PERSON),
        ("en", "Nokia", ORGANISATION),
        ("en", "Ljubljana", PLACE),
        ("es", "Echeverría", PERSON),
        ("es", "Iberdrola", ORGANISATION),
        ("es", "Badajoz", PLACE),
    ],
)
def test_the_leading_dimensions_give_the_class_of_a_name(lexicons, name, word, kind):
    row = lexicons[name].words.split("\n").index(word)
    assert values(lexicons[name], row)[:4].argmax() == kind


def test_capitalisation_tells_names_from_words(lexicons):
    grades = trait(lexicons["en"], "capitalisation")
    assert grades["spoon"] < 4 < grades["London"] < grades["NASA"]
