"""The command line. Each command is a module with ``add_arguments`` and ``run``."""

import argparse
import errno
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module

from identifinder import __version__
from identifinder.commands.shared import destinations
from identifinder.errors import IdentifinderError, IdentifinderWarning
from identifinder.support import streams
from identifinder.support.progress import showing_progress
from identifinder.support.terminal import printable

COMMANDS = {
    "tag": "find the names in text",
    "names": "list the people, organisations and places that texts mention",
    "redact": "hide the personal data in files",
    "train": "train a model on labelled files",
    "suggest": "choose the sentences that are most worth labelling",
    "serve": "tag and redact over HTTP, and be a Label Studio backend that learns",
    "evaluate": "score a model, or any system's output, against labelled files",
    "explain": "show why each token got its class",
    "convert": "rewrite files in another format",
    "check": "list the problems in labelled files",
    "info": "show what a model holds",
    "score": "rank a collection's words by informativeness",
    "lexicon": "build a lexicon from raw text",
    "compile": "compile everything ahead of time, as when building an image",
    "benchmark": "compare the presets with the RLSC baseline on a labelled corpus",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if argv == sys.argv[1:] and threading.current_thread() is threading.main_thread():
        streams.unwind_on_signals()
    closed = streams.prepare()
    try:
        with redirect_stderr(streams.Unfailing(sys.stderr)):
            return _run(argv, closed)
    finally:
        streams.settle(sys.stdout)


def _run(argv: Sequence[str], closed: list[str]) -> int:
    try:
        parser = _parser(argv[0] if argv else None)
        if not argv:
            parser.exit(2, parser.format_help())
        arguments = parser.parse_args(argv)
        with warnings.catch_warnings(), showing_progress(not arguments.quiet):
            warnings.simplefilter("always", IdentifinderWarning)
            warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
            destinations.check(arguments.parser, arguments)
            status: int | None = arguments.run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return 130
    except IdentifinderError as error:
        _complain(str(error))
        return 1
    except OSError as error:
        if closed and error.errno == errno.EBADF:
            _complain(f"{' or '.join(closed)} is closed")
        else:
            _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    return status or 0


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="identifinder", description="Find names in text, and train models that do."
    )
    parser.add_argument("--version", action="version", version=f"identifinder {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        # A shortened flag would stop working as soon as a release added a similar one.
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
        )
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.add_argument("-q", "--quiet", action="store_true", help="show no progress")
            command.set_defaults(run=module.run, parser=command)
    return parser


def _complain(message: str) -> None:
    print(printable(message), file=sys.stderr)
