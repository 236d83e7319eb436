"""The rows that time the ``tag`` command, from its start to its exit."""

import filecmp
import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from benchmarks.peers import SmallSpacy
from benchmarks.speed.workload import Row, Workload, per_second, times
from benchmarks.timing import CHECKOUT, IDENTIFINDER, Process, in_turn, run, seconds

PACKAGE = CHECKOUT / "identifinder"
COPIES = 10
SENTENCE = b"Ada Lovelace left London.\n"
_SPACY_COMMAND = f"""
import sys, spacy
print(spacy.load("en_core_web_sm", exclude={SmallSpacy.UNUSED})(sys.stdin.read()).ents)
"""


def tag(
    work: Workload, *options: object, feed: Iterable[bytes] = (), earlier: bool = False
) -> Process:
    program = (sys.executable, work.checkout / "cli.py") if earlier else IDENTIFINDER
    command = [*program, "tag", "-m", "en" if earlier else work.model, "--to", "jsonl", *options]
    return run(command, feed, work.environment(earlier=earlier))


def records(work: Workload) -> bytes:
    lines = (json.dumps({"text": text}, ensure_ascii=False) for text in work.speed_text.texts)
    return "".join(f"{line}\n" for line in lines).encode()


def warm_up(work: Workload, *, earlier: bool = False) -> Process:
    return tag(work, feed=[SENTENCE], earlier=earlier)


def command(work: Workload) -> Iterator[Row]:
    warm_up(work)
    source, tokens = _copies(work, COPIES), COPIES * work.speed_text.tokens

    def rate(earlier: bool) -> float:
        return tokens / tag(work, source, "-o", work.scratch / "one", earlier=earlier).seconds

    measures = {"ours": partial(rate, False), "peer": work.crfsuite_rate}
    if work.checkout:
        warm_up(work, earlier=True)
        measures["earlier"] = (cache if work.quick else partial)(partial(rate, True))
    rates = in_turn(work.slow_repeats, measures)
    yield Row(
        f"`identifinder tag` on the text {COPIES} times over, JSONL to JSONL",
        per_second(rates["ours"]),
        f"{times(rates, 'ours', 'peer')} CRFsuite",
        times(rates, "earlier", "peer"),
    )


def threads(work: Workload) -> Iterator[Row]:
    warm_up(work)
    whole, half = _copies(work, COPIES), _copies(work, COPIES // 2)

    def two_processes() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(partial(_tag, work, half), ["first", "second"]))

    one, two, processes = in_turn(
        work.slow_repeats,
        {
            "one": lambda: _tag(work, whole, "one").seconds,
            "two": lambda: _tag(work, whole, "two", "--threads", 2).seconds,
            "processes": partial(seconds, two_processes),
        },
    ).values()
    same = filecmp.cmp(work.scratch / "one", work.scratch / "two", shallow=False)
    yield Row(
        "`--threads 2`",
        f"{one / two:.2f} × one thread, {'the same' if same else 'DIFFERENT'} bytes out",
        f"{processes / two:.0%} of the {one / processes:.2f} × of two processes",
    )


def start_up(work: Workload) -> Iterator[Row]:
    spacy = [sys.executable, "-c", _SPACY_COMMAND]
    measures = {
        "ours": lambda: warm_up(work).seconds,
        "peer": lambda: run(spacy, [SENTENCE], work.environment()).seconds,
    }
    if work.checkout:
        measures["earlier"] = lambda: warm_up(work, earlier=True).seconds
    in_turn(1, measures)
    medians = in_turn(work.repeats, measures)
    yield Row(
        "The whole process on one sentence",
        f"{medians['ours']:.2f} s",
        f"{medians['ours'] / medians['peer']:.2f} of spaCy's time",
        f"{medians['earlier'] / medians['peer']:.2f}" if work.checkout else "",
    )


def first_run(work: Workload) -> Iterator[Row]:
    """In a copy of the package, which then has its cache beside it, and in a copy of that."""
    # So that the time is not that of making bytecode for numba.
    run([sys.executable, "-c", "import numba; numba.njit(lambda: 0)()"], (), work.environment())
    first, second = work.scratch / "installed", work.scratch / "copied"
    shutil.copytree(PACKAGE, first / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(CHECKOUT / "cli.py", first)
    (first / "models").symlink_to(CHECKOUT / "models")
    environment = work.environment() | {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(first)}
    run([sys.executable, "-m", "compileall", first / PACKAGE.name], (), environment)

    def tag_in(folder: Path) -> Process:
        return run(
            [sys.executable, folder / "cli.py", "tag", "-m", work.model], [SENTENCE], environment
        )

    ours, compared, theirs = tag_in(first).seconds, "", ""
    if work.checkout:
        run([sys.executable, "-m", "compileall", work.checkout / PACKAGE.name], (), environment)
        shutil.rmtree(work.scratch / "earlier", ignore_errors=True)
        earlier = warm_up(work, earlier=True).seconds
        compared, theirs = f"{ours / earlier:.2f} of the earlier version's", f"{earlier:.1f} s"
    yield Row("The first run ever", f"{ours:.1f} s", compared, theirs)
    shutil.copytree(first, second, symlinks=True, copy_function=shutil.copy)
    compiles = "Compiling" in tag_in(second).error_output
    yield Row(
        "After the package and its cache are copied",
        f"compiles {'again' if compiles else 'nothing'}",
    )


def _copies(work: Workload, count: int) -> Path:
    path = work.scratch / f"{count}-copies.jsonl"
    if not path.exists():
        path.write_bytes(records(work) * count)
    return path


def _tag(work: Workload, source: Path, output: str, *options: object) -> Process:
    return tag(work, source, "-o", work.scratch / output, *options)
