"""The options of the commands that run a model, and the tagger that they describe."""

import argparse
import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from identifinder import formats
from identifinder.document import Document

if TYPE_CHECKING:
    from identifinder.tagger.tagger import Tagger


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
        type=_labelled_pattern,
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


def _labelled_pattern(argument: str) -> tuple[str, str]:
    return name_list(argument, "REGEX")


def read_name_lists(lists: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for label, path in lists:
        names.setdefault(label, []).extend(formats.read_lines(path))
    return names
