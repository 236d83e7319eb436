"""Step 2 of the English recipe: a spaCy pipeline labels the text. Run it again to resume."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from models.recipes import records
from models.recipes.passages import passages
from models.recipes.sources import SOURCES, TAUGHT

MODELS = {"lg": "en_core_web_lg"}


def _label(pipeline: Any, documents: Sequence[dict[str, Any]]) -> list[list[records.Mention]]:
    work = [
        (document["text"][start:end].rstrip(), (number, start))
        for number, document in enumerate(documents)
        for start, end in passages(document["text"])
    ]
    found: list[list[records.Mention]] = [[] for _ in documents]
    for passage, (number, offset) in pipeline.pipe(work, as_tuples=True, batch_size=128):
        found[number] += [
            (offset + span.start_char, offset + span.end_char, span.label_) for span in passage.ents
        ]
    return found


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("teacher", choices=list(MODELS))
    parser.add_argument("--model", help="a folder that holds the teacher")
    arguments = parser.parse_args()
    pipeline = spacy.load(arguments.model or MODELS[arguments.teacher], enable=["ner"])
    folder = arguments.work / arguments.teacher
    for source in SOURCES:
        documents = records.labelled(arguments.work, source, [], TAUGHT.get(source))
        records.answer(folder, source, documents, partial(_label, pipeline))


if __name__ == "__main__":
    main()
