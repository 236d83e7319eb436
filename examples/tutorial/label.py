"""Stand in for a person: python label.py UNLABELLED.jsonl LABELLED.jsonl

Each text gets the labels that the NCBI disease corpus has for it, all as Disease.
"""

import sys
import warnings
from pathlib import Path

import identifinder
from identifinder import Document, Entity

with warnings.catch_warnings(action="ignore"):
    abstracts = {each.id: each for each in identifinder.read(Path().glob("NCBI*_corpus.txt"))}

labelled = []
for document in identifinder.read(sys.argv[1]):
    offset = document.fields.get("offset", 0)
    names = [
        Entity(name.start - offset, name.end - offset, "Disease", name.text)
        for name in abstracts[Path(document.id).stem].entities
        if offset <= name.start and name.end <= offset + len(document.text)
    ]
    labelled.append(Document(document.text, names, document.id))
identifinder.write(labelled, sys.argv[2])
