import io
import runpy
from pathlib import Path

import identifinder
from tests.evaluation.news import news

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_redact(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada Lovelace left London.\n"))
    runpy.run_path(EXAMPLES / "redact.py")
    assert capsys.readouterr().out == "[PERSON] left [LOCATION].\n"


def test_own_labels(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    identifinder.write(news(100), "labelled.conll")
    monkeypatch.setattr("sys.argv", ["own_labels.py", "labelled.conll", "mine.idf"])
    runpy.run_path(EXAMPLES / "own_labels.py")
    assert "PER: F1 100.0 on" in capsys.readouterr().out
    assert identifinder.load("mine.idf").labels == ("LOC", "PER")
