"""What the recipes of all five models end with."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import identifinder
from identifinder import Document


class Data(NamedTuple):
    everything: Sequence[Document]
    # Annotated text, which the model-labelled would drown, for a short second training.
    closing: Sequence[Document]
    # Sets the recall bias and calibrates the confidences.
    dev: Sequence[Document]


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("models"), metavar="FOLDER")
    parser.add_argument(
        "--unseen", action="store_true", help="see no benchmark corpus: a start for measuring"
    )
    return parser


def shuffled(groups: Iterable[Sequence[Document]], chance: Random) -> list[Document]:
    """Copies stay side by side, or the jackknifed HMM would meet text that it had counted."""
    groups = list(groups)
    chance.shuffle(groups)
    return [document for group in groups for document in group]


def licence(sources: Iterable[str], credits: Mapping[str, str]) -> str:
    """The model's terms, which also record every corpus that it has seen."""
    listed = "; ".join(dict.fromkeys(credits[source] for source in sources))
    return (
        f"CC BY-SA 4.0. Trained on {listed}; and generated text with names from the US Census "
        "(public domain) and GeoNames (CC BY 4.0). Its lexicon has its own credits."
    )


def build(language: str, data: Data, terms: str, folder: Path) -> None:
    lexicon = language if language in ("en", "es") else "multilingual"
    tagger = identifinder.train(data.everything, lexicon=lexicon, dev=data.dev, licence=terms)
    sizes = {name: getattr(tagger._description, name) for name in ("sentences", "tokens", "names")}
    if data.closing:
        tagger = identifinder.train(data.closing, base=tagger, dev=data.dev)
    tagger._described(quantities=language, **sizes).save(folder / f"{language}.idf")
