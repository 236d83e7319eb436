"""Read the packed corpora in place."""

import tarfile
from collections.abc import Iterator
from pathlib import Path


def members(archive: Path, suffix: str = "") -> Iterator[tuple[str, str]]:
    """Yield the name and UTF-8 text of each file in the archive whose name ends so."""
    with tarfile.open(archive, "r|xz") as packed:
        for member in packed:
            if member.name.endswith(suffix) and (file := packed.extractfile(member)):
                yield member.name, file.read().decode("utf-8")
