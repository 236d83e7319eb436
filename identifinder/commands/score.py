"""``identifinder score``: rank a collection's words by informativeness."""

import argparse
import sys
from pathlib import Path
from typing import BinaryIO

from identifinder.commands import options
from identifinder.files import atomic_write
from identifinder.progress import announce, track

# Listed here as well as in informativeness.scores, since importing that would load numba.
RANKINGS = [
    "idf_mixture",
    "idf_ridf",
    "mixture",
    "ridf",
    "idf",
    "xi",
    "z",
    "gain",
    "frequency",
    "documents",
]
_ROWS_ON_A_TERMINAL = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    add = parser.add_argument
    add(
        "--by",
        choices=RANKINGS,
        default="idf_mixture",
        metavar="SCORE",
        help=f"rank by one of {', '.join(RANKINGS)} (default: %(default)s)",
    )
    add(
        "--top",
        type=whole_number,
        metavar="N",
        help=f"keep N words, or all with 0 (default: all; {_ROWS_ON_A_TERMINAL} in a table)",
    )
    add(
        "--min-count",
        type=whole_number,
        default=1,
        metavar="N",
        help="leave out words that occur fewer than N times",
    )
    add(
        "--passages",
        type=whole_number,
        metavar="N",
        help="take passages of about N tokens as the documents, or with 0 keep the input's own "
        "(default: passages only where document boundaries are missing)",
    )
    add(
        "--to",
        choices=("jsonl", "tsv", "table"),
        help="default: a table on a terminal, tsv if OUT ends in .tsv, else jsonl",
    )
    add("-o", "--output", metavar="OUT", help="write here, whole or not at all")


def run(arguments: argparse.Namespace) -> None:
    output = None if arguments.output in (None, "-") else Path(arguments.output)
    if output is None:
        _write(arguments, sys.stdout.buffer, "table" if sys.stdout.isatty() else "jsonl")
    else:
        with atomic_write(output) as stream:
            _write(arguments, stream, "tsv" if output.suffix.lower() == ".tsv" else "jsonl")


def _write(arguments: argparse.Namespace, stream: BinaryIO, usual_format: str) -> None:
    from identifinder.informativeness import listing, score

    documents = track(options.input_documents(arguments), "counting", "documents")
    scores = score(documents, passages=arguments.passages)
    places = scores.ranking(arguments.by)
    places = places[scores.frequency[places] >= arguments.min_count]
    format = arguments.to or usual_format
    abridged = arguments.top is None and format == "table" and len(places) > _ROWS_ON_A_TERMINAL
    render = {"jsonl": listing.as_jsonl, "tsv": listing.as_tsv, "table": listing.as_table}[format]
    stream.writelines(
        render(scores, places[: _ROWS_ON_A_TERMINAL if abridged else arguments.top or None])
    )
    stream.flush()
    if abridged:
        announce(
            f"The first {_ROWS_ON_A_TERMINAL} of {len(places):,} words in "
            f"{scores.total_documents:,} documents, by {arguments.by}; --top N shows more."
        )


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)
