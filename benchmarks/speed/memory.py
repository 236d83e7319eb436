"""The rows on memory: long streams, and one long document."""

import json
import re
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.speed.whole_process import records, tag, warm_up
from benchmarks.speed.workload import Row, Workload
from benchmarks.timing import Process

STREAM_BYTES = 1_000_000_000
DOCUMENT_BYTES = 100_000_000
_WORD_LENGTH, _THREADS = 12, 4


def streams(work: Workload) -> Iterator[Row]:
    warm_up(work)
    lines = records(work).splitlines(keepends=True)
    size = round(STREAM_BYTES * work.share)

    def repeated_documents() -> Iterator[bytes]:
        while True:
            yield from lines

    def peaks(source: Callable[[], Iterator[bytes]], size: int) -> Row:
        small, large = (
            tag(work, feed=_up_to(limit, source())).peak_megabytes for limit in (size // 10, size)
        )
        what = "many documents" if source is repeated_documents else "ever-new words"
        return Row(
            f"Peak memory on {size / 1e6:,.0f} MB of {what}",
            f"{large:.0f} MB",
            f"{large / small - 1:+.1%} on a tenth of it",
        )

    def per_thread() -> float:
        one, more = (
            tag(work, "--threads", count, feed=_up_to(size // 10, repeated_documents()))
            for count in (1, _THREADS)
        )
        return (more.peak_megabytes - one.peak_megabytes) / (_THREADS - 1)

    yield peaks(repeated_documents, size)
    yield peaks(_new_words, size // 10)
    yield Row(f"More for each thread, up to {_THREADS}", f"{per_thread():.0f} MB")


def long_document(work: Workload) -> Iterator[Row]:
    warm_up(work)
    unbroken = re.sub(r"[\s.!?]+", " ", " ".join(work.speed_text.texts)).encode()
    size = round(DOCUMENT_BYTES * work.share)
    source, output = work.scratch / "long.txt", work.scratch / "long.jsonl"

    def tag_part(size: int) -> Process:
        content = unbroken * (size // len(unbroken) + 1)
        source.write_bytes(content[: content.rindex(b" ", 0, size)])
        return tag(work, source, "-o", output)

    small, large = tag_part(size // 10), tag_part(size)
    text, entities = source.read_text("utf-8"), json.loads(output.read_bytes())["entities"]
    wrong = sum(text[entity["start"] : entity["end"]] != entity["text"] for entity in entities)
    yield Row(
        f"One {size / 1e6:.0f} MB document with no line break or full stop",
        f"{large.seconds:.1f} s, {large.peak_megabytes:.0f} MB, "
        f"{wrong} of {len(entities):,} offsets wrong",
        f"{large.seconds / small.seconds:.1f} × the time of a tenth of it, "
        f"{large.peak_megabytes * 1e6 / size:.1f} × its size",
    )


def _up_to(size: int, pieces: Iterator[bytes]) -> Iterator[bytes]:
    while size > 0:
        yield (piece := next(pieces))
        size -= len(piece)


def _new_words() -> Iterator[bytes]:
    """Records of random words, in sentences of twenty."""
    generator = np.random.default_rng(0)
    while True:
        letters = generator.integers(ord("a"), ord("z") + 1, (50, 20, _WORD_LENGTH + 1), np.uint8)
        letters[:, :, -1] = ord(" ")
        letters[:, 0, 0] -= ord("a") - ord("A")
        letters[:, -1, -2] = ord(".")
        yield b'{"text": "%b"}\n' % letters.tobytes()
