import re

import numpy as np
import pytest

from models.recipes import records
from models.recipes.lexicons import en, mentions
from models.recipes.lexicons.assembly import Plan, assembled, components, name_profiles
from models.recipes.lexicons.sources import NameLists, Vectors, WebWords, is_entry
from models.recipes.lexicons.vocabulary import chosen_vocabulary
from tests.lexicon.samples import FOODS, PEOPLE, TOWNS, toy_texts, trait, values


def labelled(texts, **names):
    found = [
        [(*m.span(), label) for label, pattern in names.items() for m in re.finditer(pattern, text)]
        for text in texts
    ]
    return mentions.labelled_text(texts, found, en.CLASS_OF)


@pytest.mark.parametrize("form", ["año", "AT&T", "U.S.", "1999", ","])
def test_a_token_can_be_an_entry(form):
    assert is_entry(form)


@pytest.mark.parametrize("form", ["two-sided", "it's", "1.216", "48213", "an\u0303o", " ", ""])
def test_other_forms_cannot(form):
    assert not is_entry(form)


def test_a_phrase_is_listed_if_it_recurs_and_is_mostly_a_name():
    texts = (
        ["We saw New York and The End."] * 2 + ["Ann Lee read the end, the end."] + ["the end"] * 9
    )
    text = labelled(texts, GPE="New York", PERSON="Ann Lee", WORK_OF_ART="The End")
    assert mentions.name_phrases(text) == {"new york": 8}


def test_annotators_overrule_the_teacher_and_benchmarks_stay_out(
    tmp_path, monkeypatch, full_tagger
):
    monkeypatch.setattr(records, "LABELS", tmp_path)
    text, human = "Ford saw the French Nile", [[0, 4, "PER"], [13, 19, "MISC"]]
    taught = {"redocred": [(text, [(0, 4, "ORG"), (9, 19, "NORP"), (20, 24, "LOC")])]}
    texts = {"redocred": [(text, human)], "senate": [("Ada Lovelace", [])], "ewt": [("Leak", [])]}
    for source in en.SOURCES:
        kept = [{"text": text, "human": human} for text, human in texts.get(source, [])]
        records.save(tmp_path / "texts" / f"{source}.jsonl", kept)
        records.save_labels(f"en-{source}", taught.get(source, []))
    read = en.english_text(tmp_path, full_tagger)
    assert read.classes.tolist() == [
        mentions.PERSON,
        0,
        0,
        mentions.GROUP,
        0,
        *[mentions.PERSON] * 2,
    ]
    assert list(read.counts.numbers) == ["ford", "saw", "the", "french", "nile", "ada", "lovelace"]


def test_a_word_that_no_label_touched_gets_the_profile_of_its_like():
    unseen = ["zorbal", "quenik"]
    words = [*PEOPLE, *TOWNS, *FOODS, *unseen]
    kinds = np.append(np.repeat(range(3), len(PEOPLE)), [0, 1])
    table = 3 * np.eye(32)[kinds] + np.random.default_rng(0).normal(0, 0.1, (len(words), 32))
    forms = [word if kind == 2 else word.title() for word, kind in zip(words, kinds, strict=True)]
    vectors = Vectors({form: row for row, form in enumerate(forms)}, table.astype(np.float32))
    text = labelled(toy_texts(), PERSON="|".join(PEOPLE).title(), GPE="|".join(TOWNS).title())
    web = WebWords(dict.fromkeys(forms, -10.0), {"Zorbal": 6})
    lists = NameLists({"zorbal": 1.0}, {}, {"quenik": 2000, "port quenik": 60_000}, {})

    vocabulary = chosen_vocabulary(vectors, web, text.counts, 1000)
    source = components(vocabulary, vectors.table)
    meaning = source[vocabulary.rows.max(axis=1)] * 17
    profiles = name_profiles(vocabulary, [meaning], text, lists, 300, 12)
    lexicon = assembled("toy", "", Plan(32, 8, 1), vocabulary, source, profiles, text, lists)

    rows = [lexicon.words.split("\n").index(word.title()) for word in unseen]
    assert values(lexicon, rows)[:, :4].argmax(axis=1).tolist() == [0, 2]
    assert [trait(lexicon, "lists")[word.title()] for word in unseen] == [1, 8]
    assert (lexicon.phrases, lexicon.phrase_lists.tolist()) == ("port quenik", [mentions.CITY_LIST])
