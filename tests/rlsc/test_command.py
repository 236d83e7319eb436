import json
import sys

import pytest
from msgspec.structs import replace

import identifinder
from identifinder.rlsc.features import SETTINGS
from identifinder.training import PRESETS
from tests.rlsc.samples import threads

QUICK = ("--pos", "none", "--presets", "none")


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "threads.jsonl"
    identifinder.write(threads(capitals=True), path, format="jsonl")
    return path


def test_every_preset_runs_on_the_baselines_folds(run, corpus):
    status, output, _ = run("benchmark", corpus, "--pos", "none", "--lexicon", "none", "--json")
    results = json.loads(output)
    assert status == 0
    assert list(results["systems"]) == [*SETTINGS, *PRESETS]
    assert results["corpus"]["name_tokens"] == 180
    for system in results["systems"].values():
        assert len(system["folds"]) == 6
        assert system["f1_breakeven"] > 0.9
        assert 0 < system["entity_f1"] < 1
        assert system["training_seconds"] > 0 < system["tokens_per_second"]
    assert results["wilcoxon"]["IDF"]["Baseline"] == {"t_plus": 0, "p": 1}


def test_tables_and_report_keep_the_users_text_as_text(run, tmp_path):
    label = "<b>\u202e"
    documents = [
        replace(document, entities=[replace(name, label=label) for name in document.entities])
        for document in threads()
    ]
    path, report = tmp_path / "<i>.jsonl", tmp_path / "report.html"
    path.write_text(
        "".join(
            json.dumps({"text": d.text, "label": [[e.start, e.end, label] for e in d.entities]})
            + "\n"
            for d in documents
        )
    )
    status, output, _ = run("benchmark", path, *QUICK, "--report", report)
    page = report.read_text("utf-8")
    assert status == 0
    for text in (output, page):
        assert all(part in text for part in ("Table 13", "Table 6", "*21", "nameaa", "RLSC: none"))
        assert "\u202e" not in text
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;" in page
    assert page.count("data:image/png;base64,") == 2


def test_a_failed_run_leaves_no_report(run, corpus, tmp_path):
    status, _, errors = run(
        "benchmark", corpus, "--classes", "PUB", "--report", tmp_path / "r.html"
    )
    assert status == 1
    assert "no class 'PUB'" in errors
    assert list(tmp_path.iterdir()) == [corpus]


def test_a_missing_extra_is_named(run, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    status, _, errors = run("benchmark", corpus)
    assert status == 1
    assert "needs scipy" in errors
