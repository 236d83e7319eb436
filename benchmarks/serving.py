"""Requests a second to ``identifinder serve``, and its bulk rate beside the library's.

The server is held to one core and the client to another. Each rate is given by the clock, and by
the server's own CPU time, which a busy machine disturbs less. Linux only.
"""

import argparse
import asyncio
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

import msgspec

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from benchmarks.timing import IDENTIFINDER, ONE_THREAD
from identifinder.text import tokenize
from identifinder.text.scanner import scan

CONNECTIONS = 8
SENTENCES = 5000
BULK_CHARACTERS = 500_000


@contextmanager
def running_server(*options: object, **environment: str) -> Iterator[tuple[subprocess.Popen, int]]:
    """The command's process, once it listens, and the free port that it took."""
    command = [*map(str, [*IDENTIFINDER, "serve", "--port", 0, *options])]
    variables = {**os.environ, **ONE_THREAD, **environment}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            said = ""
            while not (listening := re.search(r"Listening on \S+:(\d+)", said)):
                said += (line := process.stderr.readline())
                if not line:
                    raise RuntimeError(f"the server did not start:\n{said}")
            yield process, int(listening[1])
        finally:
            process.kill()


def request(texts: Sequence[str]) -> bytes:
    body = msgspec.json.encode({"texts": texts})
    head = b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body)


async def send(port: int, requests: Sequence[bytes], connections: int) -> None:
    """Each connection sends a request only when it has the whole reply to its last."""
    waiting = iter(requests)

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**24)
        for each in waiting:
            writer.write(each)
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(head.decode())
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        writer.close()

    await asyncio.gather(*(client() for _ in range(connections)))


def cpu_seconds(pid: int) -> float:
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def bulks(texts: Sequence[str]) -> Iterator[list[str]]:
    bulk, size = [], 0
    for text in texts:
        bulk.append(text)
        if (size := size + len(text)) >= BULK_CHARACTERS:
            yield bulk
            bulk, size = [], 0
    yield bulk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--documents", type=int, default=1500, help="of the speed text")
    arguments = parser.parse_args()

    texts = list(islice(corpora.speed_texts(), arguments.documents))
    tokens = sum(len(scan([text]).starts) for text in texts)
    sentences = (text[start:end] for text in texts for start, end in tokenize(text)[1])
    singles = [request([sentence]) for sentence in islice(sentences, SENTENCES)]
    large = [request(bulk) for bulk in bulks(texts)]
    tagger = identifinder.load()
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])
    with running_server() as (server, port):
        os.sched_setaffinity(0, cores[-1:])

        def served(requests: Sequence[bytes], connections: int) -> tuple[float, float]:
            before, start = cpu_seconds(server.pid), time.perf_counter()
            asyncio.run(send(port, requests, connections))
            return time.perf_counter() - start, cpu_seconds(server.pid) - before

        def in_process() -> tuple[float, float]:
            before, start = time.process_time(), time.perf_counter()
            for _ in tagger.tag_many(texts):
                pass
            return time.perf_counter() - start, time.process_time() - before

        # The first round fills both caches of words.
        _, *rounds = [
            (served(singles, CONNECTIONS), served(singles, 1), served(large, 1), in_process())
            for _ in range(arguments.repeats + 1)
        ]
    columns = []
    for clock in (0, 1):
        many, one, bulk, library = (median(each[row][clock] for each in rounds) for row in range(4))
        rates = (len(singles) / many, len(singles) / one, tokens / bulk, tokens / library)
        columns.append([*(f"{rate:,.0f}" for rate in rates), f"{library / bulk:.0%}"])
    names = (
        f"One sentence a request, {CONNECTIONS} connections: requests/s",
        "One sentence a request, one connection: requests/s",
        f"{BULK_CHARACTERS:,} characters a request: tokens/s",
        "`tag_many` on the same texts: tokens/s",
        "Bulk requests as a share of `tag_many`",
    )
    rows = zip(names, *columns, strict=True)
    print_table(f"{tokens:,} tokens:", ["", "By the clock", "By CPU time"], rows)


if __name__ == "__main__":
    main()
