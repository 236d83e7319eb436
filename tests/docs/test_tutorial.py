import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import identifinder

CHECKOUT = Path(__file__).resolve().parents[2]


def test_the_commands_run_and_bear_out_the_text(corpora, tmp_path):
    shutil.copytree(
        corpora / "ncbi-disease", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    tmp_path.chmod(0o700)
    page = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    command = shlex.join([sys.executable, str(CHECKOUT / "cli.py")])
    blocks = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    script = "\n".join([f'identifinder() {{ {command} "$@"; }}', *blocks])
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    assert "Likely labelling mistakes" in (tmp_path / "errors.html").read_text(encoding="utf-8")
    assert "by paired randomisation" in done.stdout
    [task] = json.loads((tmp_path / "tasks.json").read_text(encoding="utf-8"))
    assert "cystic fibrosis" in [item["value"]["text"] for item in task["predictions"][0]["result"]]

    tagger = identifinder.load(tmp_path / "disease.idf")
    gold = identifinder.read(tmp_path / "NCBIdevelopset_corpus.txt")
    result = identifinder.evaluate(gold, tagger.tag_many(gold), seen=tagger.has_seen)
    assert result.muc_text.f1 > result.f1 + 0.03
    assert result.seen.recall > result.unseen.recall + 0.15
