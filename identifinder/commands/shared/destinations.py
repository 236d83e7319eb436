"""Checking, before any command starts, that it can write its outputs and will not read them.

The outputs are ``-o`` and ``--report``. Any other argument that names a file counts as an input, so
a new option is covered without a word here.
"""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from identifinder.errors import InputError
from identifinder.formats import read_settings
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.outputs import document_format, refuse_misleading
from identifinder.formats.io.paths import companion, find_files, suffix_of
from identifinder.support.files import check_writable, descriptor

# The metavars of arguments that never name a file.
_NOT_PATHS = ("NAME", "TEXT", "A,B", "LABEL=REGEX", "LABEL=CLASS")
_MODEL_FILE = b"\x89IDF"


def check(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    outputs: list[str] = []
    named: list[str] = []
    for action in parser._actions:
        value = getattr(arguments, action.dest, None)
        if action.dest in ("output", "report"):
            if action.required and str(value) in ("", "-"):
                raise InputError(f"{action.option_strings[0]} needs the name of a file")
            outputs += [path for path in _paths(value) if path not in ("", "-")]
        elif (action.metavar or action.dest.upper()) not in _NOT_PATHS and not action.choices:
            named += _paths(value) if value != action.default else []
    if getattr(arguments, "files", None) == []:
        named.append("-")
    if len({os.path.realpath(path) for path in outputs}) < len(outputs):
        raise InputError("two outputs cannot go to one file", outputs[-1])
    output = getattr(arguments, "output", None)
    for path in outputs:
        _check_output(path, named, path == output and _may_be_folder(path, arguments))
    if report := getattr(arguments, "report", None):
        refuse_misleading(str(report), (".html", ".htm"))
    if output in (None, "", "-"):
        with suppress(OSError):  # A stream that a calling program made may have no number.
            _refuse_inputs("standard output", [sys.stdout.fileno()], named)


def _may_be_folder(path: str, arguments: argparse.Namespace) -> bool:
    """Asking the format also refuses a suffix that would mislead."""
    if "writes_documents" in arguments:
        return document_format(path, arguments.to) == "brat"
    return "writes_folders" in arguments


def _check_output(path: str, named: list[str], folders: bool) -> None:
    if folders and (os.path.isdir(path) or path.endswith(("/", os.sep))):
        texts = [file for suffix in ("txt", "ann") for file in Path(path).glob(f"*.{suffix}")]
        _refuse_inputs(path, texts, named)
    else:
        _refuse_inputs(path, [descriptor(path) or path], named)
        check_writable(path)


def _refuse_inputs(name: str, files: Iterable[str | Path | int], named: list[str]) -> None:
    written = set(map(_identity, files)) - {None}
    for file, from_folder in _files_read(named) if written else ():
        if _identity(file) in written and not (from_folder and _is_model(file)):
            raise InputError("the command would overwrite its own input", name)


def _files_read(named: list[str]) -> Iterator[tuple[str | int, bool]]:
    for path in named:
        with suppress(OSError, ValueError):  # It is no path, or the command will say what is wrong.
            for file in find_files(path, read_settings(), Findings()):
                yield sys.stdin.fileno() if file.path == "-" else file.path, file.from_folder
                if suffix_of(file.path) == ".ann" and (text := companion(file.path, ".txt")):
                    yield text, False


def _is_model(path: str | int) -> bool:
    """A model that is kept beside its data is passed over in reading."""
    with open(path, "rb") as stream:
        return stream.read(len(_MODEL_FILE)) == _MODEL_FILE


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every link to a regular file. A terminal can be both read and written."""
    return (os.stat(file).st_dev, os.stat(file).st_ino) if os.path.isfile(file) else None


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, str | Path):
        yield str(value)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _paths(item)
