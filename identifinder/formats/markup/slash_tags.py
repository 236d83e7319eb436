"""Stanford's slash tags, ``Ada/PERSON left/O``, with a sentence a line."""

import re
from collections.abc import Iterator
from functools import partial

from identifinder.document import Document
from identifinder.formats.columns.token_rows import TaggedWords, read_sentence_lines
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import outside_tag

_SEPARATORS = "/|_"
_TAG = r"(?:[BIESLU]-[A-Za-z][\w.-]*|[A-Z][A-Z_-]*)"


def recognises(source: Source, content: Content) -> bool:
    has_sentences = any(len(line.split()) > 1 for line in content.head_lines()[:50])
    return has_sentences and _separator(content) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    separator = re.escape(_separator(content) or "/")
    words = content.head.split()[:500]
    # Some tools put a part of speech between the word and its tag.
    pos = rf"{separator}[^\s{separator}a-z]+"
    has_pos = all(re.fullmatch(rf".+{pos}{separator}{_TAG}", word) for word in words[:-1])
    source.outside_tag = outside_tag(_tags(words, separator))
    word = ".+?" if separator == "_" else ".+"
    tag = _TAG if separator == "_" else rf"[^{separator}]+"
    token = re.compile(f"({word}){pos if has_pos and len(words) > 2 else ''}{separator}({tag})")
    return read_sentence_lines(source, content, partial(_tagged, token))


def _separator(content: Content) -> str | None:
    """What joins nearly every word to a tag. Without any O or B-, they are parts of speech."""
    words = content.head[:20_000].split()[:500]
    for separator in map(re.escape, _SEPARATORS):
        tags = _tags(words, separator)
        of_names = outside_tag(tags) or any(re.match(r"(?:.*_)?(?:O$|B-)", tag) for tag in tags)
        if of_names and len(tags) > max(1, 0.7 * len(words)):
            return separator[-1]
    return None


def _tags(words: list[str], separator: str) -> list[str]:
    tag = _TAG if separator == "_" else r"[A-Za-z][\w.-]*|0"
    return [m[1] for word in words if (m := re.fullmatch(rf".+?{separator}({tag})", word))]


def _tagged(token: re.Pattern[str], source: Source, line: str, number: int) -> TaggedWords:
    words = []
    for word in re.findall(r"[^ \t]+", line):
        if not (tagged := token.fullmatch(word)):
            raise source.error(f"the token {quoted(word)} has no tag", number)
        words.append((tagged[1], tagged[2]))
    return words
