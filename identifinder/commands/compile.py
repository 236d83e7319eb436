"""``identifinder compile``: run a little of everything, so that no later command compiles."""

import argparse
import warnings

import identifinder
from identifinder.document import Document, Entity
from identifinder.support.progress import announce, showing_progress

_TEXT = "Ada Lovelace left London on 3 May. She wrote to Mr. Babbage, at 5 Dorset Street."
_SYLLABLES = ("ka", "lo", "mi", "ren", "tus", "va")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        nargs="+",
        choices=_PARTS,
        default=list(_PARTS),
        metavar="PART",
        help="tag (also for names, explain and serve), redact, or train (for all else)",
    )


def run(arguments: argparse.Namespace) -> None:
    from identifinder.kernels.jit_cache import writable_folder

    folder = writable_folder()
    for part in arguments.only:
        announce(f"Compiling: {part}")
        with showing_progress(False), warnings.catch_warnings(action="ignore"):
            _PARTS[part]()
    announce(f"Done. The compiled code is in {folder}")


def _tag() -> None:
    _use(identifinder.load())


def _redact() -> None:
    identifinder.redact(_TEXT)


def _train() -> None:
    from identifinder.informativeness import score
    from identifinder.presets import PRESETS

    documents = []
    for name in (f"{first}{second}".title() for first in _SYLLABLES for second in _SYLLABLES):
        entities = [Entity(0, len(name), "PERSON", name)]
        documents += [Document(f"{name} said that it was {word}.", entities) for word in _SYLLABLES]
    for preset in PRESETS:
        _use(identifinder.train(documents, preset=preset))
    identifinder.train(documents, base=None).adapt(documents)
    score(documents)["said"]


def _use(tagger: "identifinder.Tagger") -> None:
    from identifinder.tagger.explanation import explain

    tagger.tag(_TEXT)
    tagger.always_tag({"PERSON": ["Ada"]}).tag(_TEXT, confidence=True)
    list(explain(tagger._contents, _TEXT))


_PARTS = {"tag": _tag, "redact": _redact, "train": _train}
