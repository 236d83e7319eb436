import numpy as np
import pytest
from msgspec.structs import replace

from identifinder import Document, Entity, IdentifinderWarning, InputError, evaluate, train
from identifinder.labelled.calibration import Calibration, calibrate
from identifinder.labelled.corpus import UNKNOWN, build_corpus
from identifinder.text.case import recase
from tests.made_up import NAMES, labelled_documents, small_lexicon

PRESETS = ["classic", "informative", "full"]


def f1(tagger, gold):
    return evaluate(gold, tagger.tag_many(gold)).f1


def only(label, documents):
    return [replace(d, entities=[e for e in d.entities if e.label == label]) for d in documents]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("word", ["Ada", "Ada left"])
def test_one_sentence_is_enough_to_train(preset, word):
    document = Document(word, [Entity(0, 3, "a label", "Ada")])
    assert train([document], preset=preset, lexicon=None).tag(word).entities == document.entities


@pytest.mark.parametrize("case", ["lower", "upper", "speech"])
def test_a_model_for_one_case_reads_any_text_in_that_case(case):
    tagger = train(labelled_documents(), preset="classic", case=case)
    assert f1(tagger, [recase(document, case) for document in labelled_documents(seed=1)]) > 0.85
    tagged = tagger.tag("Yesterday Weiß joined BBN in London.")
    assert [entity.text for entity in tagged.entities] == ["Weiß", "BBN", "London"]


def test_speech_has_no_punctuation_but_keeps_what_is_spoken():
    document = Document(
        '"Kestrow Inc.", O\'Neill said, paid $1.5 (5%).', [Entity(1, 13, "ORG", "Kestrow Inc.")]
    )
    spoken = recase(document, "speech")
    assert spoken.text.split() == ["KESTROW", "INC", "O'NEILL", "SAID", "PAID", "$1.5", "5%"]
    assert spoken.entities == [Entity(1, 12, "ORG", "KESTROW INC")]


@pytest.mark.parametrize("case", ["lower", "upper"])
def test_the_default_model_copes_without_case(full_tagger, case):
    assert (
        f1(full_tagger, [recase(document, case) for document in labelled_documents(seed=1)]) > 0.9
    )


def test_a_class_that_a_file_does_not_label_is_unknown_there():
    people, places = (
        only("PER", labelled_documents(120)),
        only("LOC", labelled_documents(30, seed=3)),
    )
    gold = only("LOC", labelled_documents(seed=1))

    def recall(documents):
        return evaluate(gold, train(documents, lexicon=None).tag_many(gold)).classes["LOC"].recall

    marked = [
        replace(d, classes=frozenset(e.label for e in part[0].entities + part[1].entities))
        for part in (people, places)
        for d in part
    ]
    assert recall(people + places) < 0.5
    assert recall(marked) > 0.9


def test_a_gazetteer_is_evidence_for_names_never_seen():
    words = [
        a + b + c for a in "bdgklmnp" for b in ("ar", "en", "ix", "ol") for c in ("a", "um", "et")
    ]
    names = [f"{word} {other}" for word, other in zip(words, words[7:] + words[:7], strict=True)]
    np.random.default_rng(0).shuffle(names)
    documents = [
        Document(f"Take {name} now.", [Entity(5, 5 + len(name), "DRUG", name)] * (index % 2))
        for index, name in enumerate(names)
    ]
    assert (
        f1(train(documents[:70], lexicon=None, gazetteers={"DRUG": names[1::2]}), documents[70:])
        > 0.9
    )
    assert f1(train(documents[:70], lexicon=None), documents[70:]) < 0.8


def test_an_abbreviation_takes_its_class_from_its_definition():
    letters = np.random.default_rng(0).choice(list("BCDFGHJKLMNPQRSTVXZ"), (120, 3))

    def abstract(number):
        short, head = "".join(letters[number]), ["protein", "syndrome"][number % 2]
        text = f"We saw {short} there. It is a {head} ({short})."
        places = [text.index(short), text.rindex(short)][: 2 * (number % 2)]
        return Document(text, [Entity(place, place + 3, "Disease", short) for place in places])

    documents = [abstract(number) for number in range(120)]
    assert f1(train(documents[:60], lexicon=None), documents[60:]) > 0.95


def test_the_lexicon_tells_the_class_of_a_word_never_seen(tmp_path):
    small_lexicon({"Zorblat": 1, "Quexel": 2}).save(tmp_path / "own.lex")
    documents = labelled_documents(patterns=["We saw PER .", "We saw LOC ."])
    tagged = train(documents, lexicon=tmp_path / "own.lex").tag("We saw Zorblat. We saw Quexel.")
    assert [entity.label for entity in tagged.entities] == ["PER", "LOC"]


def test_a_base_model_learns_new_classes_and_keeps_the_old(full_tagger):
    names = {**NAMES, **{f"C{n}": [f"zol{n}prine", f"mel{n} acid"] for n in range(6)}}
    patterns = [f"PER took dose{n} C{n} in LOC ." for n in range(6)]

    def clinical(seed):
        documents = labelled_documents(40, seed, names, patterns)
        return [
            replace(d, entities=[e for e in d.entities if e.label not in NAMES]) for d in documents
        ]

    improved = train(clinical(0), base=full_tagger, gazetteers={"C0": ["zol0prine"]})
    assert improved.labels[:4] == (*full_tagger.labels, "C0")
    assert f1(improved, labelled_documents(40, 1, names, patterns)) > 0.8
    assert f1(improved, labelled_documents(seed=1)) > 0.9
    assert improved.has_seen("London")


def test_a_few_documents_do_not_replace_the_word_statistics_of_a_base(full_tagger):
    def buckets(tagger):
        _, keys, values = tagger._contents.model.background.knowledge.buckets
        return set(zip(keys.tolist(), values.tolist(), strict=True))

    few = [*labelled_documents(3, seed=7), Document("Quorble .", [Entity(0, 7, "PER", "Quorble")])]
    assert buckets(train(few, base=full_tagger)) > buckets(full_tagger)


def test_dev_data_need_not_label_the_classes_of_a_base(full_tagger):
    people = only("PER", labelled_documents(seed=6))
    improved = train(people[:30], base=full_tagger, dev=people[30:])
    assert improved._contents.description.held_out_f1 > 0.9


def test_names_inside_words_are_not_reported_as_found():
    documents = [
        Document(f"김철수는 {n}번 갔다.", [Entity(0, 3, "PER", "김철수")]) for n in range(60)
    ]
    with pytest.warns(IdentifinderWarning, match="100% of the names"):
        assert train(documents, preset="classic")._contents.description.held_out_f1 == 0


def test_corpus_cuts_tokens_at_entities_and_keeps_them_in_one_sentence():
    entities = [Entity(0, 11, "ORG", "Yahoo! Mail"), Entity(19, 21, "REF", "QX")]
    document = Document("Yahoo! Mail invoiceQX. Who knows", entities, unlabelled_spans=[(23, 26)])
    corpus = build_corpus([Document(""), document], ["ORG", "REF"])
    assert corpus.classes.tolist() == [1, 1, 1, 0, 2, 0, UNKNOWN, 0]
    assert corpus.names.tolist() == [[0, 3, 1], [4, 5, 2]]
    assert corpus.tokens.sentence_bounds.tolist() == [0, 6, 8]
    assert corpus.tokens.document_bounds.tolist() == [0, 0, 2]


def test_copies_of_a_sentence_share_a_fold():
    documents = [Document(f"Sentence number {number % 70}.") for number in range(140)]
    folds = build_corpus(documents, []).folds
    assert folds[:70].tolist() == folds[70:].tolist()
    assert len(set(folds)) == 10


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    log_odds = random.normal(1, 1.5, 5000)
    correct = random.random(5000) < 1 / (1 + np.exp(-log_odds))
    assert calibrate(
        1 / (1 + np.exp(-(2 * log_odds + 1))), correct, Calibration(1, 0)
    ) == pytest.approx((0.5, -0.5), abs=0.08)


def test_text_that_nobody_annotated_is_left_out_aloud():
    unlabelled = [Document("Ada Lovelace left London on Monday .", labelled=False)] * 500
    with pytest.warns(IdentifinderWarning, match="500 documents"):
        tagger = train(labelled_documents() + unlabelled, preset="classic")
    assert len(tagger.tag(unlabelled[0]).entities) == 2


@pytest.mark.parametrize(
    ("entities", "options", "message"),
    [
        ([], {}, "no entities"),
        ([Entity(2, 9, "A", "c")], {}, "document d: .* outside the text"),
        ([Entity(0, 2, "A", "ab"), Entity(1, 3, "A", "bc")], {}, "document d: .* overlaps"),
        ([Entity(0, 1, "", "a")], {}, "no label"),
        ([Entity(0, 1, str(label), "a") for label in range(201)], {}, "201 labels"),
        ([Entity(0, 1, "A", "a")], {"preset": "best"}, "choose from"),
        (
            [Entity(0, 1, "A", "a")],
            {"preset": "classic", "gazetteers": {"A": ["a"]}},
            "preset full",
        ),
        ([Entity(0, 3, "A", "abc")], {"gazetteers": {"A": "names.txt"}}, "list of strings"),
    ],
)
def test_bad_training_input_is_refused(entities, options, message):
    with pytest.raises(InputError, match=message):
        train([Document("abc", entities, id="d")], lexicon=None, **options)
