import re

from identifinder import Document, Entity


def marked(markup, **attributes):
    """A document from ``[Ada](PER) left``, or ``[Ada](PER 0.9) left`` with a confidence."""
    text, entities = "", []
    for plain, name, label, confidence in re.findall(
        r"([^[]+)|\[(.+?)\]\((.+?)(?: ([01]\.\d+))?\)", markup, re.DOTALL
    ):
        if name:
            sure = float(confidence) if confidence else None
            entities.append(Entity(len(text), len(text) + len(name), label, name, sure))
        text += plain + name
    return Document(text, entities, **attributes)
