"""The input and output options that the commands share."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast, get_args

from identifinder import formats
from identifinder.document import Document
from identifinder.formats.io.outputs import open_output
from identifinder.formats.io.settings import OffsetUnit, RowPer, Split
from identifinder.formats.registry import READERS, WRITERS
from identifinder.support.files import StrPath
from identifinder.support.progress import announce


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add ``FILE...`` (as ``arguments.files``) and the options that say how to read it."""
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="files or folders; none, or -, is standard input"
    )
    add = parser.add_argument_group("reading", "Formats and encodings are detected.").add_argument
    add("--format", choices=READERS, metavar="FORMAT", help=f"one of {', '.join(READERS)}")
    add("--encoding", help="such as utf-8, cp1251 or shift_jis")
    add(
        "--split",
        choices=get_args(Split),
        default="file",
        help="what a document is in plain text (default: file; for tag on a terminal, line)",
    )
    for name, content in (("text", "text or tokens"), ("label", "spans or tags"), ("id", "id")):
        add(
            f"--{name}-key",
            f"--{name}-column",
            metavar="NAME",
            help=f"the JSON key, or the column's name or number, of the {content}",
        )
    add(
        "--id-labels",
        metavar="NAMES",
        help="the names of integer tags from 0 on: O,B-PER,I-PER or a file with one a line",
    )
    add("--only-labels", metavar="NAMES", help="keep only names with these labels: PER,ORG,PROP_*")
    add("--offsets", choices=get_args(OffsetUnit), help="what the spans' offsets count")
    add(
        "--keep-empty",
        action="store_true",
        help="take doccano and PubTator records without spans as free of names",
    )
    add("--skip-bad", action="store_true", help="report a bad record and go on")


def read_options(arguments: argparse.Namespace) -> formats.ReadOptions:
    given: Any = {name: getattr(arguments, name) for name in formats.ReadOptions.__annotations__}
    given |= {"id_labels": _names(arguments.id_labels), "only_labels": only_labels(arguments)}
    return cast(formats.ReadOptions, given)


def only_labels(arguments: argparse.Namespace) -> list[str] | None:
    return _names(arguments.only_labels)


def input_paths(arguments: argparse.Namespace) -> list[str]:
    if not arguments.files and sys.stdin.isatty():
        print("Reading standard input; end it with Ctrl-D.", file=sys.stderr)
    return arguments.files or ["-"]


def input_names(arguments: argparse.Namespace) -> str:
    return ", ".join(Path(path).name for path in arguments.files) or "standard input"


def input_documents(
    arguments: argparse.Namespace, files: Sequence[StrPath] | None = None, **more: Any
) -> Iterator[Document]:
    """The documents of ``FILE...``, or of other ``files`` read with the same options."""
    paths = input_paths(arguments) if files is None else files
    return formats.stream(paths, **read_options(arguments), **more)


def add_output_arguments(parser: argparse.ArgumentParser, row_per: RowPer = "name") -> None:
    parser.set_defaults(writes_documents=True)
    add = parser.add_argument_group("writing").add_argument
    add(
        "--to",
        choices=WRITERS,
        metavar="FORMAT",
        help=f"one of {', '.join(WRITERS)} (default: by OUT's suffix, else jsonl, "
        "or highlighted text on a terminal)",
    )
    add("-o", "--output", metavar="OUT", help="write here, whole or not at all")
    add(
        "--row-per",
        choices=get_args(RowPer),
        default=row_per,
        help="CSV and TSV: what a row is (default: %(default)s)",
    )
    add("--data-key", metavar="NAME", help="Label Studio: the text's key in a task's data")
    add("--from-name", metavar="NAME", help="Label Studio: the name of the <Labels> tag")
    add("--to-name", metavar="NAME", help="Label Studio: the name of the <Text> tag")


def write_documents(documents: Iterable[Document], arguments: argparse.Namespace) -> None:
    formats.write(
        documents,
        arguments.output or "-",
        format=arguments.to,
        data_key=arguments.data_key,
        from_name=arguments.from_name,
        to_name=arguments.to_name,
        row_per=arguments.row_per,
    )


def write_report(page: str, arguments: argparse.Namespace) -> None:
    with open_output(arguments.report) as stream:
        stream.write(page.encode())
    announce(f"Wrote {arguments.report}.")


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def comma_list(text: str) -> list[str]:
    if not (names := [name for item in text.split(",") if (name := item.strip())]):
        raise argparse.ArgumentTypeError("expected names between commas")
    return list(dict.fromkeys(names))


def _names(given: str | None) -> list[str] | None:
    """Names between commas, as typed or as Python prints a list, or a file of them."""
    if given is None:
        return None
    listed = ",".join(formats.read_lines(given)) if os.path.isfile(given) else given
    return [name for item in listed.split(",") if (name := item.strip(" []\"'"))]
