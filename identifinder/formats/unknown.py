"""Refusing files that no reader knows, and that would be misread as plain text."""

import re

from identifinder.formats.io.content import Content, NotTextError
from identifinder.formats.io.source import Source

_FENCED = r"\s*```(?:jsonl?|[ct]sv|conllu?)\s(?:[^`]++|`(?!``))*+(?:```\s*)?"
# These two can be all ASCII.
_DOCUMENTS = {
    r"%PDF-\d": "a PDF: extract its text first",
    r"\{\\rtf1": "an RTF document: save it as plain text",
}


def refuse_unknown(source: Source, content: Content) -> None:
    for magic, description in _DOCUMENTS.items():
        if re.match(magic, content.head):
            raise NotTextError(f"not a text file but {description}")
    content.require_text()
    if re.fullmatch(_FENCED, content.head):
        raise source.error("the data is wrapped in a Markdown code fence: remove its two lines")
