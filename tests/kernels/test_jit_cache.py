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
def compiles(tmp_path):
    """Run a kernel from a copy of the package, with no compile cache but that beside it."""
    shutil.copytree(
        PACKAGE, tmp_path / "first" / "identifinder", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file where a folder should be stops even the superuser from writing.
    (tmp_path / "file").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(tmp_path / "file"))

    def run(folder="first"):
        environment = os.environ | homes | {"NUMBA_CACHE_DIR": ""}
        result = python(KERNEL, cwd=tmp_path / folder, env=environment)
        assert result.stdout == "[0, 1, 0]\n"
        return result.stderr.count("Compiling") == 1

    return run


def test_kernels_run_where_no_cache_can_be_written(compiles, tmp_path):
    (tmp_path / "first/identifinder/kernels/__pycache__").touch()
    assert [compiles(), compiles()] == [True, True]


def test_the_cache_survives_copying_and_a_damaged_entry_is_replaced(compiles, tmp_path):
    assert compiles()
    shutil.copytree(tmp_path / "first", tmp_path / "second", copy_function=shutil.copy)
    assert not compiles("second")
    (entry,) = (tmp_path / "first").rglob("*.kernel")
    content = bytearray(entry.read_bytes())
    content[len(content) // 2] ^= 1
    entry.write_bytes(content)
    assert [compiles(), compiles()] == [True, False]


def test_only_a_change_to_what_a_kernel_uses_compiles_it_again(compiles, tmp_path):
    def edit(old, new):
        path = tmp_path / "first/identifinder/kernels/tables.py"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    assert compiles()
    edit("MISSING = -1", "# More lines.\n\nMISSING = -2")
    edit("The slot that holds", "The place of")
    assert not compiles()
    edit("(slot + np.uint64(1))", "(slot + np.uint64(3))  ")
    assert compiles()


PAIR = """
from typing import NamedTuple
import numpy as np
from identifinder.kernels.jit import inlined, kernel

TABLE = np.array([{constant}])

class Pair(NamedTuple):
    {fields[0]}: int
    {fields[1]}: int

@inlined
def scaled(number):
    return number * TABLE[0]

@kernel
def first(pair):
    return scaled(pair.a)

print(first(Pair(1, 2)))
"""


def test_constants_and_the_order_of_fields_are_part_of_the_key(tmp_path):
    def result(**settings):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return int(python(PAIR.format(**settings), env=environment).stdout)

    assert result(constant=10, fields="ab") == 10
    assert result(constant=10, fields="ba") == 20
    assert result(constant=30, fields="ba") == 60
