import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
README = (CHECKOUT / "README.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_commands(tmp_path):
    command = shlex.join([sys.executable, str(CHECKOUT / "cli.py")])
    _, commands = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)
    script = f'identifinder() {{ {command} "$@"; }}\n{commands}'
    done = subprocess.run(["sh", "-ec", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    for name in "Ada Lovelace", "London", "Ana García", "Madrid":
        assert f'"text":"{name}"' in done.stdout
    shared, names = ((tmp_path / name).read_text("utf-8") for name in ("shared.csv", "names.csv"))
    assert "20 mg daily" in shared
    assert not re.search("Sandoval|448213|Okafor|7946", shared)
    assert "Maria Sandoval,PERSON,3,2,Sandoval" in names
    assert "SHIP" in (tmp_path / "errors.html").read_text(encoding="utf-8")


def test_the_python(capsys):
    names = {}
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], names)
    assert capsys.readouterr().out == "0 12 PERSON Ada Lovelace\n18 24 LOCATION London\n"
    labels = [entity.label for document in names["documents"] for entity in document.entities]
    assert labels == ["SHIP", "PORT", "PERSON"]


def test_links_between_pages_lead_somewhere():
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("models/*.md")]
    broken = []
    for page in pages:
        prose = re.sub("`[^`\n]+`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
