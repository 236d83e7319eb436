"""Timing calls and whole processes."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

Name = TypeVar("Name")

CHECKOUT = Path(__file__).resolve().parents[1]
IDENTIFINDER = (sys.executable, CHECKOUT / "cli.py")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

# Linux counts the parent's memory into a child's peak, so a small process has to be the parent.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(sys.argv[1], "w") as report:
    json.dump([time.perf_counter() - start, peak / 1e6], report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Process(NamedTuple):
    seconds: float
    peak_megabytes: float
    error_output: str


def run(
    command: Sequence[object], feed: Iterable[bytes] = (), environment: Mapping[str, str] = {}
) -> Process:
    """Run a command to its end with ``feed`` as its input, and discard its standard output."""
    with tempfile.TemporaryDirectory() as folder:
        report, errors = Path(folder) / "report", Path(folder) / "errors"
        with errors.open("wb") as error_stream:
            process = subprocess.Popen(
                [sys.executable, "-S", "-c", _LAUNCHER, report, *map(str, command)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=error_stream,
                cwd=CHECKOUT,
                env={**os.environ, **ONE_THREAD, **environment},
            )
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.writelines(feed)
        if process.wait():
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read_text()}")
        return Process(*json.loads(report.read_text()), errors.read_text())


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    gc.collect()
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def in_turn(repeats: int, measures: Mapping[Name, Callable[[], float]]) -> dict[Name, float]:
    """The median of each measure. They take turns, so that a slow spell touches all alike."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(repeats)]
    return {name: median(values[name] for values in rounds) for name in measures}
