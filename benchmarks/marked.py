"""Texts with their entities written in: "see [Paris|LOCATION] on [3 May|DATE=--05-03]"."""

import re

from identifinder import Document, Entity


def document_of(marked, label="PERSON"):
    """`label` is for the entities that give none."""
    text, entities = "", []
    for plain, words, own, value in re.findall(r"([^[]*)(?:\[([^]|]*)\|?(\w*)=?(.*?)\])?", marked):
        text += plain
        if words:
            end = len(text) + len(words)
            entities.append(Entity(len(text), end, own or label, words, value=value or None))
        text += words
    return Document(text, entities)
