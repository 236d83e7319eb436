import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from identifinder.errors import ModelError
from identifinder.lexicon import Lexicon, load_lexicon
from identifinder.support.container import write_container
from tests.lexicon.samples import small_lexicon


def encoded(text):
    return np.frombuffer(text, np.uint8)


@pytest.mark.parametrize("words", [("the", "Ana", "año"), ("one",), ()])
def test_a_saved_lexicon_loads_the_same(tmp_path, words):
    lexicon = small_lexicon(words)
    lexicon.save(tmp_path / "small.lex")
    loaded = load_lexicon(tmp_path / "small.lex")
    for name in vars(lexicon):
        np.testing.assert_array_equal(getattr(loaded, name), getattr(lexicon, name))
    assert (len(loaded), loaded.dimensions) == (len(words), 16)
    assert loaded.traits.flags.c_contiguous


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("words", encoded(b"the\nAna")),
        ("words", encoded(b"the\n\nAna")),
        ("words", encoded(b"the\nAna\n")),
        ("words", encoded(b"the\nAna\na\xf1o")),
        ("vectors", np.zeros((3, 4), np.uint8)),
        ("vectors", np.zeros((3, 72), np.uint8)),
        ("vectors", np.zeros((3, 8), np.int8)),
        ("traits", np.zeros((1, 3), np.uint16)),
        ("traits", None),
        ("phrase_lists", np.array([1], np.uint8)),
        ("phrase_lists", np.array([0, 1], np.uint8)),
        ("phrase_lists", np.array([1, 16], np.uint8)),
    ],
)
def test_parts_that_do_not_fit_are_refused(name, array):
    metadata, arrays = small_lexicon().arrays()
    with pytest.raises(ModelError, match="damaged"):
        Lexicon.from_arrays(metadata, arrays | {name: array})


@pytest.mark.parametrize(
    "change", [{"name": 1}, {"licence": None}, {"traits": "ab"}, {"traits": ["a", "a"]}]
)
def test_a_bad_description_is_refused_with_the_file_name(tmp_path, change):
    metadata, arrays = small_lexicon().arrays()
    write_container(tmp_path / "bad.lex", "lexicon", metadata | change, arrays)
    with pytest.raises(ModelError, match=r"bad\.lex: .*description"):
        load_lexicon(tmp_path / "bad.lex")


def test_a_lexicon_that_could_not_be_loaded_is_not_saved(tmp_path):
    with pytest.raises(ModelError):
        replace(small_lexicon(), words="too\nfew").save(tmp_path / "bad.lex")
    assert not list(tmp_path.iterdir())


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(ModelError, match="de: no such lexicon: give en, es, multilingual or the"):
        load_lexicon("de")


def test_numba_is_not_imported():
    code = "import sys, identifinder.lexicon, identifinder.commands.lexicon; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "identifinder.lexicon" in modules
    assert "numba" not in modules
