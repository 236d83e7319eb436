"""``identifinder info``."""

import argparse
import json
import re
from collections import Counter
from typing import Any

from identifinder.commands.shared.tagging import load_tagger
from identifinder.support.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="MODEL", help="a shipped one or a file (default: en)"
    )
    parser.add_argument("-m", "--model", default="en", help="the same as MODEL")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> None:
    facts = _facts(arguments.name or arguments.model)
    if arguments.json:
        print(
            json.dumps(
                {re.sub("[ -]", "_", name.lower()): fact for name, fact in facts.items()}, indent=2
            )
        )
        return
    width = max(map(len, facts)) + 2
    for name, fact in facts.items():
        print(printable(name.ljust(width) + _shown(name, fact).replace("\n", "\n" + " " * width)))


def _facts(model: str) -> dict[str, Any]:
    tagger = load_tagger(model)
    described = tagger._description
    return {
        "preset": described.preset,
        "labels": tagger.labels,
        "labels written": tuple(described.only_labels) or "all",
        "quantity rules": described.quantities or "none",
        "case": described.case or "mixed",
        "training sentences": described.sentences,
        "training tokens": described.tokens,
        "training names": described.names,
        "held-out F1": described.held_out_f1,
        "always tagged": {label: len(names) for label, names in described.always_tag.items()},
        "never tagged": len(described.never_tag),
        "patterns": dict(Counter(label for label, _ in described.patterns)),
        "licence": described.licence or None,
        **tagger._contents.model.summary(),
    }


def _shown(name: str, fact: Any) -> str:
    if isinstance(fact, dict):
        return ", ".join(f"{label} {count:,}" for label, count in fact.items()) or "none"
    if isinstance(fact, tuple):
        return ", ".join(fact)
    if isinstance(fact, int):
        return f"{fact:,}"
    if name == "held-out F1" and fact is not None:
        return f"{100 * fact:.1f}"
    return "not recorded" if fact is None else str(fact)
