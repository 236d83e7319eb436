"""``identifinder train``."""

import argparse
import time
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from identifinder import formats
from identifinder.commands.shared import options
from identifinder.commands.shared.tagging import collector_paused, name_list, read_name_lists
from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.presets import DEFAULT_PRESET, PRESETS
from identifinder.support.progress import announce, track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    parser.add_argument(
        "--dev",
        action="append",
        metavar="FILE",
        help="choose settings on this, not a held-out tenth",
    )
    parser.add_argument(
        "--partial",
        action="append",
        default=[],
        metavar="FILE",
        help="more labelled data, where a label that the file never uses is unknown, not absent",
    )
    parser.add_argument(
        "--licence", default="", metavar="TEXT", help="the data's terms, for the model to carry"
    )
    parser.add_argument(
        "--self-contained",
        action="store_true",
        help="put a copy of a shipped lexicon in the file, in place of its checksum",
    )
    add_training_arguments(parser)


@collector_paused()
def run(arguments: argparse.Namespace) -> None:
    started = time.perf_counter()
    documents: list[Document] = []
    if arguments.files or not arguments.partial:
        documents += track(options.input_documents(arguments), "Reading", "documents")
    for path in arguments.partial:
        documents += _partly_labelled(list(options.input_documents(arguments, [path])))
    dev = arguments.dev and list(options.input_documents(arguments, arguments.dev))
    from identifinder.training import train

    tagger = train(documents, dev=dev, licence=arguments.licence, **training_options(arguments))
    tagger.save(arguments.output, self_contained=arguments.self_contained)
    seconds = time.perf_counter() - started
    announce(f"Wrote {arguments.output} in {seconds:.1f} s, with {', '.join(tagger.labels)}.")


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("training").add_argument
    add("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="default: %(default)s")
    add(
        "--lexicon",
        default="auto",
        help="en, es, multilingual, a file or none; any of these starts from no shipped model "
        "(default: the one that fits)",
    )
    add(
        "--unlabelled",
        action="append",
        default=[],
        metavar="FILE",
        help="raw text for the informativeness statistics",
    )
    add(
        "--gazetteer",
        type=name_list,
        action="append",
        default=[],
        metavar="LABEL=FILE",
        help="names, one a line, as evidence for the model to weigh",
    )
    add("--case", choices=("lower", "upper", "speech"), help="train for text without case")
    add(
        "--base",
        default="auto",
        metavar="MODEL",
        help="a model to improve, whose classes stay; or none, to start from nothing (default: "
        "start from the shipped model of the text's language, and keep only your labels)",
    )
    add(
        "--match",
        type=_match,
        action="append",
        default=[],
        metavar="LABEL=CLASS",
        help="take one of your labels for this class of the base model",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="sets the order of the sentences and the dropout",
    )


def training_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Keywords for ``identifinder.train``, good for any number of calls."""
    return {
        **{
            name: getattr(arguments, name) for name in ("preset", "lexicon", "case", "base", "seed")
        },
        "match": _matches(arguments.match),
        "unlabelled": _RawText(arguments) if arguments.unlabelled else (),
        "gazetteers": read_name_lists(arguments.gazetteer),
    }


def _match(text: str) -> tuple[str, str]:
    label, _, name_class = text.rpartition("=")
    if not (label and name_class):
        raise argparse.ArgumentTypeError(f"{text!r} is not LABEL=CLASS, as in Patient=PERSON")
    return label, name_class


def _matches(pairs: list[tuple[str, str]]) -> dict[str, str]:
    matches = dict(pairs)
    for label, name_class in pairs:
        if matches[label] != name_class:
            raise InputError(f"--match gives {label} two classes: choose one")
    return matches


class _RawText:
    """Streams the ``--unlabelled`` files. The labelled files' format and keys do not apply."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments

    def __iter__(self) -> Iterator[Document]:
        given = self._arguments
        return formats.stream(
            given.unlabelled, encoding=given.encoding, split=given.split, skip_bad=given.skip_bad
        )


def _partly_labelled(documents: list[Document]) -> list[Document]:
    used = frozenset(entity.label for document in documents for entity in document.entities)
    return [replace(d, classes=used) if d.classes is None else d for d in documents]
