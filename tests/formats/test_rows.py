"""Rows that are already in memory."""

import copy
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from identifinder import InputError, read, train

CASES = Path(__file__).parent / "cases"

SPAN = {"start": 0, "end": 3, "label": "PER"}
TABLES = [
    [{"text": "Ada left", "entities": [SPAN]}, {"text": None, "entities": None}],
    [{"tokens": ["Ada", "left"], "ner_tags": ["B-PER", "O"]}],
    [{"text": "Ada left", **SPAN}, {"text": "No", "start": None, "end": None, "label": None}],
    [{"word": "Ada", "tag": "B-PER"}, {"word": "left", "tag": "O"}],
    [{"text": "Ada left", "entities": "[(0, 3, 'PER')]"}],
]


def names(documents):
    return [(entity.text, entity.label) for each in documents for entity in each.entities]


@pytest.mark.parametrize("kind", [list, iter, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
@pytest.mark.parametrize("rows", TABLES)
def test_rows_of_each_kind_in_each_container(rows, kind):
    before = copy.deepcopy(rows)
    documents = read(kind(rows))
    assert (documents[0].text, names(documents)) == ("Ada left", [("Ada", "PER")])
    assert rows == before


def test_pairs_arrays_and_our_own_rows():
    pairs = read([("Ada left", {"entities": [(np.int64(0), 3, "PER")]})])
    arrays = read(
        {"tokens": np.array(["Ada", "left"]), "tags": np.array([1, 0])}, id_labels=["O", "B-PER"]
    )
    assert names(pairs) == names(arrays) == [("Ada", "PER")]
    assert read([arrays[0].to_dict(), pairs[0]]) == [arrays[0], pairs[0]]


def test_an_arrow_table_keeps_the_names_of_its_tags():
    table = pq.read_table(CASES / "files" / "hf_class_labels.parquet")
    assert names(read(table))[0] == ("Mirel Ostrow", "PER")


def test_a_bad_row_is_named_by_its_number():
    with pytest.raises(InputError, match="<rows>:2: the span 0-9 runs past"):
        read([{"text": "Ada"}, {"text": "Bob", "entities": [[0, 9, "PER"]]}])


def test_training_takes_rows():
    tagger = train(pd.DataFrame(TABLES[1] * 3), preset="classic")
    assert names([tagger.tag("Ada left")]) == [("Ada", "PER")]
    with pytest.raises(TypeError, match="must be Documents"):
        train(["Ada left"])
