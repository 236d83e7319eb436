"""Texts with their entities written in: "see [Paris|LOCATION]"."""

import re

from identifinder import Document, Entity


def document_of(marked, label="PERSON"):
    """`label` is for the entities that give none."""
    text, entities = "", []
    for plain, words, own in re.findall(r"([^[]*)(?:\[([^]|]*)\|?(\w*)\])?", marked):
        text += plain
        if words:
            entities.append(Entity(len(text), len(text) + len(words), own or label, words))
        text += words
    return Document(text, entities)
