"""The XML of the i2b2 and n2c2 tasks and the MAE editor: a TEXT, and TAGS that point into it."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import Element

from identifinder.document import Document
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.io.xml_elements import PROLOG, elements, line_of
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import settle_fragments

_OFFSETS = r"\s*([0-9]{1,12})(?:\.0)?\s*~\s*([0-9]{1,12})(?:\.0)?\s*"


def recognises(source: Source, content: Content) -> bool:
    root = re.match(rf"{PROLOG}<([\w.-]+)[^<>]*>\s*<TEXT>(\s*<!\[CDATA\[)?", content.head)
    return bool(root and (root[1] == "deIdi2b2" or root[2] or "<TAGS" in content.head))


def read(source: Source, content: Content) -> Iterator[Document]:
    [root] = elements(source, content)
    body, tags = root.find("TEXT"), root.find("TAGS")
    if body is None or len(body):
        raise source.error("expected a <TEXT> with no markup in it", line_of(root))
    text = body.text or ""
    given = [_fragments(source, tag) for tag in root.findall("TAGS/*")]
    marks = iter(in_code_points(source, text, list(chain.from_iterable(given))))
    annotations = [list(islice(marks, len(each))) for each in given if each]
    entities, unknown = settle_fragments(source, text, annotations)
    id = Path(source.name).name.partition(".xml")[0]
    yield Document(text, entities, id, labelled=tags is not None, unlabelled_spans=unknown)


def _fragments(source: Source, tag: Element) -> list[Mark]:
    line = line_of(tag)
    spans = tag.get("spans") or f"{tag.get('start', '-1')}~{tag.get('end', '-1')}"
    if spans == "-1~-1":
        source.note("tag without offsets left out", tag.tag, line)
        return []
    label = tag.get(source.settings.label_key or "TYPE") or tag.tag
    quote = None if "," in spans else tag.get("text")
    marks = []
    for span in spans.split(","):
        if not (offsets := re.fullmatch(_OFFSETS, span)):
            raise source.error(f"the {tag.tag} needs whole numbers as its start and end", line)
        marks.append(Mark(int(offsets[1]), int(offsets[2]), label, quote, line))
    return marks
