"""``identifinder serve``."""

import argparse
import logging
import os

from identifinder import formats
from identifinder.commands.shared.tagging import add_model_argument
from identifinder.errors import InputError
from identifinder.integrations.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: 127.0.0.1; off loopback, it needs a token")
    add("--port", type=int, default=9090, help="default: 9090; 0 takes any free one")
    add(
        "--learn",
        metavar="DIR",
        help="keep Label Studio's annotations in this folder, and retrain as they arrive",
    )
    add(
        "--token-file",
        metavar="FILE",
        help="holds the token or password that requests must carry (default: $IDENTIFINDER_TOKEN)",
    )


def run(arguments: argparse.Namespace) -> None:
    token = os.environ.get("IDENTIFINDER_TOKEN")
    if arguments.token_file:
        if len(lines := formats.read_lines(arguments.token_file)) != 1:
            raise InputError("expected the token alone, on one line", arguments.token_file)
        token = lines[0]
    logging.basicConfig(format="%(message)s")
    logging.getLogger("identifinder").setLevel(logging.WARNING if arguments.quiet else logging.INFO)
    serve(
        arguments.model,
        host=arguments.host,
        port=arguments.port,
        learn=arguments.learn,
        token=token or None,
    )
