"""``identifinder score``: rank a collection's words by informativeness."""

import argparse
from typing import IO

from identifinder.commands.shared import options
from identifinder.commands.shared.options import whole_number
from identifinder.formats.io.outputs import format_by_suffix, is_terminal, open_output
from identifinder.support.progress import announce, track

# Listed here as well as in informativeness.scores, since importing that would load numba.
_SCORES = ("idf_mixture", "idf_ridf", "mixture", "ridf", "idf", "xi", "z", "gain")
RANKINGS = [*_SCORES, "frequency", "documents"]
_ROWS_IN_A_TABLE = 30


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
        help=f"keep N words, or all with 0 (default: all; {_ROWS_IN_A_TABLE} in a table)",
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
    path = arguments.output or "-"
    usual = "table" if is_terminal(path) else "jsonl"
    format = arguments.to or format_by_suffix(path, {".tsv": "tsv"}, usual)
    with open_output(path) as stream:
        _write(arguments, stream, format)


def _write(arguments: argparse.Namespace, stream: IO[bytes], format: str) -> None:
    from identifinder.informativeness import listing, score

    documents = track(options.input_documents(arguments), "Counting", "documents")
    scores = score(documents, passages=arguments.passages)
    places = scores.ranking(arguments.by)
    places = places[scores.frequency[places] >= arguments.min_count]
    if format != "table":
        render = listing.as_tsv if format == "tsv" else listing.as_jsonl
        stream.writelines(render(scores, places[: arguments.top or None]))
        return
    # A person wants words, and a list's bullets or a table's bars are as bursty as any name.
    places = places[[any(map(str.isalnum, scores.words[place])) for place in places]]
    shown = places[: _ROWS_IN_A_TABLE if arguments.top is None else arguments.top or None]
    stream.write(listing.as_table(scores, shown))
    stream.flush()
    announce(
        f"The top {len(shown):,} of {len(places):,} words in {scores.total_documents:,} documents "
        f"by {arguments.by}, without punctuation; see --top, --by and --to."
    )
