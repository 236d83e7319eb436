"""Reading XML an element at a time, each with its line, and nothing expanded or fetched."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source

PROLOG = r"\s*+(?:<\?[^>]*+>\s*+|<!--(?s:.*?)-->\s*+|<!DOCTYPE[^>\[]*+(?:\[(?s:.*?)\]\s*)?>\s*+)*+"


def elements(source: Source, content: Content, tag: str | None = None) -> Iterator[Element]:
    """Each element with this tag, or else the root."""
    tree = _Tree(source, tag)
    try:
        for line in content.lines(keep_ends=True):
            tree.feed(line)
            yield from tree.finished
            tree.finished.clear()
        tree.parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"invalid XML: {expat.ErrorString(error.code)}"
        raise source.error(cause, error.lineno + tree.blank_lines) from None
    yield from tree.finished


def line_of(element: Element) -> int:
    return int(element.attrib[" line"])


class _Tree:
    def __init__(self, source: Source, tag: str | None) -> None:
        self.finished: list[Element] = []
        self.blank_lines = 0
        self._source, self._tag = source, tag
        self._builder = TreeBuilder()
        self._open: list[Element] = []
        self._started = False
        self._characters = self._elements = 0
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._builder.data
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"&{name}; is not defined")

    def feed(self, line: str) -> None:
        if not self._started:  # XML allows nothing before its declaration, but people do.
            line = re.sub(r"\A\s+", "", line)
            self._started = bool(line)
            self.blank_lines += not line
        self._characters += len(line)
        if self._characters > limits.RECORD_BYTES:
            self._refuse(f"the document is over {limits.record_limit()}")
        self.parser.Parse(line)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if len(self._open) >= limits.NESTING:
            self._refuse(f"the XML is nested more deeply than the limit of {limits.NESTING} levels")
        if self._elements > limits.XML_ELEMENTS:
            self._refuse(f"the document is over the limit of {limits.XML_ELEMENTS:,} elements")
        attributes[" line"] = str(self.parser.CurrentLineNumber + self.blank_lines)
        self._open.append(self._builder.start(tag, attributes))

    def _end(self, tag: str) -> None:
        self._builder.end(tag)
        element = self._open.pop()
        if tag == self._tag or not (self._tag or self._open):
            self.finished.append(element)
            self._characters = self._elements = 0
            if self._open:
                self._open[-1].remove(element)

    def _refuse_declaration(self, *_: Any) -> None:
        self._refuse("the XML declares entities or attributes, which could expand without limit")

    def _refuse(self, cause: str) -> None:
        raise self._source.error(cause, self.parser.CurrentLineNumber + self.blank_lines)
