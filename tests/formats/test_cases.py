"""The small awkward files, and the public corpora, give their known results."""

import gzip
import json
import tarfile
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
FILES = json.loads((CASES / "files" / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_case(run, name):
    expected = EXPECTED[name]
    status, out, err = run("convert", CASES / name, "--to", "jsonl")
    if expected["kind"] == "refuse":
        assert status == 1
        assert err.startswith(f"{CASES / name}:{expected['line']}: ")
        return
    assert status == 0
    rows = [json.loads(line) for line in out.split("\n")[:-1]]
    if expected["kind"] == "text":
        encoding = "utf-16" if "utf16" in name else "utf-8"
        assert rows == [
            {"id": str(CASES / name), "text": (CASES / name).read_bytes().decode(encoding)}
        ]
        return
    found = [
        [row["text"][entity["start"] : entity["end"]], entity["label"]]
        for row in rows
        for entity in row.get("entities", [])
    ]
    assert found == expected["entities"]


@pytest.mark.parametrize("saved_as", ["its name", "no name", "gzip"])
@pytest.mark.parametrize("name", FILES)
def test_file(read, refusal, name, saved_as):
    if name.endswith(".spacy"):
        pytest.importorskip("spacy")
    expected, content = FILES[name], (CASES / "files" / name).read_bytes()
    content = gzip.compress(content) if saved_as == "gzip" else content
    name = name if saved_as == "its name" else "input"
    if expected["kind"] == "refuse":
        assert "UIMA XMI" in refusal(content, name)
        return
    result = read(content, name)
    assert result.names == list(map(tuple, expected["entities"]))
    assert not any(each.unlabelled_spans for each in result)
    if "sentences" in expected:
        assert sum(len(each.sentences) for each in result) == expected["sentences"]


@pytest.mark.parametrize(
    ("name", "documents", "sentences", "tokens", "labels"),
    [
        ("conll2002-es", 11_755, 11_755, 369_171, 4),
        ("wnut17", 5_690, 5_690, 101_857, 6),
        ("btc", 9_340, 9_339, 150_381, 3),  # Seven tokens are blank, one a whole tweet.
        ("uner-en-ewt", 1_174, 16_621, 254_825, 4),
        ("mit-restaurant", 9_181, 9_181, 84_781, 8),
        ("stackoverflow-ner", 32_513, 32_513, 350_252, 29),
        ("crossner", 5_327, 5_327, 204_558, 39),
    ],
)
def test_token_corpus(corpora, read_path, name, documents, sentences, tokens, labels):
    result = read_path(corpora / name)
    assert len(result) == documents
    assert sum(len(each.sentences) for each in result) == sentences
    assert sum(len(each.tokens) for each in result) == tokens
    assert len({label for _, label in result.names}) == labels


@pytest.mark.parametrize(
    ("name", "part", "documents", "words", "labels"),
    [
        ("ieer", "", 94, 56_321, 10),
        ("ncbi-disease", "", 793, 153_714, 4),
        ("anem", "original-data", 500, 91_420, 11),
        ("litbank", "entities", 100, 210_532, 6),
    ],
)
def test_span_corpus(corpora, read_path, tmp_path, name, part, documents, words, labels):
    folder = corpora / name
    if part:
        with tarfile.open(next(folder.glob("*.tar.xz"))) as archive:
            archive.extractall(tmp_path, filter="data")
        folder = tmp_path / part
    result = read_path(folder)
    assert sum(each.labelled for each in result) == documents
    assert sum(len(text.split()) for text in result.texts) == words
    assert len({label for _, label in result.names}) == labels
