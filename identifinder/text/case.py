"""Text without case: lower, upper, or as a speech recogniser writes it. Offsets are kept."""

from collections.abc import Callable

from msgspec.structs import replace

from identifinder.document import Document, Entity
from identifinder.text import rules
from identifinder.text.tokenizer import tokenize

CASES = ("lower", "upper", "speech")

# Currency signs, per cent and what stands inside a word or number would be spoken.
_PUNCTUATION = r"(?<![\p{L}\p{N}])[\p{P}--[%&]]|[\p{P}--[%&]](?![\p{L}\p{N}])|-(?!\p{N})"


def recase_text(text: str, case: str) -> str:
    if case == "speech":
        text = rules.compiled(_PUNCTUATION).sub(" ", text)
    convert: Callable[[str], str] = str.lower if case == "lower" else str.upper
    converted = convert(text)
    if len(converted) == len(text):
        return converted
    return "".join(new if len(new := convert(old)) == 1 else old for old in text)


def recase(document: Document, case: str) -> Document:
    """A labelled document in that case. Speech keeps its sentences, as transcripts do."""
    text = recase_text(document.text, case)
    entities = []
    for entity in document.entities:
        marked = text[entity.start : entity.end]
        start = entity.end - len(marked.lstrip())
        if name := marked.strip():
            entities.append(Entity(start, start + len(name), entity.label, name))
    sentences = document.sentences
    if case == "speech" and sentences is None:
        sentences = tokenize(document)[1]
    return replace(document, text=text, entities=entities, sentences=sentences)
