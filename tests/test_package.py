import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import identifinder
from identifinder.commands import COMMANDS

PACKAGE = Path(identifinder.__file__).parent
# A module may import from its own layer's entry and from the layers before it.
LAYERS = [
    "errors",
    "support",
    "document",
    "kernels",
    "text",
    "formats",
    "informativeness",
    "decoding lexicon",
    "labelled",
    "presets quantities",
    "tagger",
    "spans training",
    "mentions",
    "redaction suggestion",
    "evaluation",
    "rlsc",
    "integrations",
    "commands",
]
LAYER = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}


def python(code, **options):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("identifinder"):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from {name.split(".")[1] for name in names} & LAYER.keys()


def test_imports_point_one_way():
    paths = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]
    upward = [
        (str(path.relative_to(PACKAGE)), part)
        for path in paths
        for part in imported_parts(path)
        if LAYER[part] > LAYER[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in PACKAGE.rglob("*.py") if path.stem != "__init__")
    assert counts.pop(PACKAGE) <= 5
    assert [folder.name for folder, count in counts.items() if count > 18] == []


def test_help_does_not_import_numba():
    result = python(f"""
import contextlib, sys
from identifinder.commands import main
for arguments in [[], *([command] for command in {list(COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*arguments, "--help"])
assert "numba" not in sys.modules
""")
    assert result.stdout.count("usage:") == len(COMMANDS) + 1


def test_every_public_name_exists():
    assert all(getattr(identifinder, name).__name__ == name for name in identifinder.__all__)
