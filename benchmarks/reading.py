"""What the package's own plumbing saves over a library's, as a share of a tagging run.

    python -m benchmarks.reading FILE.jsonl

FILE has a "text" in each line. A short run tags its first line alone.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import msgspec

from benchmarks.timing import IDENTIFINDER, in_turn

_LIBRARIES = "import chardet, xopen; chardet.detect(b'Ada left Rome.')"


def process_seconds(*command: object, feed: bytes = b"") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), input=feed, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def parsing_seconds(parse, lines: list[bytes]) -> float:
    start = time.process_time()
    for line in lines:
        parse(line)
    return time.process_time() - start


def main(path: str) -> None:
    lines = Path(path).read_bytes().splitlines()
    lenient = json.JSONDecoder(strict=False).decode
    times = in_turn(
        3,
        {
            "run": lambda: process_seconds(*IDENTIFINDER, "tag", path),
            "short run": lambda: process_seconds(*IDENTIFINDER, "tag", feed=lines[0]),
            "python": lambda: process_seconds(sys.executable, "-c", "import re"),
            "libraries": lambda: process_seconds(sys.executable, "-c", _LIBRARIES),
            "json": lambda: parsing_seconds(lambda line: lenient(line.decode()), lines),
            "msgspec": lambda: parsing_seconds(msgspec.json.Decoder().decode, lines),
        },
    )
    loading = (times["libraries"] - times["python"]) / times["short run"]
    parsing = (times["json"] - times["msgspec"]) / times["run"]
    print(f"chardet and xopen on plain UTF-8 would add {loading:.0%} to a short run")
    print(f"json in place of msgspec would add {parsing:.0%} to a run of {len(lines):,} records")


if __name__ == "__main__":
    main(sys.argv[1])
