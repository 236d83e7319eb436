"""``identifinder redact``."""

import argparse
from pathlib import Path
from typing import get_args

from identifinder.commands.shared import options, tagging
from identifinder.errors import InputError
from identifinder.formats.registry import WRITERS
from identifinder.redaction.finding.classes import CLASSES
from identifinder.redaction.options import RECALL, Style


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("redacting", "No automatic redaction is complete.").add_argument
    add(
        "--style",
        choices=get_args(Style),
        default="label",
        help="[PERSON] (the default), [PERSON_1], ***** or a made-up name",
    )
    add("--key", metavar="FILE", help="a secret that gives a name the same stand-in in every run")
    add(
        "--classes",
        type=options.comma_list,
        metavar="A,B",
        help=f"hide only these, between commas, of {', '.join(CLASSES)} and the model's labels",
    )
    add(
        "--keep",
        type=options.comma_list,
        default=[],
        metavar="A,B",
        help="do not hide these classes",
    )
    add(
        "--columns",
        "--fields",
        type=options.comma_list,
        action="extend",
        default=[],
        metavar="A,B",
        help="the columns or JSON keys to search, between commas, or '*' (default: the text's)",
    )
    add("--report", metavar="FILE", help="write a page for review; it holds the originals")
    add = parser.add_argument_group("writing").add_argument
    add(
        "--to",
        choices=WRITERS,
        metavar="FORMAT",
        help=f"one of {', '.join(WRITERS)} (default: the input's format)",
    )
    add("-o", "--output", metavar="OUT", help="write this file or folder, whole or not at all")
    options.add_input_arguments(parser)
    tagging.add_model_argument(parser)
    tagging.add_tagging_arguments(parser)
    parser.set_defaults(recall=RECALL, writes_folders=True)


def run(arguments: argparse.Namespace) -> None:
    paths, reading = options.input_paths(arguments), options.read_options(arguments)
    if arguments.adapt and "-" in paths:
        raise InputError("--adapt reads the input twice, so it needs a file and not a pipe")
    key = Path(arguments.key).read_bytes() if arguments.key else None
    documents = options.input_documents(arguments) if arguments.adapt else ()
    with tagging.collector_paused():
        from identifinder.redaction import Redactor, redact_files

    redactor = Redactor(
        tagging.prepared_tagger(arguments.model, arguments, documents),
        style=arguments.style,
        key=key,
        classes=arguments.classes or reading.pop("only_labels"),
        keep=arguments.keep,
        **tagging.tagging_options(arguments),
    )
    redact_files(
        paths,
        arguments.output or "-",
        redactor,
        columns=arguments.columns,
        to=arguments.to,
        report=arguments.report,
        **reading,
    )
