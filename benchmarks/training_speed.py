"""Training time and memory beside CRFsuite, on one core with a warm compile cache."""

import argparse
import random
import string
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

import identifinder
from benchmarks import corpora, peers
from benchmarks.markdown import print_table
from benchmarks.timing import IDENTIFINDER, Process, run, seconds
from identifinder import Document

PRESETS = ("classic", "informative", "full")
ROWS = ("command", "in-process", "scaling")
COPIES = 10
_CHANGED_LETTERS = 4


def median_run(repeats: int, command: Sequence[object]) -> Process:
    return sorted(run(command) for _ in range(repeats))[repeats // 2]


def train_command(data: Path, preset: str) -> list[object]:
    return [*IDENTIFINDER, "train", data, "--preset", preset, "-o", data.with_suffix(".idf")]


def whole_commands(data: Path, repeats: int) -> Iterator[list[str]]:
    output = data.with_suffix(".crfsuite")
    peer = median_run(repeats, [sys.executable, "-m", "benchmarks.peers", data, "-o", output])
    yield ["CRFsuite", f"{peer.seconds:.1f}", f"{peer.peak_megabytes:.0f}", "1"]
    for preset in PRESETS:
        ours = median_run(repeats, train_command(data, preset))
        ratio = peer.seconds / ours.seconds
        yield [preset, f"{ours.seconds:.1f}", f"{ours.peak_megabytes:.0f}", f"{ratio:.1f}"]


def in_process(documents: list[Document], scratch: Path, repeats: int) -> Iterator[list[str]]:
    def median_seconds(work: partial) -> float:
        return sorted(seconds(work) for _ in range(repeats))[repeats // 2]

    peer = median_seconds(partial(peers.train_crfsuite, documents, scratch / "model.crfsuite"))
    yield ["CRFsuite", f"{peer:.2f}", "1"]
    for preset in PRESETS:
        identifinder.train(documents[: len(documents) // 10], preset=preset)
        ours = median_seconds(partial(identifinder.train, documents, preset=preset))
        yield [preset, f"{ours:.2f}", f"{peer / ours:.1f}"]


def multiplied(documents: list[Document]) -> Iterator[Document]:
    """Copies with a few letters exchanged, so that the vocabulary grows as with new text."""
    yield from documents
    for copy in range(1, COPIES):
        letters = "".join(random.Random(copy).sample(string.ascii_lowercase, _CHANGED_LETTERS))
        table = str.maketrans(letters, letters[::-1])
        for document in documents:
            names = [replace(name, text=name.text.translate(table)) for name in document.entities]
            yield replace(document, text=document.text.translate(table), entities=names)


def scaling(documents: list[Document], data: Path) -> Iterator[list[str]]:
    large = data.with_stem("large")
    identifinder.write(multiplied(documents), large, format="conll")
    for preset in ("classic", "full"):
        once, many = run(train_command(data, preset)), run(train_command(large, preset))
        times = [once.seconds, many.seconds, many.seconds / once.seconds]
        yield [preset, *(f"{time:.1f}" for time in times), f"{many.peak_megabytes:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpora", nargs="+", choices=corpora.NAMES, default=["conll2002-es", "uner-en-ewt"]
    )
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--repeats", type=int, default=1, help="runs to take the median of")
    parser.add_argument("--share", type=float, default=1, help="use this part of the train split")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "train.conll"
        for number, corpus in enumerate(arguments.corpora):
            documents = corpora.load(corpus, "train")
            documents = documents[: round(len(documents) * arguments.share)]
            identifinder.write(documents, data, format="conll")
            if number == 0:
                for preset in PRESETS:
                    run(train_command(data, preset))  # Fills the compile cache.
            if "command" in arguments.rows:
                print_table(
                    f"The whole command on {corpus}, from a CoNLL file to a saved model:",
                    ["System", "Seconds", "Peak MB", "Times faster"],
                    whole_commands(data, arguments.repeats),
                )
            if "in-process" in arguments.rows:
                print_table(
                    f"In a running process on {corpus}, from documents to a model:",
                    ["System", "Seconds", "Times faster"],
                    in_process(documents, Path(folder), arguments.repeats),
                )
            if "scaling" in arguments.rows and number == 0:
                print_table(
                    f"The whole command on {COPIES} copies of {corpus}, each with new words:",
                    ["Preset", "Seconds, one copy", "Seconds, all", "Times as long", "Peak MB"],
                    scaling(documents, data),
                )


if __name__ == "__main__":
    main()
