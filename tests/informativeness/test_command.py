import csv
import json
import math
import sys

import pytest

import identifinder
from identifinder.commands.score import RANKINGS
from identifinder.informativeness import score
from identifinder.informativeness.scores import COLUMNS
from tests.informativeness.reference import topical_documents

TEXTS = [" ".join(words) for words in topical_documents(seed=4)]


@pytest.fixture
def collection(tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
    return path


def rows_of(output):
    return [json.loads(line) for line in output.splitlines()]


def test_jsonl_is_the_default_and_has_every_word_in_order(run, collection):
    status, output, errors = run("score", collection, "-q")
    scores = score(TEXTS)
    assert (status, errors) == (0, "")
    assert rows_of(output) == scores.top(len(scores))
    contract = "word frequency documents idf ridf xi z gain mixture idf_mixture"
    assert list(rows_of(output)[0])[:10] == contract.split()


def test_any_score_can_rank(run, collection):
    assert sorted(RANKINGS) == sorted(COLUMNS)
    rows = rows_of(run("score", collection, "--by", "idf", "--min-count", 20, "--top", 5)[1])
    scores = score(TEXTS)
    assert [row["idf"] for row in rows] == sorted(scores.idf[scores.frequency >= 20])[:-6:-1]


def test_a_terminal_gets_the_top_of_a_table(run, collection, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, output, errors = run("score", collection)
    header, *lines = output.splitlines()
    assert header.split() == ["word", *COLUMNS]
    assert len(lines) == 30
    assert lines[0].startswith("topic")
    assert "--top" in errors


@pytest.mark.parametrize(("text", "words"), [("* * * Ada", ["ada"]), ("", [])])
def test_a_table_leaves_out_punctuation(run, tmp_path, text, words):
    (tmp_path / "in.txt").write_text(text)
    status, output, _ = run("score", tmp_path / "in.txt", "--to", "table")
    assert (status, [line.split()[0] for line in output.splitlines()]) == (0, ["word", *words])


def test_tsv_reads_back_and_runs_no_formula(run, tmp_path):
    words = ["=1+1", "@me", '"', "-", "-1.5", "+a", "\u202e"]
    source, target = tmp_path / "in.jsonl", tmp_path / "out.tsv"
    identifinder.write([identifinder.Document.from_tokens([words])], source, format="jsonl")
    assert run("score", source, "-o", target)[:2] == (0, "")
    with target.open(encoding="utf-8", newline="") as lines:
        written = {row["word"] for row in csv.DictReader(lines, delimiter="\t")}
    assert written == {"'=1+1", "'@me", '"', "-", "-1.5", "'+a", "\\u202e"}


def test_the_coins_are_scored_as_given_with_a_warning(run, tmp_path):
    path = tmp_path / "coins.txt"
    path.write_text("H H H\nT T T\nH H H\nT T T\n")
    _, output, errors = run("score", path, "--split", "line")
    assert rows_of(output)[0]["mixture"] == pytest.approx(8 * math.log(2))
    assert "too small" in errors


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("book.txt", "\n".join(TEXTS), "only one document"),
        ("news.conll", "Ada\tB-PER\nleft\tO\n\n" * 5000, "no document boundaries"),
    ],
    ids=["book", "token file"],
)
def test_missing_boundaries_get_passages_and_a_warning(run, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    status, output, errors = run("score", tmp_path / name, "--by", "documents")
    tokens = sum(row["frequency"] for row in rows_of(output))
    assert status == 0
    assert cause in errors
    assert rows_of(output)[0]["documents"] == round(tokens / 400)
