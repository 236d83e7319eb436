"""``identifinder tag``."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from identifinder import quantities
from identifinder.commands.shared import options, tagging
from identifinder.document import Document
from identifinder.errors import warn
from identifinder.formats.io.outputs import document_format
from identifinder.support.arrivals import is_live, spells
from identifinder.support.progress import track

_SWITCH_SECONDS = 0.0002
_DOCUMENT_SIZE = 200  # what one costs beside its text, in characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    parser.set_defaults(split=None)
    tagging.add_model_argument(parser)
    parser.add_argument(
        "--confidence", action="store_true", help="give each entity a calibrated probability"
    )
    parser.add_argument(
        "--values", action="store_true", help="give dates, times, sums and percentages a value"
    )
    parser.add_argument(
        "--date-order", choices=("dmy", "mdy"), help="how to read 03/04/2021; implies --values"
    )
    tagging.add_tagging_arguments(parser)
    options.add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    typed = arguments.files in ([], ["-"]) and sys.stdin.isatty()
    arguments.split = arguments.split or ("line" if typed else "file")
    values = arguments.date_order or arguments.values
    needs_whole = arguments.adapt or values
    in_parts = not needs_whole and document_format(arguments.output or "-", arguments.to) == "jsonl"
    documents: Iterable[Document] = options.input_documents(arguments, in_parts=in_parts)
    if arguments.adapt:
        documents = list(documents)
    tagger = tagging.prepared_tagger(arguments.model, arguments, documents)
    if labels := options.only_labels(arguments):
        tagger = tagger.only_labels(labels)
    if values and set(map(str.upper, tagger.labels)).isdisjoint(quantities.LABELS):
        warn(f"only {', '.join(quantities.LABELS)} get values, and the model has no such label")
    # A thread that ends a kernel waits this long for the GIL, while another reads and writes.
    sys.setswitchinterval(_SWITCH_SECONDS)
    tag_many = partial(
        tagger.tag_many,
        confidence=arguments.confidence,
        values=values,
        **tagging.tagging_options(arguments),
    )
    tagged = _promptly(tag_many, documents, arguments)
    # A bar would run through results that are shown on the same terminal.
    shown = arguments.output in (None, "-") and sys.stdout.isatty()
    options.write_documents(tagged if shown else track(tagged, "Tagging", "documents"), arguments)


def _promptly(
    process: Callable[[Iterable[Document]], Iterable[Document]],
    documents: Iterable[Document],
    arguments: argparse.Namespace,
) -> Iterable[Document]:
    """``process(documents)``, but from a pipe or terminal no answer waits for later input."""
    if arguments.output not in (None, "-") or not any(map(is_live, arguments.files or ["-"])):
        return process(documents)

    def answers() -> Iterator[Document]:
        for spell in spells(documents, lambda document: len(document.text) + _DOCUMENT_SIZE):
            yield from process(spell)
            sys.stdout.flush()

    return answers()
