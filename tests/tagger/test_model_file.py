import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest

from identifinder import ModelError, load, train
from identifinder.lexicon import load_lexicon
from identifinder.support.container import FORMAT_VERSION, read_container, write_container
from tests.made_up import TEXTS, labelled_documents, small_lexicon

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def saved(full_tagger, tmp_path):
    full_tagger.save(tmp_path / "model.idf")
    return tmp_path / "model.idf"


def test_saving_loading_and_pickling_change_nothing(each_tagger, tmp_path):
    each_tagger.save(tmp_path / "first.idf")
    expected = list(each_tagger.tag_many(TEXTS, confidence=True))
    for copy in load(tmp_path / "first.idf"), pickle.loads(pickle.dumps(each_tagger)):
        assert list(copy.tag_many(TEXTS, confidence=True)) == expected
        assert (copy.has_seen("Ada  Lovelace"), copy.has_seen("Ada")) == (True, False)
        copy.save(tmp_path / "second.idf")
        assert (tmp_path / "second.idf").read_bytes() == (tmp_path / "first.idf").read_bytes()


@pytest.mark.parametrize("preset", ["classic", "informative", "full"])
def test_the_same_data_gives_the_same_bytes(made_up_taggers, preset, lexicon_path):
    lexicon = None if preset == "classic" else lexicon_path
    again = train(labelled_documents(), preset=preset, lexicon=lexicon)
    assert pickle.dumps(again) == pickle.dumps(made_up_taggers[preset])


def test_a_model_does_not_need_its_lexicon_file(lexicon_path, full_tagger, tmp_path):
    lexicon = tmp_path / "own.lex"
    lexicon.write_bytes(lexicon_path.read_bytes())
    train(labelled_documents(), lexicon=lexicon).save(tmp_path / "model.idf")
    lexicon.unlink()
    assert (
        load(tmp_path / "model.idf").posteriors(TEXTS[0]) == full_tagger.posteriors(TEXTS[0])
    ).all()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "not an identifinder model"),
        (lambda content: b"Ada\tB-PER\n", "not an identifinder model"),
        (lambda content: content[:20], "truncated"),
        (lambda content: content[:-1], "truncated"),
        (lambda content: content + b"\0", "damaged"),
        (lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:], "checksum"),
        (
            lambda content: content[:8] + struct.pack("<I", FORMAT_VERSION + 1) + content[12:],
            "upgrade",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_fault(saved, damage, message):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ModelError, match=f"model.idf: .*{message}"):
        load(saved)


def test_other_things_are_not_taken_for_models(lexicon_path, tmp_path):
    for path, message in (
        (lexicon_path, "holds a lexicon"),
        ("xx", "no such model"),
        (tmp_path, "cannot read"),
    ):
        with pytest.raises(ModelError, match=message):
            load(path)


def test_arrays_that_do_not_fit_are_refused_despite_a_right_checksum(saved):
    metadata, arrays = read_container(saved, "model")
    shortened = [
        {**arrays, name: array[:-1]}
        for name, array in arrays.items()
        if name != "seen_names" and "lexicon" not in name
    ]
    missing = [{other: arrays[other] for other in arrays if other != name} for name in arrays]
    out_of_range = [
        {**arrays, "phrase_lists": arrays["phrase_lists"] + 99},
        {**arrays, "switches": arrays["switches"] * np.nan},
    ]
    described = [
        {},
        {**metadata, "model": {}},
        {**metadata, "tagger": {**metadata["tagger"], "labels": ["A"]}},
    ]
    cases = [(metadata, bad) for bad in shortened + missing + out_of_range] + [
        (bad, arrays) for bad in described
    ]
    for case in cases:
        write_container(saved, "model", *case)
        with pytest.raises(ModelError, match="damaged"):
            load(saved)


def test_a_failed_save_leaves_the_old_file(full_tagger, saved, monkeypatch):
    def disk_full(_):
        raise OSError("No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        full_tagger.always_tag({"X": ["y"]}).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_models_of_every_format_version_still_tag_as_they_did(version):
    for name, expected in json.loads((RELEASED / f"{version}-expected.json").read_text()).items():
        tagger = load(RELEASED / f"{version}-{name}.idf")
        for text, entities, posteriors in expected:
            assert [[e.start, e.end, e.label] for e in tagger.tag(text).entities] == entities, name
            assert tagger.posteriors(text).ravel() == pytest.approx(posteriors, abs=2e-3), name


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_lexicons_of_every_format_version_open_whole(version):
    (metadata, arrays), (expected, whole) = (
        lexicon.arrays()
        for lexicon in (load_lexicon(RELEASED / f"{version}-small.lex"), small_lexicon())
    )
    assert metadata == expected
    assert all(np.array_equal(arrays[name], whole[name]) for name in whole)
