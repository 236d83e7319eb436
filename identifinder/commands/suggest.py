"""``identifinder suggest``."""

import argparse

from identifinder import formats
from identifinder.commands.shared import options
from identifinder.commands.shared.tagging import load_tagger, name_list, read_name_lists
from identifinder.errors import InputError
from identifinder.support.progress import track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    add = parser.add_argument
    add(
        "-m",
        "--model",
        default="auto",
        help="the model to improve, or none (default: none with --terms, else the shipped model "
        "of the text's language)",
    )
    add(
        "--terms",
        type=name_list,
        action="append",
        default=[],
        metavar="LABEL=FILE",
        help="examples of a class's names, one a line",
    )
    add(
        "--skip",
        action="append",
        default=[],
        metavar="FILE",
        help="leave out the text of this file or folder, which is labelled already",
    )
    add("-n", type=int, default=100, metavar="N", help="how many to suggest (default: 100)")
    add("--whole", action="store_true", help="choose whole documents, not sentences")
    options.add_output_arguments(parser, row_per="document")


def run(arguments: argparse.Namespace) -> None:
    from identifinder.suggestion import suggest

    model = arguments.model
    if labels := options.only_labels(arguments):
        if model in ("auto", "none"):
            raise InputError("--only-labels chooses among a model's labels: name it with -m")
        model = load_tagger(model).only_labels(labels)
    # The collection's format and keys are not those of the labelled files.
    labelled = formats.stream(arguments.skip, skip_bad=arguments.skip_bad)
    chosen = suggest(
        track(options.input_documents(arguments), "Reading", "documents"),
        model,
        n=arguments.n,
        terms=read_name_lists(arguments.terms),
        skip=labelled,
        whole=arguments.whole,
    )
    options.write_documents(chosen, arguments)
