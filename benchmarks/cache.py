"""Keeping the peers' accuracy between runs, since it is slow to measure and does not vary."""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from benchmarks import peers
from identifinder import Document
from identifinder.support.files import atomic_write


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep the peers' scores here, and reuse them"
    )


def cached(
    folder: Path | None, name: str, data: Iterable[Document], measure: Callable[[], Any]
) -> Any:
    """What ``measure`` returns, from a file if it has run on the same tokens and tags before."""
    if folder is None:
        return measure()
    digest = hashlib.sha256(repr(list(peers.tagged_sentences(data))).encode()).hexdigest()
    path = folder / f"{name}-{digest[:12]}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        content = json.dumps(measure())
        with atomic_write(path) as stream:
            stream.write(content.encode())
    return json.loads(path.read_text())
