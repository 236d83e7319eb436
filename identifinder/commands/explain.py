"""``identifinder explain``."""

import argparse
import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from identifinder.commands.shared.tagging import add_model_argument, load_tagger
from identifinder.errors import InputError
from identifinder.support.terminal import printable, table

if TYPE_CHECKING:
    from identifinder.tagger.explanation import Choice, TokenExplanation

# Each token's runner-up is a search of its whole sentence.
_LONGEST_TEXT = 3000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="-", help="none, or -, is standard input")
    add_model_argument(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON object for each token")


def run(arguments: argparse.Namespace) -> None:
    text = arguments.text
    if text == "-":
        from identifinder.formats import read

        text = "".join(document.text for document in read("-", format="text"))
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"explain takes up to {_LONGEST_TEXT:,} characters, not {len(text):,}")
    contents = load_tagger(arguments.model)._contents
    from identifinder.tagger.explanation import explain

    tokens = list(explain(contents, text))
    if arguments.json:
        sys.stdout.writelines(json.dumps(asdict(token)) + "\n" for token in tokens)
    elif tokens:
        print(
            "\n\n".join(
                [_overview(tokens), *(_details(token) for token in tokens if not token.by_rule)]
            )
        )


def _overview(tokens: "list[TokenExplanation]") -> str:
    header = ["token", "class", "runner-up", "word feature", "known", "informativeness", "lead"]
    rows = [
        [
            token.text,
            _name(token.chosen),
            _name(token.runner_up),
            token.word_feature,
            "yes" if token.known else "no",
            token.informativeness or "-",
            "by rule"
            if token.by_rule
            else f"{token.chosen.sentence_score - token.runner_up.sentence_score:.2f}",
        ]
        for token in tokens
    ]
    return table(header, rows, text_columns=6)


def _details(token: "TokenExplanation") -> str:
    chosen, other = token.chosen, token.runner_up
    scores = {name: (score, other.parts[name]) for name, score in chosen.parts.items()}
    scores = {name: pair for name, pair in scores.items() if any(pair)}
    own = sum(chosen.parts.values()), sum(other.parts.values())
    scores["other tokens"] = chosen.sentence_score - own[0], other.sentence_score - own[1]
    scores["sentence"] = chosen.sentence_score, other.sentence_score
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{a - b:+.2f}"] for name, (a, b) in scores.items()]
    return table([printable(f'"{token.text}"'), _name(chosen), _name(other), "lead"], rows)


def _name(choice: "Choice") -> str:
    return "O" if choice.label is None else f"{'B' if choice.opens else 'I'}-{choice.label}"
