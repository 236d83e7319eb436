"""``identifinder evaluate``."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

import identifinder
from identifinder import formats
from identifinder.commands import train
from identifinder.commands.shared import options, tagging
from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.evaluation import results, significance
from identifinder.evaluation.alignment import Aligned, align, labelled_only
from identifinder.evaluation.labels import Relabelling, labels_in
from identifinder.evaluation.trials import Trial
from identifinder.support.progress import track


class _System(NamedTuple):
    kind: Literal["model", "predictions"]
    path: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    add = parser.add_argument_group(
        "what to score", "Give two models or files of predictions to compare them by a paired test."
    ).add_argument
    add(
        "-m",
        "--model",
        dest="systems",
        action="append",
        type=partial(_System, "model"),
        metavar="MODEL",
        help="en (the default), es, de, fr, pt or a model file",
    )
    add(
        "--predictions",
        dest="systems",
        action="append",
        type=partial(_System, "predictions"),
        metavar="FILE",
        help="any system's output for the same text, in any format",
    )
    add("--folds", type=int, metavar="N", help="cross-validate, with the training options below")
    add = parser.add_argument_group("scoring").add_argument
    add(
        "--map-labels",
        action="extend",
        type=_renamings,
        default=[],
        metavar="OLD=NEW,...",
        help="rename gold and predicted labels, as in PERSON=PER,LOCATION=LOC",
    )
    add(
        "--classes", type=options.comma_list, metavar="A,B", help="score only these, after renaming"
    )
    add("--retokenize", action="store_true", help="ignore the given tokens and tag the raw text")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--report", metavar="FILE.html", help="also write a page that analyses the errors")
    tagging.add_tagging_arguments(parser)
    train.add_training_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    documents = list(track(options.input_documents(arguments), "Reading", "documents"))
    scored = [results.Result(*result) for result in _aligned(arguments, documents)]
    comparison = None
    if len(scored) == 2:
        comparison = significance.compare(scored[0].aligned, scored[1].aligned)
    if arguments.report:
        from identifinder.evaluation.report import page

        options.write_report(page(options.input_names(arguments), scored, comparison), arguments)
    if arguments.json:
        print(json.dumps(results.as_json(scored, comparison), indent=2))
    else:
        print(results.as_text(scored, comparison))


def _aligned(
    arguments: argparse.Namespace, documents: list[Document]
) -> Iterator[tuple[str, list[Aligned]]]:
    classes = arguments.classes and frozenset(arguments.classes)
    relabelling = Relabelling(dict(arguments.map_labels), classes)
    try:
        labelled = labelled_only(documents)
    except InputError as error:
        raise InputError(error.cause, ", ".join(arguments.files) or "standard input") from None
    gold = relabelling.apply(documents)
    trial = Trial(
        prepare=lambda tagger, texts: tagging.prepared_tagger(tagger, arguments, texts),
        options=tagging.tagging_options(arguments),
        retokenize=arguments.retokenize,
        confidence=bool(arguments.report),
    )
    if arguments.folds:
        relabelling.check(labels_in(labelled), ())
        fit = partial(identifinder.train, **train.training_options(arguments))
        aligned = trial.cross_validate(fit, relabelling.apply(labelled), arguments.folds)
        yield f"{arguments.preset}, {arguments.folds} folds", aligned
        return
    for kind, path in arguments.systems or [_System("model", "en")]:
        if kind == "model":
            tagger = tagging.load_tagger(path)
            aligned, used = trial.run(tagger, gold, relabelling)
            relabelling.check(labels_in(labelled), used, tagger.labels)
        else:
            predicted = _predictions(path)
            try:
                aligned = align(gold, relabelling.apply(predicted))
            except InputError as error:
                raise InputError(error.cause, path) from None
            relabelling.check(labels_in(labelled), labels_in(predicted))
        yield path, aligned


def _predictions(path: str) -> list[Document]:
    """The reading options describe the gold files, so this file's format is always detected."""
    predicted = formats.read(path, keep_empty=True)
    if not any(document.labelled for document in predicted):
        raise InputError("there are no predictions here, only unlabelled text", path)
    return predicted


def _check(arguments: argparse.Namespace) -> None:
    systems: Sequence[_System] = arguments.systems or ()
    if len(systems) > 2:
        raise InputError(f"two systems can be compared, not {len(systems)}")
    if arguments.folds is None:
        if flag := _first_given(arguments, train.add_training_arguments):
            raise InputError(f"{flag} is for training, so it needs --folds")
    elif arguments.folds < 2:
        raise InputError(f"--folds must be 2 or more, not {arguments.folds}")
    elif systems:
        raise InputError("--folds trains its own models: leave out -m and --predictions")
    if systems and all(system.kind == "predictions" for system in systems):
        flag = _first_given(arguments, tagging.add_tagging_arguments)
        if flag or arguments.retokenize:
            raise InputError(f"{flag or '--retokenize'} is for a model, not for --predictions")
    inputs = [*(arguments.files or ["-"]), *(system.path for system in systems)]
    if inputs.count("-") > 1:
        raise InputError("standard input can hold the gold or the predictions, but not both")


def _first_given(
    arguments: argparse.Namespace, add_group: Callable[[argparse.ArgumentParser], None]
) -> str | None:
    """The first flag of a group that does not have its default."""
    add_group(parser := argparse.ArgumentParser())
    for name, default in vars(parser.parse_args([])).items():
        if getattr(arguments, name) != default:
            return f"--{name.replace('_', '-')}"
    return None


def _renamings(text: str) -> list[tuple[str, str]]:
    parts = (item.partition("=") for item in text.split(","))
    pairs = [(old.strip(), new.strip()) for old, _, new in parts]
    if not all(map(all, pairs)):
        raise argparse.ArgumentTypeError(f"expected OLD=NEW between commas, not {text!r}")
    return pairs
