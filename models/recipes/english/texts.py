"""Step 1 of the English recipe: gather the text, less repeats and all that is reserved."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.convention.mentions import joined
from models.recipes import records
from models.recipes.english.sources import SOURCES, Documents
from models.recipes.reserved import Overlap, reserved_text

BY_PARAGRAPH = {"wikinews", "wikipedia", "senate", "dialogues", "events", "congress", "clinic"}


def _kept(source: str, documents: Documents, reserved: Overlap) -> Iterator[dict[str, Any]]:
    seen = {""}
    for document in documents:
        pieces = []
        for piece in document:
            if piece.text not in seen and not reserved.overlaps(piece.text):
                pieces.append(piece)
            seen.add(piece.text)
        if pieces:
            text, mentions = joined(pieces, paragraphs=source in BY_PARAGRAPH)
            yield {"text": text, "human": mentions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path, help="folder for the recipe's intermediate files")
    arguments = parser.parse_args()
    reserved = reserved_text(arguments.corpora, "en")
    for source, read in SOURCES.items():
        kept = list(_kept(source, read(arguments.corpora), reserved))
        records.save(arguments.work / "texts" / f"{source}.jsonl", kept)
        words = sum(len(record["text"].split()) for record in kept)
        print(f"{source}: {len(kept):,} documents, {words:,} words", flush=True)


if __name__ == "__main__":
    main()
