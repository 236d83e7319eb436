import json
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import identifinder
from identifinder import Document
from identifinder.evaluation.labels import Relabelling
from identifinder.evaluation.trials import Trial, fold_numbers
from tests.evaluation.documents import marked
from tests.evaluation.news import news

GOLD = ["[Ada](PER) left [Rome](LOC).", "[Bo Li](PER)'s in [Oslo](LOC)."]
PREDICTED = ["[Ada](PER) left [Rome](PER).", "[Bo](PER) Li's in Oslo."]


@pytest.fixture(scope="module")
def tagger():
    return identifinder.train(news(100), preset="classic")


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save_documents(name, documents):
        identifinder.write([marked(d) if isinstance(d, str) else d for d in documents], name)
        return name

    return save_documents


@pytest.fixture
def model(tagger, tmp_path):
    tagger.save(tmp_path / "news.idf")
    return tmp_path / "news.idf"


@pytest.fixture
def scores(run):
    def run_json(*arguments):
        status, output, errors = run("evaluate", *arguments, "--json")
        assert status == 0, errors
        return json.loads(output)

    return run_json


def test_the_tables(run, save):
    status, output, errors = run(
        "evaluate", save("gold.jsonl", GOLD), "--predictions", save("out.jsonl", PREDICTED)
    )
    assert (status, errors) == (0, "")
    assert output.splitlines()[:-1] == [
        "Exact match  precision  recall    F1  gold  predicted",
        "LOC                0.0     0.0   0.0     2          0",
        "PER               33.3    50.0  40.0     2          3",
        "all classes       33.3    25.0  28.6     4          3",
        "",
        "MUC partial credit  precision  recall    F1  type F1  text F1",
        "LOC                       0.0    25.0   0.0      0.0      0.0",
        "PER                      66.7    75.0  70.6     80.0     57.1",
        "all classes              66.7    50.0  57.1     57.1     57.1",
        "",
        "Errors: 1 missed, 0 spurious, 1 wrong type, 1 wrong boundary.",
    ]


def test_predictions_may_be_in_another_format(scores, save):
    gold = save("gold.jsonl", GOLD)
    results = [
        scores(gold, "--predictions", save(f"out.{suffix}", PREDICTED))
        for suffix in ("jsonl", "conll", "sgml")
    ]
    assert [result["f1"] for result in results] == pytest.approx([2 / 7] * 3)


def test_scoring_predictions_does_not_import_numba(save):
    arguments = [
        "evaluate",
        save("gold.jsonl", GOLD),
        "--predictions",
        "gold.jsonl",
        "--report",
        "a.html",
    ]
    code = f"import cli, sys; assert not cli.main({arguments}); print(*sys.modules)"
    home = {"PYTHONPATH": identifinder.__path__[0] + "/.."}
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, env=home).split()
    assert "identifinder.evaluation.report" in modules
    assert "numba" not in modules


def test_a_model_scores_as_in_the_library(scores, save, model, tagger):
    gold = [*news(10, seed=1), marked("Nobody asked [Zed Quill](PER) about [it](LOC).")]
    result = scores(save("gold.jsonl", gold), "-m", model)
    expected = identifinder.evaluate(gold, tagger.tag_many(d.text for d in gold))
    assert 0.9 < result["f1"] == expected.f1 < 1
    assert result["unseen"]["gold"] == 2
    assert result["intervals"]["f1"][0] < result["f1"]


def test_tagging_options_reach_the_model(scores, save, model, tmp_path):
    (tmp_path / "names.txt").write_text("shop\n")
    gold = save("gold.jsonl", ["The [shop](LOC) was shut."])
    assert scores(gold, "-m", model)["f1"] == 0
    assert scores(gold, "-m", model, "--always-tag", "LOC=names.txt")["f1"] == 1
    assert scores(gold, "-m", model, "--recall", 20)["predicted"] > 0


def test_retokenize_ignores_the_given_tokens(scores, save, model):
    gold = marked("It rained in [Paris](LOC) all day.", tokens=[(0, 12), (13, 22), (23, 27)])
    assert scores(save("gold.jsonl", [gold]), "-m", model)["f1"] == 0
    assert scores("gold.jsonl", "-m", model, "--retokenize")["f1"] == 1


def test_other_labels_get_a_hint_that_works(run, scores, save):
    gold = save("gold.jsonl", GOLD)
    predicted = save("out.jsonl", [t.replace("PER", "PERSON").replace("LOC", "GPE") for t in GOLD])
    hint = run("evaluate", gold, "--predictions", predicted)[2]
    assert "have nothing in common" in hint
    assert hint.split()[-2:] == ["--map-labels", "GPE=LOC,PERSON=PER"]
    assert scores(gold, "--predictions", predicted, *hint.split()[-2:])["f1"] == 1


def test_extra_classes_get_a_hint_that_works(run, scores, save):
    gold = save("gold.jsonl", ["[Ada](PER) left today."])
    predicted = save("out.jsonl", ["[Ada](PER) left [today](PERCENT)."])
    assert "--classes PER leaves them out" in run("evaluate", gold, "--predictions", predicted)[2]
    assert scores(gold, "--predictions", predicted, "--classes", "PER")["f1"] == 1


def test_two_systems_are_compared(run, scores, save, model, tmp_path):
    gold = news(30, seed=2)
    arguments = [save("gold.jsonl", gold), "--predictions", "worse.jsonl", "-m", model]
    save("worse.jsonl", [replace(document, entities=document.entities[1:]) for document in gold])
    result = scores(*arguments)
    comparison = result["comparison"]
    assert comparison["difference"] == pytest.approx(result["f1"] - comparison["other"]["f1"])
    verdict = f"{model} is significantly better: p < 0.001"
    assert verdict in run("evaluate", *arguments, "--report", "page.html")[1]
    assert "is significantly better" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_folds_never_train_on_what_they_score(scores, save):
    gold = [marked(f"Nobody asked [Name{chr(97 + n)}](PER) about it.") for n in range(24)]
    gold.insert(3, Document("Not yet done.", labelled=False))
    result = scores(
        save("gold.jsonl", gold), "--folds", 3, "--preset", "classic", "--map-labels", "PER=X"
    )
    assert (result["documents"], result["unseen"]["gold"], result["seen"]["gold"]) == (24, 24, 0)
    assert result["classes"]["X"]["f1"] == 1


@pytest.mark.parametrize(("documents", "count"), [(2, 2), (7, 3), (94, 10), (5000, 6)])
def test_folds_are_of_like_size(documents, count):
    sizes = np.bincount(fold_numbers(documents, count))
    assert len(sizes) == count
    assert sizes.max() - sizes.min() <= max(1, 0.05 * sizes.max())


@pytest.mark.parametrize("case", [None, "speech"])
def test_a_planted_label_is_one_the_model_is_sure_against(case):
    tagger = identifinder.train(news(100), preset="classic", case=case)
    gold = [marked('"It rained [in](PER) Paris all day."')]
    trial = Trial(lambda tagger, _: tagger, {}, retokenize=False, confidence=True)
    [aligned], _ = trial.run(tagger, gold, Relabelling())
    assert [(match.kind, match.confidence > 0.9) for match in aligned.matches] == [
        ("missed", True),
        ("spurious", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "gold.jsonl --predictions short.jsonl",
            "short.jsonl: the predictions are not for the gold",
        ),
        ("gold.jsonl --predictions plain.txt", "plain.txt: there are no predictions here"),
        ("plain.txt", "plain.txt: the gold text is not labelled"),
        (
            "gold.jsonl --predictions gold.jsonl --classes PRE",
            "names PRE, but the labels are LOC, PER",
        ),
        ("gold.jsonl --predictions gold.jsonl --adapt", "--adapt is for a model"),
        ("gold.jsonl --preset classic", "--preset is for training, so it needs --folds"),
        ("gold.jsonl --folds 0", "--folds must be 2 or more"),
        ("gold.jsonl --folds 3", "3 folds need at least 3 labelled documents, and there are 2"),
        ("gold.jsonl --folds 2 -m en", "--folds trains its own models"),
        ("gold.jsonl -m a -m b -m c", "two systems can be compared, not 3"),
        ("--predictions -", "but not both"),
        ("gold.jsonl --report ./gold.jsonl", "would overwrite its own input"),
        ("gold.jsonl --report absent/page.html", "absent/page.html: no such folder"),
        ("gold.jsonl --report page.html -m absent.idf", "absent.idf: no such model"),
    ],
)
def test_a_slip_gets_a_clear_error_and_writes_nothing(run, save, tmp_path, arguments, message):
    save("gold.jsonl", GOLD)
    save("short.jsonl", GOLD[:1])
    (tmp_path / "plain.txt").write_text("Ada left Rome.")
    status, output, errors = run("evaluate", *arguments.split())
    assert (status, output) == (1, "")
    assert message in errors
    assert len(list(tmp_path.iterdir())) == 3
