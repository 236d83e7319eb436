"""Step 1 of the English recipe: gather the text, less repeats and all that is reserved."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from models.recipes import records
from models.recipes.reserved import Overlap, Reserved
from models.recipes.sources import SOURCES, Documents, Piece

BY_PARAGRAPH = {"wikinews", "wikipedia", "senate", "dialogues"}
_ENDS_SENTENCE = re.compile(r"[.!?][\"”’')]*$")


def joined(pieces: Iterable[Piece], *, paragraphs: bool = False) -> dict[str, Any]:
    """One document. A sentence with no final stop, such as a heading, ends its paragraph."""
    text, mentions = "", []
    for piece in pieces:
        if text:
            text += " " if not paragraphs and _ENDS_SENTENCE.search(text[-5:]) else "\n\n"
        mentions += [(len(text) + a, len(text) + b, label) for a, b, label in piece.mentions]
        text += piece.text
    return {"text": text, "human": mentions}


def _kept(source: str, documents: Documents, reserved: Overlap) -> Iterator[dict[str, Any]]:
    seen = {""}
    for number, document in enumerate(documents):
        pieces = []
        for piece in document:
            if piece.text not in seen and not reserved.overlaps(piece.text):
                pieces.append(piece)
            seen.add(piece.text)
        if pieces:
            yield {"id": f"{source}-{number}", **joined(pieces, paragraphs=source in BY_PARAGRAPH)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path, help="folder for the recipe's intermediate files")
    arguments = parser.parse_args()
    reserved = Reserved(arguments.corpora)
    for source, read in SOURCES.items():
        kept = list(_kept(source, read(arguments.corpora), reserved))
        records.save(arguments.work / "texts" / f"{source}.jsonl", kept)
        words = sum(len(record["text"].split()) for record in kept)
        print(f"{source}: {len(kept):,} documents, {words:,} words", flush=True)


if __name__ == "__main__":
    main()
