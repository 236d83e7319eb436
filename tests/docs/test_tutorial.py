import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import identifinder
from benchmarks.corpora import ROOT
from tests.evaluation.news import news

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLES = CHECKOUT / "examples/tutorial"

pytestmark = pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the tutorial has been followed: on its corpora, or without them on invented files."""
    folder = tmp_path_factory.mktemp("tutorial")
    real = [ROOT / "ncbi-disease", ROOT / "tweebank-ner"] if ROOT.is_dir() else []
    for source in (EXAMPLES, *real):
        for path in filter(Path.is_file, source.iterdir()):
            shutil.copyfile(path, folder / path.name)
    if not real:
        invent_corpora(folder)
    page = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    python, checkout = shlex.quote(sys.executable), shlex.quote(str(CHECKOUT))
    commands = [
        f'python() {{ PYTHONPATH={checkout} {python} "$@"; }}',
        f'identifinder() {{ python {checkout}/cli.py "$@"; }}',
        *re.findall(r"```sh\n(.*?)```", page, re.DOTALL),
    ]
    script = "\n".join(commands)
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "by paired randomisation" in done.stdout
    return folder


def invent_corpora(folder):
    choose = random.Random(0).choice
    diseases = [*(EXAMPLES / "diseases.txt").read_text().splitlines(), "zorbitis", "Quill syndrome"]
    for split, ids in {"trainset": range(250), "developset": range(250, 280)}.items():
        with (folder / f"NCBI{split}_corpus.txt").open("w") as file:
            for id in ids:
                opening, name = f"In {id + 2} {choose(['men', 'mice'])} we found ", choose(diseases)
                print(f"{id}|t|{opening}{name}.\n{id}|a|It was mild.", file=file)
                place = len(opening), len(opening + name)
                print(id, *place, name, "SpecificDisease", "D1\n", sep="\t", file=file)
    for name in ("train.bio", "dev.bio"):
        identifinder.write(news(100), folder / name)


def result(folder, model, gold):
    tagger, documents = identifinder.load(folder / model), identifinder.read(folder / gold)
    return identifinder.evaluate(documents, tagger.tag_many(documents), seen=tagger.has_seen)


def test_the_commands_lead_from_raw_text_to_a_model(folder):
    assert len({each.text for each in identifinder.read(folder / "labelled")}) == 200
    assert len(identifinder.read(folder / "diseases.jsonl")) == len([*folder.glob("texts/*")])
    assert "Likely labelling mistakes" in (folder / "errors.html").read_text(encoding="utf-8")
    assert result(folder, "disease.idf", "test.jsonl").f1 > 0.65


def test_the_corpora_bear_out_the_text(corpora, folder):
    assert len(identifinder.read(folder / "diseases.jsonl")) == 592
    assert len(identifinder.read(folder / "fifty.bio")[0].sentences) == 50
    first, last = (result(folder, model, "test.jsonl") for model in ("first.idf", "disease.idf"))
    assert last.f1 > first.f1 + 0.04
    assert last.seen.recall > last.unseen.recall + 0.15
    started, bare = (result(folder, name, "dev.bio") for name in ("tweets.idf", "from-nothing.idf"))
    assert started.f1 > bare.f1 + 0.08
