import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import identifinder

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")
def test_the_commands_run_and_bear_out_the_text(corpora, tmp_path):
    for folder in (
        CHECKOUT / "examples/tutorial",
        corpora / "ncbi-disease",
        corpora / "tweebank-ner",
    ):
        for path in filter(Path.is_file, folder.iterdir()):
            shutil.copyfile(path, tmp_path / path.name)
    page = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    python, checkout = shlex.quote(sys.executable), shlex.quote(str(CHECKOUT))
    commands = [
        f'python() {{ PYTHONPATH={checkout} {python} "$@"; }}',
        f'identifinder() {{ python {checkout}/cli.py "$@"; }}',
        *re.findall(r"```sh\n(.*?)```", page, re.DOTALL),
    ]
    script = "\n".join(commands)
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    def result(model, gold):
        tagger, documents = identifinder.load(tmp_path / model), identifinder.read(tmp_path / gold)
        return identifinder.evaluate(documents, tagger.tag_many(documents), seen=tagger.has_seen)

    assert len({each.text for each in identifinder.read(tmp_path / "labelled")}) == 200
    assert len(identifinder.read(tmp_path / "diseases.jsonl")) == 592
    assert len(identifinder.read(tmp_path / "fifty.bio")[0].sentences) == 50
    assert "by paired randomisation" in done.stdout
    assert "Likely labelling mistakes" in (tmp_path / "errors.html").read_text(encoding="utf-8")
    first, last = (result(model, "test.jsonl") for model in ("first.idf", "disease.idf"))
    assert last.f1 > max(0.65, first.f1 + 0.04)
    assert last.seen.recall > last.unseen.recall + 0.15
    assert result("tweets.idf", "dev.bio").f1 > result("from-nothing.idf", "dev.bio").f1 + 0.08
