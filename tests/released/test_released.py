"""What was written against release 0.1, or pickled by it, keeps working."""

import gzip
import json
import pickle
from pathlib import Path

import pytest

import identifinder
from identifinder.informativeness import Statistics
from tests.released import interface, program

HERE = Path(__file__).parent
RECORD = json.loads((HERE / "0.1.0.json").read_text())
PICKLES = pickle.loads(gzip.decompress((HERE / "0.1.0.pickle.gz").read_bytes()))
FOUND = [[5, 14, "PER", "Ada Byron"], [25, 36, "LOC", "Port Ambrel"]]


def unpickled(name):
    return pickle.loads(PICKLES[name])


@pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")
@pytest.mark.parametrize("part", program.PARTS)
def test_the_program_gets_the_same_results(part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert part() == RECORD["results"][part.__name__]


@pytest.mark.parametrize("command", RECORD["flags"])
def test_every_flag_and_choice_is_still_taken(command):
    today = interface.flags(command)
    for flag, choices in RECORD["flags"][command].items():
        assert today[flag] is None or set(choices) <= set(today[flag]), flag


@pytest.mark.parametrize("module", RECORD["parameters"])
def test_every_call_still_binds(module):
    if peer := {"spacy": "spacy", "spark": "pyspark"}.get(module.rpartition(".")[2]):
        pytest.importorskip(peer)
    for name, then in RECORD["parameters"][module].items():
        today = interface.parameters(module, name)
        for parameter, (place, _) in then.items():
            assert parameter in today, name
            assert place in (None, today[parameter][0]), (name, parameter)
        required = [{key for key, (_, must) in side.items() if must} for side in (today, then)]
        assert required[0] <= required[1], name


@pytest.mark.parametrize("preset", ["classic", "informative", "full"])
def test_a_pickled_tagger_tags(preset):
    assert b"_from_bytes" in PICKLES[preset]
    assert program.names(unpickled(preset).tag(program.TEXT)) == FOUND


def test_pickled_statistics_merge_with_new_ones():
    merged = unpickled("statistics").merge(Statistics(["Dunsk, Dunsk!"])).add(["To Velmor."])
    fresh = Statistics([*program.TEXTS, "Dunsk, Dunsk!", "To Velmor."])
    assert merged.scores(warn=False).top(50) == fresh.scores(warn=False).top(50)


def test_pickled_results_are_whole(tmp_path):
    documents = list(program.labelled())
    assert unpickled("document") == documents[1]
    assert unpickled("evaluation") == identifinder.evaluate(documents, documents)
    assert unpickled("spans").start.tolist() == [5, 25]
    assert unpickled("scores")["dunsk"]["frequency"] == 5
    assert str(unpickled("error")) == "file:3: cause"


def test_a_pickled_lexicon_can_be_trained_with(tmp_path):
    unpickled("lexicon").save(tmp_path / "small.lex")
    tagger = identifinder.train(program.labelled(), lexicon=tmp_path / "small.lex")
    assert program.names(tagger.tag(program.TEXT)) == FOUND
