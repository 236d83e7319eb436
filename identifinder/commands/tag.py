"""``identifinder tag``."""

import argparse
import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from identifinder import formats, quantities
from identifinder.commands import options
from identifinder.document import Document
from identifinder.errors import warn
from identifinder.formats.io.outputs import document_format
from identifinder.support.arrivals import is_live, spells
from identifinder.support.progress import track

if TYPE_CHECKING:
    from identifinder.tagger.tagger import Tagger

_SWITCH_SECONDS = 0.0002
_DOCUMENT_SIZE = 200  # what one costs beside its text, in characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    parser.set_defaults(split=None)
    add_model_argument(parser)
    parser.add_argument(
        "--confidence", action="store_true", help="give each entity a calibrated probability"
    )
    parser.add_argument(
        "--values", action="store_true", help="give dates, times, sums and percentages a value"
    )
    parser.add_argument(
        "--date-order", choices=("dmy", "mdy"), help="how to read 03/04/2021; implies --values"
    )
    add_tagging_arguments(parser)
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
    tagger = prepared_tagger(arguments.model, arguments, documents)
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
        **tagging_options(arguments),
    )
    tagged = promptly(tag_many, documents, arguments)
    # A bar would run through results that are shown on the same terminal.
    shown = arguments.output in (None, "-") and sys.stdout.isatty()
    options.write_documents(tagged if shown else track(tagged, "Tagging", "documents"), arguments)


def promptly(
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


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    choices = "en (the default), es, de, fr, pt or a model file"
    parser.add_argument("-m", "--model", default="en", help=choices)


def add_tagging_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tagging").add_argument
    add(
        "--min-confidence", type=float, default=0.0, metavar="P", help="leave out less likely names"
    )
    add(
        "--recall",
        type=float,
        default=0.0,
        metavar="R",
        help="1 to 3 finds more names; below 0 finds fewer (default: %(default)s)",
    )
    add(
        "--always-tag",
        type=name_list,
        action="append",
        default=[],
        metavar="LABEL=FILE",
        help="always find the names in FILE, one a line",
    )
    add(
        "--never-tag",
        action="append",
        default=[],
        metavar="FILE",
        help="never find the names in FILE, one a line",
    )
    add(
        "--pattern",
        type=labelled_pattern,
        action="append",
        default=[],
        metavar="LABEL=REGEX",
        help="also find what a regular expression matches",
    )
    add("--exact", action="store_true", help="score every token, however unlikely a name: slower")
    add("--adapt", action="store_true", help="first take word statistics from the whole input")
    add("--threads", type=int, default=1, metavar="N", help="the output is the same for any N")


def tagging_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Keywords for ``Tagger.tag_many``."""
    return {name: getattr(arguments, name) for name in ("min_confidence", "recall", "threads")}


def prepared_tagger(
    model: "str | Tagger", arguments: argparse.Namespace, documents: Iterable[Document]
) -> "Tagger":
    """A tagger with the user's rules and ``--adapt`` applied; only that reads ``documents``."""
    tagger = load_tagger(model) if isinstance(model, str) else model
    if arguments.exact:
        tagger = tagger.exact()
    if arguments.always_tag:
        tagger = tagger.always_tag(read_name_lists(arguments.always_tag))
    for path in arguments.never_tag:
        tagger = tagger.never_tag(formats.read_lines(path))
    for label, pattern in arguments.pattern:
        tagger = tagger.with_pattern(label, pattern)
    return tagger.adapt(documents) if arguments.adapt else tagger


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing numba and reading a corpus make many lasting objects, which it would search."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@collector_paused()
def load_tagger(model: str) -> "Tagger":
    from identifinder.tagger.tagger import load

    return load(model)


def name_list(argument: str, what: str = "FILE") -> tuple[str, str]:
    label, _, value = argument.partition("=")
    if not label or not value:
        raise argparse.ArgumentTypeError(f"expected LABEL={what}, not {argument!r}")
    return label, value


def labelled_pattern(argument: str) -> tuple[str, str]:
    return name_list(argument, "REGEX")


def read_name_lists(lists: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for label, path in lists:
        names.setdefault(label, []).extend(formats.read_lines(path))
    return names
