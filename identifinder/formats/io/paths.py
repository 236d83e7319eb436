"""From the paths that a user gives to the files to read."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from identifinder.errors import InputError
from identifinder.formats.io.findings import Findings
from identifinder.formats.io.settings import ReadSettings
from identifinder.support.files import StrPath

_COMPRESSION = re.compile(r"\.(?:gz|xz|bz2|zst)$")
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|references|citation)(\.(txt|md|rst|cff))?"
    r"|manifest\.json|thumbs\.db|desktop\.ini|.*(\.(conf|list|sha256|md5)|~)",
    re.IGNORECASE,
)


class InputFile(NamedTuple):
    path: str
    from_folder: bool = False

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == "-" else self.path


def find_files(
    paths: StrPath | Iterable[StrPath], settings: ReadSettings, findings: Findings
) -> list[InputFile]:
    """List every file first, so that a mistyped name stops a long run before it starts."""
    files = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.fspath(given)
        if os.path.isdir(path):
            if not (found := list(_walk(path, findings))):
                raise InputError("the folder holds no files to read", path)
            files += found
        elif path == "-" or os.path.exists(path):
            files.append(InputFile(path))
        else:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    if settings.format in (None, "brat") and settings.split == "file":
        return list(_brat_pairs_once(files))
    # As plain text, a brat document is its .txt.
    return [file for file in files if not (file.from_folder and suffix_of(file.path) == ".ann")]


def _brat_pairs_once(files: list[InputFile]) -> Iterator[InputFile]:
    """Let the .ann stand for a brat document, whether it, its .txt or both were named."""
    named = {file.path for file in files}
    for file in files:
        annotations = companion(file.path, ".ann") if suffix_of(file.path) == ".txt" else None
        if annotations is None:
            yield file
        elif annotations not in named:
            yield InputFile(annotations)


def _walk(folder: str, findings: Findings) -> Iterator[InputFile]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if entry.is_dir() and not Path(folder).resolve().is_relative_to(Path(entry).resolve()):
            yield from _walk(entry.path, findings)
        elif entry.is_file() and not _NOT_DATA.fullmatch(entry.name):
            yield InputFile(entry.path, from_folder=True)
        else:
            findings.add("file in a folder passed over as not data", file=entry.path)


def companion(path: str, suffix: str) -> str | None:
    """The file beside ``path`` that has the same name and another suffix, if there is one."""
    stem, compression = re.sub(_COMPRESSION, "", path), "".join(_COMPRESSION.findall(path))
    stem = os.path.splitext(stem)[0]
    candidates = (f"{stem}{suffix}", f"{stem}{suffix}{compression}", f"{stem}{suffix.upper()}")
    return next(filter(os.path.isfile, candidates), None)


def suffix_of(path: str) -> str:
    """The suffix in lower case, after that of any compression is removed."""
    return os.path.splitext(_COMPRESSION.sub("", path.lower()))[1]
