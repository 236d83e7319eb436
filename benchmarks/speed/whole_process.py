"""The rows that time the ``tag`` command, from its start to its exit."""

import filecmp
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.peers import SmallSpacy
from benchmarks.speed.workload import Row, Workload, per_second
from benchmarks.timing import IDENTIFINDER, Process, in_turn, run, seconds

COPIES = 10
SENTENCE = b"Ada Lovelace left London.\n"
_SPACY_COMMAND = f"""
import sys, spacy
print(spacy.load("en_core_web_sm", exclude={SmallSpacy.UNUSED})(sys.stdin.read()).ents)
"""


def tag_command(work: Workload, *options: object) -> list[object]:
    return [*IDENTIFINDER, "tag", "-m", work.model, "--to", "jsonl", *options]


def records(work: Workload) -> bytes:
    lines = (json.dumps({"text": text}, ensure_ascii=False) for text in work.speed_text.texts)
    return "".join(f"{line}\n" for line in lines).encode()


def warm_up(work: Workload) -> None:
    run(tag_command(work), [SENTENCE])


def command(work: Workload) -> Iterator[Row]:
    warm_up(work)
    source, tokens = _copies(work, COPIES), COPIES * work.speed_text.tokens
    ours, peer = in_turn(
        work.repeats,
        {"ours": lambda: tokens / _tag(work, source, "one").seconds, "peer": work.crfsuite_rate},
    ).values()
    yield Row(
        f"`identifinder tag` on the text {COPIES} times over, JSONL to JSONL",
        per_second(ours),
        f"{ours / peer:.1f} × CRFsuite",
    )


def threads(work: Workload) -> Iterator[Row]:
    warm_up(work)
    whole, half = _copies(work, COPIES), _copies(work, COPIES // 2)

    def two_processes() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(partial(_tag, work, half), ["first", "second"]))

    one, two, processes = in_turn(
        work.repeats,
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
    warm_up(work)
    ours, peer = in_turn(
        2 * work.repeats + 1,
        {
            "ours": lambda: run(tag_command(work), [SENTENCE]).seconds,
            "peer": lambda: run([sys.executable, "-c", _SPACY_COMMAND], [SENTENCE]).seconds,
        },
    ).values()
    yield Row(
        "The whole process on one sentence", f"{ours:.2f} s", f"{ours / peer:.2f} of spaCy's time"
    )


def first_run(work: Workload) -> Iterator[Row]:
    empty_cache = {"NUMBA_CACHE_DIR": str(work.scratch / "compiled")}
    process = run(tag_command(work), [SENTENCE], empty_cache)
    said = " / ".join(process.error_output.splitlines())
    yield Row("The first run ever", f"{process.seconds:.1f} s", f'prints "{said}"')


def _copies(work: Workload, count: int) -> Path:
    path = work.scratch / f"{count}-copies.jsonl"
    if not path.exists():
        path.write_bytes(records(work) * count)
    return path


def _tag(work: Workload, source: Path, output: str, *options: object) -> Process:
    return run(tag_command(work, source, "-o", work.scratch / output, *options))
