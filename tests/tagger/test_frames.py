import json
import pickle

import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import identifinder
from identifinder import IdentifinderWarning, InputError
from identifinder.informativeness import score
from identifinder.support.frames import with_texts
from tests.evaluation.news import news

TEXTS = ["Ada Lovelace left London on a train.", None, "", "We met José Núñez in Lima 😀 today."]
FOUND = [
    (0, 0, 12, "PER", "Ada Lovelace"),
    (0, 18, 24, "LOC", "London"),
    (3, 7, 17, "PER", "José Núñez"),
    (3, 21, 25, "LOC", "Lima"),
]
FIELDS = ["row", "start", "end", "label", "text"]
each_kind = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])


@pytest.fixture(scope="module")
def tagger():
    return identifinder.train(news(100), preset="classic")


def rows(table):
    return nw.from_native(table).rows()


@each_kind
def test_a_table_gives_one_of_its_kind_with_a_row_an_entity(tagger, make):
    table = make({"id": list("abcd"), "body": TEXTS, "label": [1, 2, 3, 4], "row": [5, 6, 7, 8]})
    found = tagger.tag_frame(table, "body")
    assert type(found) is type(table)
    assert nw.from_native(found).columns == [*FIELDS, "id", "input_label", "input_row"]
    assert rows(found) == [(*row, "abcd"[row[0]], row[0] + 1, row[0] + 5) for row in FOUND]
    assert nw.from_native(table).columns == ["id", "body", "label", "row"]


@each_kind
def test_options_and_kept_columns(tagger, make):
    table = make({"text": TEXTS, "n": [1, 2, 3, 4]})
    found = tagger.tag_frame(table, keep=["text"], confidence=True, threads=2)
    sure = tagger.spans([text or "" for text in TEXTS], confidence=True).confidence
    assert rows(found) == [(*row, p, TEXTS[row[0]]) for row, p in zip(FOUND, sure, strict=True)]


@each_kind
@pytest.mark.parametrize("texts", [[], [None, None], [""]])
def test_no_names_give_no_rows_and_the_same_types(tagger, make, texts):
    found, usual = (tagger.tag_frame(make({"text": column})) for column in (texts, TEXTS))
    assert (len(found), nw.from_native(found).schema) == (0, nw.from_native(usual).schema)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"text": [TEXTS[0], float("nan"), pd.NA, TEXTS[3]]}, dtype=object),
        pd.DataFrame({"text": TEXTS}, dtype="category"),
        pd.DataFrame({"text": TEXTS}, dtype="string"),
        pd.DataFrame({"text": TEXTS}, dtype=pd.ArrowDtype(pa.string())),
        pl.DataFrame({"text": TEXTS}, schema={"text": pl.Categorical}),
        pa.table({"text": pa.array(TEXTS).dictionary_encode()}),
        pa.table({"text": pa.chunked_array([TEXTS[:1], TEXTS[1:]], pa.large_string())}),
        pa.table({"text": pa.array(TEXTS, pa.string_view())}),
    ],
)
def test_every_way_of_holding_strings(tagger, table):
    assert rows(tagger.tag_frame(table)) == FOUND


def test_pandas_keeps_its_index_and_may_number_its_columns(tagger):
    found = tagger.tag_frame(pd.DataFrame(enumerate(TEXTS), index=list("zzyx")), 1)
    assert list(found.index) == list("zzxx")
    assert list(found.itertuples(index=False)) == [(*row, row[0]) for row in FOUND]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pl.DataFrame({"body": TEXTS}), r"no column 'text'; the columns are \['body'\]"),
        (pd.DataFrame({"text": ["a", None, 3]}), "row 2 of the column 'text' holds int"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "unique column names"),
        (pa.table({"text": pa.array([b"a", b"Jos\xe9"]).view(pa.string())}), "row 1 .* not UTF-8"),
    ],
)
def test_a_bad_column_is_refused(tagger, table, message):
    with pytest.raises(InputError, match=message):
        tagger.tag_frame(table)


@each_kind
def test_a_table_is_not_taken_for_texts(tagger, make):
    for call in (tagger.tag_many, tagger.spans, score):
        with pytest.raises(TypeError, match="tag_frame"):
            call(make({"text": TEXTS}))
    with pytest.raises(TypeError, match="not list"):
        tagger.tag_frame(TEXTS)


@each_kind
def test_replacing_texts_keeps_nulls_and_other_columns(make):
    table = make({"text": ["a", None], "n": [1, 2]})
    changed = nw.from_native(with_texts(table, "text", ["b", ""]))
    assert (changed.row(0), changed["text"].is_null().to_list()) == (("b", 1), [False, True])
    assert rows(table)[0] == ("a", 1)


def test_only_labels_leaves_out_the_others(tagger):
    places = pickle.loads(pickle.dumps(tagger.only_labels(["L*"])))
    assert [entity.text for entity in places.tag(TEXTS[0]).entities] == ["London"]
    assert rows(places.tag_frame(pl.DataFrame({"text": TEXTS}))) == FOUND[1::2]
    with pytest.warns(IdentifinderWarning, match="no label matches ORG; the model has LOC, PER"):
        tagger.only_labels(["PER", "ORG"])


def test_only_labels_filters_what_tag_writes(tagger, run, tmp_path):
    tagger.save(tmp_path / "model")
    (tmp_path / "a.txt").write_text(TEXTS[0])
    line = ["tag", tmp_path / "a.txt", "-m", tmp_path / "model", "--pattern", "CAR=train"]
    _, output, _ = run(*line, "--only-labels", "PER,CAR")
    assert [entity["text"] for entity in json.loads(output)["entities"]] == [
        "Ada Lovelace",
        "train",
    ]
    error = "no label matches PERSON; the model has LOC, PER, CAR\n"
    assert run(*line, "--only-labels", "PERSON") == (1, "", error)
