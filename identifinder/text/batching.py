"""Cutting a stream of documents into batches of bounded size, and working through them in order."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec

from identifinder.document import Document
from identifinder.text.scanner import is_segmented

# In characters. A longer text is tagged in passages, each a document to the model.
LONGEST_PASSAGE = 32_768
# Any more, and NumPy would put the tokens' keys in huge pages, most of which stay unused.
_BATCH_SIZE = 480_000
# What a document costs beside its text, so that a batch of empty ones ends too.
_DOCUMENT_SIZE = 50
# Only a document that comes with its tokens or sentences makes a longer one.
LONGEST_BATCH = _BATCH_SIZE + LONGEST_PASSAGE + _DOCUMENT_SIZE

# Where to cut, best first: a paragraph, a sentence, a line, between plain words, any space.
_CUTS = [
    re.compile(f".*{ending}", re.DOTALL)
    for ending in (r"\n\r?\n", r"[a-z]{5}[.!?]\s", r"[!?。]\s|.*\n", r" [a-z]+ (?=[a-z])", r"\s")
]

Result = TypeVar("Result")


class Passage(msgspec.Struct, frozen=True, gc=False):
    source: str | Document
    number: int  # of the source in the stream
    content: str | Document
    offset: int
    last: bool


def batches(sources: Iterable[str | Document]) -> Iterator[list[Passage]]:
    """Batches start small and grow, so that the first results do not wait for a slow source.

    If the source fails, what it gave until then comes out before its error.
    """
    batch: list[Passage] = []
    size, limit = 0, 1
    try:
        for passage, length in _passages(sources):
            batch.append(passage)
            size += length + _DOCUMENT_SIZE
            if size >= limit:
                yield batch
                batch, size, limit = [], 0, min(4 * size, _BATCH_SIZE)
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def in_order(
    work: Callable[[list[Passage]], Result], stream: Iterator[list[Passage]], threads: int
) -> Iterator[tuple[list[Passage], Result]]:
    """Each batch with its result. The pool lives for one call: a kept one hangs after a fork."""
    if threads == 1:
        for batch in stream:
            yield batch, work(batch)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[tuple[list[Passage], Future[Result]]] = deque()

    def finished(keep: int) -> Iterator[tuple[list[Passage], Result]]:
        while len(pending) > keep:
            batch, future = pending.popleft()
            yield batch, future.result()

    pool = ThreadPoolExecutor(threads)
    try:
        while True:
            try:
                batch = next(stream)
            except StopIteration:
                break
            except Exception:
                yield from finished(0)
                raise
            pending.append((batch, pool.submit(work, batch)))
            yield from finished(2 * threads)
        yield from finished(0)
    finally:
        pool.shutdown(cancel_futures=True)


def cut_as_passages(pieces: Iterable[str]) -> Iterator[tuple[str, int, bool]]:
    """The passages of a text that comes in pieces, each with its offset and whether it is last."""
    text, offset = "", 0
    for piece in pieces:
        text, start = text + piece, 0
        while len(text) - start > LONGEST_PASSAGE:
            end = _passage_end(text, start)
            yield text[start:end], offset + start, False
            start = end
        text, offset = text[start:], offset + start
    yield text, offset, True


def _passages(sources: Iterable[str | Document]) -> Iterator[tuple[Passage, int]]:
    for index, source in enumerate(sources):
        if not isinstance(source, (str, Document)):
            raise TypeError(f"expected a string or a Document, not {type(source).__name__}")
        text = source if isinstance(source, str) else source.text
        if len(text) <= LONGEST_PASSAGE or is_segmented(source):
            yield Passage(source, index, source, 0, True), len(text)
            continue
        for content, offset, last in cut_as_passages([text]):
            yield Passage(source, index, content, offset, last), len(content)


def _passage_end(text: str, start: int) -> int:
    limit = start + LONGEST_PASSAGE
    for cut in _CUTS:
        if match := cut.match(text, limit - LONGEST_PASSAGE // 8, limit):
            return match.end()
    return limit
