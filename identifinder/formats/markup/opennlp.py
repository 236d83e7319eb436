"""OpenNLP's training text: a sentence a line, with ``<START:label> a name <END>``."""

import re
from collections.abc import Iterator

from identifinder.document import Document
from identifinder.formats.columns.token_rows import TaggedWords, read_sentence_lines
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import UNNAMED_CLASS

_MARKER = re.compile(r"(<START(?::[^\s<>]++)?>|<END>)")


def recognises(source: Source, content: Content) -> bool:
    # Without labels, markers around a whole line are more likely a language model's.
    within_line = r"(?<=\S )<START> [^<\n]{1,80} <END>|<START> [^<\n]{1,80} <END> \S"
    return re.search(rf"<START:[^\s<>]++>|{within_line}", content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    return read_sentence_lines(source, content, _tagged)


def _tagged(source: Source, line: str, number: int) -> TaggedWords:
    words = []
    tag = "O"
    for index, piece in enumerate(_MARKER.split(line)):
        if index % 2 == 0:
            for word in re.findall(r"[^ \t]+", piece):
                words.append((word, tag))
                tag = tag if tag == "O" else f"I{tag[1:]}"
        elif (piece == "<END>") == (tag == "O"):
            cause = "<END> closes no name" if tag == "O" else f"{piece} is inside another name"
            raise source.error(cause, number)
        else:
            tag = "O" if piece == "<END>" else f"B-{piece[7:-1] or UNNAMED_CLASS}"
    if tag != "O":
        raise source.error("a <START> has no <END> on its line", number)
    return words
