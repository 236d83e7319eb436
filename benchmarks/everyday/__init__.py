"""Everyday text: mail, tickets, pasted tables, damaged encodings. See ``__main__``.

There are two sets of short texts, with one of each kind. The given set is beside the corpora. The
further set, ``texts.txt``, is model-written and model-labelled. No model is trained on either.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import ROOT
from benchmarks.marked import document_of
from identifinder import Document, Entity, Tagger
from identifinder.quantities import LABELS

GIVEN = ROOT.parent / "cases" / "texts"
# The label of a stretch that holds no date, time, sum or percentage.
NEVER = "NEVER"


class Item(NamedTuple):
    kind: str
    text: str
    label: str
    is_right: bool


def given_items(tagger: Tagger) -> Iterator[Item]:
    for name, case in json.loads((GIVEN / "expected.json").read_bytes()).items():
        entities = tagger.tag((GIVEN / name).read_text("utf-8")).entities
        found = [[entity.text, entity.label] for entity in entities]
        kind = name.removesuffix(".txt")
        for wanted in case["must"]:
            yield Item(kind, *wanted, wanted in found)
            if wanted in found:
                found.remove(wanted)
        for text in case.get("never", ()):
            yield Item(kind, text, NEVER, not any(entity.text in text for entity in entities))


def further_items(tagger: Tagger) -> Iterator[Item]:
    texts = Path(__file__).with_name("texts.txt").read_text("utf-8")
    for kind, marked in re.findall(r"^== (\w+)\n(.*?)(?=^== |\Z)", texts, re.MULTILINE | re.DOTALL):
        document = document_of(marked)
        tagged = tagger.tag(document.text)
        for wanted in document.entities:
            yield Item(kind, wanted.text, wanted.label, _is_right(wanted, tagged))


def _is_right(wanted: Entity, tagged: Document) -> bool:
    if wanted.label != NEVER:
        return wanted in tagged.entities
    met = (e for e in tagged.entities if e.start < wanted.end and wanted.start < e.end)
    return not any(entity.label in LABELS for entity in met)
