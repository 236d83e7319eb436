"""``identifinder convert``: rewrite files in another format."""

import argparse

from identifinder.commands.shared import options
from identifinder.support.progress import track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    options.add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    documents = track(options.input_documents(arguments), "Converting", "documents")
    options.write_documents(documents, arguments)
