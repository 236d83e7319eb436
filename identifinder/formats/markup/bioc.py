"""BioC's XML, which is put into the shape of its JSON."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.io.xml_elements import PROLOG, elements, line_of
from identifinder.formats.records import bioc
from identifinder.formats.records.json_fields import Record


def recognises(source: Source, content: Content) -> bool:
    opening = re.match(rf"{PROLOG}<(?:collection|document)[\s>]", content.head)
    return opening is not None and "<passage" in content.head


def read(source: Source, content: Content) -> Iterator[Document]:
    for element in elements(source, content, "document"):
        source.line = line_of(element)
        try:
            yield bioc.document(source, _record(element))
        except InputError as error:
            source.reject(error)


def _record(element: Element) -> Record:
    record: Record = {key: element.findtext(key) for key in ("id", "offset", "text")}
    record["id"] = record["id"] and record["id"].strip()
    record["_line"] = line_of(element)
    record["infons"] = {each.get("key", ""): each.text or "" for each in element.findall("infon")}
    record["locations"] = [
        {key: each.get(key) for key in ("offset", "length")} for each in element.findall("location")
    ]
    for key in ("passage", "sentence", "annotation"):
        record[f"{key}s"] = list(map(_record, element.findall(key)))
    return record
