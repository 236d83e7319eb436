import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import identifinder
from identifinder.commands import COMMANDS

PACKAGE = Path(identifinder.__file__).parent
# A module may import from its own layer's entry and from the layers before it.
LAYERS = [
    "arrays document errors files terminal progress jit_cache jit lanes tables container",
    "text",
    "formats batching",
    "informativeness",
    "decoding lexicon",
    "corpus calibration held_out",
    "hmm",
    "emissions",
    "always_tag model_file spans worker explanation tagger",
    "training",
    "evaluation",
    "baseline integrations",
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
    # A notebook asks the document itself for its HTML, which it imports only then.
    assert upward == [("document.py", "formats")]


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


KERNEL = """
import numpy as np
from identifinder.progress import showing_progress
from identifinder.tables import distinct
with showing_progress():
    print(distinct(np.array([7, 9, 7], np.uint64))[0].tolist())
"""


@pytest.fixture
def copy(tmp_path):
    """Run a kernel from a copy of the package, with no compile cache but that beside it."""
    shutil.copytree(
        PACKAGE, tmp_path / "identifinder", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file where a folder should be stops even the superuser from writing.
    (tmp_path / "file").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(tmp_path / "file"))

    def compiles():
        result = python(KERNEL, cwd=tmp_path, env=os.environ | homes | {"NUMBA_CACHE_DIR": ""})
        assert result.stdout == "[0, 1, 0]\n"
        return result.stderr.count("Compiling") == 1

    return compiles


def test_kernels_run_where_no_cache_can_be_written(copy, tmp_path):
    (tmp_path / "identifinder" / "__pycache__").touch()
    assert [copy(), copy()] == [True, True]


def test_the_cache_is_reused_unless_it_is_damaged_or_stale(copy, tmp_path):
    assert [copy(), copy()] == [True, False]
    for index in tmp_path.rglob("*.nbi"):
        index.write_bytes(index.read_bytes()[:40])
    assert [copy(), copy()] == [True, False]
    with (tmp_path / "identifinder" / "lanes.py").open("a") as imported:
        imported.write("\n")
    assert copy()
