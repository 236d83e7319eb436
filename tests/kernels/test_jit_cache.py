import os
import shutil

import pytest

from tests.test_package import PACKAGE, python

KERNEL = """
import numpy as np
from identifinder.support.progress import showing_progress
from identifinder.kernels.tables import distinct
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
    (tmp_path / "identifinder" / "kernels" / "__pycache__").touch()
    assert [copy(), copy()] == [True, True]


def test_the_cache_is_reused_unless_it_is_damaged_or_stale(copy, tmp_path):
    assert [copy(), copy()] == [True, False]
    for index in tmp_path.rglob("*.nbi"):
        index.write_bytes(index.read_bytes()[:40])
    assert [copy(), copy()] == [True, False]
    with (tmp_path / "identifinder" / "kernels" / "lanes.py").open("a") as imported:
        imported.write("\n")
    assert copy()
