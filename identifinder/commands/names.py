"""``identifinder names``."""

import argparse
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

import msgspec

from identifinder.commands.shared import options, tagging
from identifinder.document import Document
from identifinder.formats.columns.entity_table import table_rows
from identifinder.formats.io.outputs import format_by_suffix, is_terminal, open_output
from identifinder.support.progress import announce, track
from identifinder.support.terminal import table

if TYPE_CHECKING:
    from identifinder.mentions import Name

_ROWS_ON_A_TERMINAL = 50
_BETWEEN_ALIASES = "; "


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    tagging.add_model_argument(parser)
    tagging.add_tagging_arguments(parser)
    add = parser.add_argument_group("writing").add_argument
    add(
        "--to",
        choices=("tsv", "csv", "jsonl"),
        help="default: by OUT's suffix, else jsonl, or the top of the table on a terminal",
    )
    add("-o", "--output", metavar="OUT", help="write here, whole or not at all")


def run(arguments: argparse.Namespace) -> None:
    path = arguments.output or "-"
    usual = "table" if is_terminal(path) else "jsonl"
    suffixes = {".tsv": "tsv", ".csv": "csv", ".jsonl": "jsonl"}
    format = arguments.to or format_by_suffix(path, suffixes, usual)
    documents: Iterable[Document] = options.input_documents(arguments)
    if arguments.adapt:
        documents = list(documents)
    tagger = tagging.prepared_tagger(arguments.model, arguments, documents)
    if labels := options.only_labels(arguments):
        tagger = tagger.only_labels(labels)
    from identifinder.mentions import names

    rows = names(
        track(documents, "Tagging", "documents"), tagger, **tagging.tagging_options(arguments)
    )
    with open_output(path) as stream:
        stream.writelines(line.encode(errors="replace") for line in _lines(rows, format))
    if format == "table" and len(rows) > _ROWS_ON_A_TERMINAL:
        announce(f"The top {_ROWS_ON_A_TERMINAL} of {len(rows):,} names; -o or --to writes all.")


def _lines(rows: "list[Name]", format: str) -> Iterator[str]:
    header = ["name", "label", "mentions", "documents", "aliases"]
    cells = (
        (r.name, r.label, r.mentions, r.documents, _BETWEEN_ALIASES.join(r.aliases)) for r in rows
    )
    if format == "jsonl":
        yield from (
            json.dumps(msgspec.structs.asdict(row), ensure_ascii=False) + "\n" for row in rows
        )
    elif format == "table":
        shown = [
            [n, label, aliases[:60], f"{m:,}", f"{d:,}"]
            for n, label, m, d, aliases in islice(cells, _ROWS_ON_A_TERMINAL)
        ]
        yield table(["name", "label", "aliases", "mentions", "documents"], shown, 3) + "\n"
    else:
        yield from (table_rows([row], format) for row in chain([header], cells))
