"""``identifinder lexicon``: build a lexicon from raw text."""

import argparse
from pathlib import Path

from identifinder.commands.shared.options import add_input_arguments, input_documents
from identifinder.lexicon.contents import DIMENSIONS
from identifinder.lexicon.defaults import DEFAULT_DIMENSIONS, DEFAULT_MAX_WORDS, DEFAULT_MIN_COUNT
from identifinder.support.progress import announce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="LEXICON", help="the file to write")
    add(
        "--dimensions",
        type=int,
        choices=DIMENSIONS,
        default=DEFAULT_DIMENSIONS,
        metavar="N",
        help="the length of the word vectors: a multiple of 16, up to 128 (default: %(default)s)",
    )
    add(
        "--max-words",
        type=int,
        default=DEFAULT_MAX_WORDS,
        metavar="N",
        help="keep the N most frequent words (default: %(default)s)",
    )
    add(
        "--min-count",
        type=int,
        default=DEFAULT_MIN_COUNT,
        metavar="N",
        help="leave out words that occur fewer than N times (default: %(default)s)",
    )
    add("--licence", default="", metavar="TEXT", help="terms and credits, for `info` to show")


def run(arguments: argparse.Namespace) -> None:
    from identifinder.lexicon.building import build_lexicon

    output: Path = arguments.output
    lexicon = build_lexicon(
        input_documents(arguments),
        name=output.stem,
        licence=arguments.licence,
        dimensions=arguments.dimensions,
        max_words=arguments.max_words,
        min_count=arguments.min_count,
    )
    lexicon.save(output)
    announce(f"Wrote {len(lexicon):,} words. Use them with: train --lexicon {output}")
