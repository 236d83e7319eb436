"""``identifinder benchmark``: the presets against the RLSC baseline, on the same folds."""

import argparse
import json

import msgspec

from identifinder.commands.shared import options
from identifinder.commands.shared.options import comma_list, whole_number
from identifinder.errors import require
from identifinder.presets import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    add = parser.add_argument
    add(
        "--classes",
        type=comma_list,
        metavar="A,B",
        help="the labels that count as names, between commas (default: all)",
    )
    add(
        "--presets",
        type=_presets,
        default=list(PRESETS),
        metavar="A,B",
        help=f"the presets to run, or none (default: {','.join(PRESETS)})",
    )
    add(
        "--pos",
        default="auto",
        metavar="PIPELINE",
        help="a spaCy pipeline to give RLSC its parts of speech, or none "
        "(default: the corpus's column, else en_core_web_sm)",
    )
    add("--lexicon", default="auto", help="for the presets: as in train")
    add("--seed", type=whole_number, default=0, metavar="N", help="sets the folds (default: 0)")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--report", metavar="FILE.html", help="also write a page with the tables and plots")


def run(arguments: argparse.Namespace) -> None:
    for package in ("scipy", "matplotlib") if arguments.report else ("scipy",):
        require(package, "benchmark", "the benchmark")
    from identifinder.rlsc import experiment, tables

    results, points = experiment.benchmark(
        options.input_documents(arguments),
        arguments.presets,
        classes=arguments.classes,
        pos=arguments.pos,
        lexicon=arguments.lexicon,
        seed=arguments.seed,
    )
    if arguments.report:
        from identifinder.rlsc.report import page

        options.write_report(page(options.input_names(arguments), results, points), arguments)
    if arguments.json:
        print(json.dumps(msgspec.to_builtins(results), indent=2))
    else:
        print(tables.as_text(results))


def _presets(text: str) -> list[str]:
    names = [] if text == "none" else comma_list(text)
    if unknown := [name for name in names if name not in PRESETS]:
        raise argparse.ArgumentTypeError(
            f"no preset {unknown[0]!r}; choose from {', '.join(PRESETS)}"
        )
    return names
