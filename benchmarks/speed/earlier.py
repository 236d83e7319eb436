"""Another checkout of identifinder as a second yardstick, run in a process of its own.

This file is also that process's program, so it uses only what every version has.
"""

import gc
import pickle
import subprocess
import sys
import time
from pathlib import Path


def read_all(documents) -> None:
    for document in documents:
        for entity in document.entities:
            _ = entity.start, entity.end, entity.label, entity.text


def fresh(tagger):
    """A copy that is ready to run, but has met no word of the speed text."""
    copy = pickle.loads(pickle.dumps(tagger))
    copy.tag("Ada")
    copy.spans(["Ada"], confidence=True)
    return copy


WAYS = {
    "spans": lambda tagger, texts: tagger.spans(texts),
    "tag_many": lambda tagger, texts: read_all(tagger.tag_many(texts)),
    "tag": lambda tagger, texts: read_all(map(tagger.tag, texts)),
}


def timed(way: str, tagger, texts: list[str]) -> float:
    copy = fresh(tagger)
    gc.collect()
    start = time.perf_counter()
    WAYS[way](copy, texts)
    return time.perf_counter() - start


class Earlier:
    def __init__(self, checkout: Path, environment: dict[str, str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | {"PYTHONPATH": str(checkout)},
        )

    def timed(self, way: str, texts: list[str]) -> float:
        pickle.dump((way, texts), self._process.stdin)
        self._process.stdin.flush()
        return float(self._process.stdout.readline())


if __name__ == "__main__":
    import identifinder

    shipped = identifinder.load()
    while sys.stdin.buffer.peek(1):
        way, texts = pickle.load(sys.stdin.buffer)
        print(timed(way, shipped, texts), flush=True)
