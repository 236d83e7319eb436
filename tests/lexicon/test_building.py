import json

import numpy as np
import pytest

from identifinder import Document, IdentifinderWarning, InputError
from identifinder.informativeness import score
from identifinder.informativeness.buckets import buckets
from identifinder.lexicon import build_lexicon, load_lexicon
from tests.lexicon.samples import FOODS, PEOPLE, TOWNS, toy_texts, trait, values

pytestmark = pytest.mark.filterwarnings("ignore:a lexicon from")


@pytest.fixture(scope="module")
def toy():
    return build_lexicon(iter(toy_texts()), dimensions=16)


def test_the_nearest_word_is_of_the_same_kind(toy):
    rows = [toy.words.split("\n").index(word) for word in PEOPLE + TOWNS + FOODS]
    vectors = values(toy, rows)
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2) + 99 * np.eye(len(rows))
    kinds = np.arange(len(rows)) // len(PEOPLE)
    assert (kinds[distances.argmin(axis=1)] == kinds).mean() > 0.95


def test_capitalisation_is_counted_inside_sentences(toy):
    grades = trait(toy, "capitalisation")
    assert [grades[word] for word in ("then", "salt", PEOPLE[0], "nato")] == [0, 1, 7, 8]


def test_shouting_and_quotations_say_nothing_of_capitalisation():
    lexicon = build_lexicon(['He said "Stop it" twice.', "PLEASE STOP IT"] * 3)
    assert trait(lexicon, "capitalisation")["stop"] == 0


def test_informativeness_is_that_of_the_scores(toy):
    scores = score(toy_texts())
    assert trait(toy, "informativeness") == dict(zip(scores, buckets(scores), strict=True))


def test_the_most_frequent_words_are_kept_in_order():
    texts = ["b b b B c c a a d"]
    assert build_lexicon(texts).words == "b\na\nc"
    assert build_lexicon(texts, min_count=1).words == "b\na\nc\nd"
    assert build_lexicon(texts, max_words=1).words == "b"


def test_given_tokens_are_split_as_the_tagger_splits_them():
    document = Document.from_tokens([["al-Qaeda", "al-Qaeda"]])
    assert build_lexicon([document]).words.split("\n") == ["-", "al", "qaeda"]


def test_odd_text_gives_a_lexicon_that_can_be_saved(tmp_path):
    text = f"caf\u00e9 cafe\u0301 \ud800 \ud800 {'x' * 99} {'x' * 99} 東 東 \0"
    build_lexicon([text, "", " "]).save(tmp_path / "odd.lex")
    assert load_lexicon(tmp_path / "odd.lex").words == "café\n東"


def test_little_text_gets_a_warning():
    with pytest.warns(IdentifinderWarning, match="from 4 tokens"):
        build_lexicon(["a b a b"])


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ([], {}, "there is no text"),
        (["", " "], {}, "there is no text"),
        (["all words differ"], {}, "no word occurs 2 times"),
        (["a a"], {"dimensions": 50}, "dimensions must be"),
        (["a a"], {"max_words": 0}, "1 or more"),
    ],
)
def test_bad_input_is_refused(texts, options, cause):
    with pytest.raises(InputError, match=cause):
        build_lexicon(texts, **options)


def test_one_string_is_not_taken_for_its_characters():
    with pytest.raises(TypeError, match="several texts"):
        build_lexicon("some text")


def test_the_command_writes_the_same_bytes_as_the_library(run, tmp_path):
    source, output = tmp_path / "toy.jsonl", tmp_path / "toy.lex"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in toy_texts()))
    status, out, err = run("lexicon", source, "-o", output, "--dimensions", 32, "--licence", "CC0")
    assert (status, out) == (0, "")
    assert f"--lexicon {output}" in err
    build_lexicon(toy_texts(), name="toy", licence="CC0", dimensions=32).save(tmp_path / "same")
    assert output.read_bytes() == (tmp_path / "same").read_bytes()


@pytest.mark.parametrize(
    ("output", "cause"),
    [("text.txt", "overwrite its own input"), (".", "is a folder"), ("no/x.lex", "no such folder")],
)
def test_the_command_refuses_a_bad_output_first(run, tmp_path, output, cause):
    source = tmp_path / "text.txt"
    source.write_text("a a")
    status, _, err = run("lexicon", source, "-o", tmp_path / output)
    assert (status, source.read_text()) == (1, "a a")
    assert cause in err
