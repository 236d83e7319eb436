"""MUC's inline SGML, and its IEER spelling. Neither is XML, so no XML parser will do."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from identifinder.document import Document, Entity
from identifinder.errors import InputError
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import dump_json, parse_json
from identifinder.formats.io.output import Output, note_unknown_parts, segments
from identifinder.formats.io.paths import suffix_of
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark
from identifinder.formats.spans.policy import ALTERNATIVE_SPANS, OPTIONAL_SPANS, settle

_NAME = r"(?:ENAMEX|TIMEX|NUMEX|[be]_(?:ENAMEX|TIMEX|NUMEX))\b"
_NAME_TAG = re.compile(f"</?{_NAME}", re.IGNORECASE)
_NAME_WITH_TYPE = re.compile(r"<(?:b_)?(?:ENAMEX|TIMEX|NUMEX)\s+\w+\s*=", re.IGNORECASE)
_OPENING = re.compile(r"\s*(?:<[^<>]*>\s*){0,3}<DOC(?:\s+id=[^<>]*>|>\s*<)", re.IGNORECASE)
_VALUE = r"""\s*=\s*(?:"([^"]{0,2000})"|'([^']{0,2000})'|([^\s"'<>]+))"""
_ATTRIBUTE = re.compile(rf"([\w:.-]++){_VALUE}")
_TAG = re.compile(
    rf"<(?P<slash>/?)(?P<name>[A-Za-z][\w.-]*+)(?P<attributes>(?:\s++[\w:.-]++{_VALUE})*+)\s*/?>"
    r"|<!--[^<]*?-->|<[!?][A-Za-z][^<>]*>"
)
_DOC_TAG = re.compile(r"<(/?)DOC(\s[^<>]*)?>", re.IGNORECASE)
_ELEMENT = re.compile(r"<([A-Za-z][\w.-]*+)(\s[^<>]*)?>([^<]*)</\1\s*>", re.IGNORECASE)
_REFERENCE = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_NEEDS_ESCAPE = re.compile("[&<>\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

# The zones that MUC-6, MUC-7 and IEER annotate. Other elements before the text are metadata.
_ZONES = "TEXT|TXT|HL|HEADLINE|DATELINE|DD|SLUG|DATE|NWORDS|PREAMBLE|TRAILER"
_ZONE = re.compile(f"{_ZONES}|P|S|BODY|DOC|FIELD", re.IGNORECASE)
_BODY = re.compile(r"<(TEXT|TXT)[\s>]", re.IGNORECASE)
_BREAKS = re.compile("P|S|BR|DIV|SENTENCE|TURN|ANNOTATION", re.IGNORECASE)
_ELEMENTS = {"DATE": "TIMEX", "TIME": "TIMEX", "DURATION": "TIMEX"} | dict.fromkeys(
    ("MONEY", "PERCENT", "CARDINAL", "MEASURE"), "NUMEX"
)
_NO_NAMES, _UNANNOTATED = "<!-- no names -->", "<!-- not annotated -->"


def recognises(source: Source, content: Content) -> bool:
    if _OPENING.match(content.head):
        return True
    if not _NAME_WITH_TYPE.search(content.head) or suffix_of(source.name) in (".csv", ".tsv"):
        return False
    from identifinder.formats.columns import conll, table

    return not (table.recognises(source, content) or conll.recognises(source, content))


def read(source: Source, content: Content) -> Iterator[Document]:
    markup = re.sub(r"\r+\n?", "\n", content.text())
    annotated = _NAME_TAG.search(markup) is not None
    for line, attributes, body in _records(source, markup):
        source.line = line
        try:
            document = _document(source, body, _attributes(attributes))
        except InputError as error:
            source.reject(error)
            continue
        document.labelled = (annotated or _NO_NAMES in body) and _UNANNOTATED not in body
        document.labelled |= bool(document.entities)
        yield document


def _records(source: Source, content: str) -> Iterator[tuple[int, str, str]]:
    """The first line, the attributes and the content of each DOC, or of a file that has none."""
    line, position = 1, 0
    opened: re.Match[str] | None = None
    for tag in _DOC_TAG.finditer(content):
        between = content[position : tag.start()]
        if opened and tag[1]:
            yield line, opened[2] or "", "\n" * opened[0].count("\n") + between
        elif opened:
            source.reject(source.error("this <DOC> is never closed", line))
        elif tag[1]:
            cause = "this </DOC> closes nothing"
            source.reject(source.error(cause, line + between.count("\n")))
        elif _TAG.sub("", between).strip():
            yield line, "", between
        line += content.count("\n", opened.start() if opened else position, tag.start())
        opened, position = None if tag[1] else tag, tag.end()
    if opened:
        source.reject(source.error("this <DOC> is never closed: is the file cut short?", line))
    elif _TAG.sub("", content[position:]).strip():
        yield line, "", content[position:]


def _document(source: Source, body: str, attributes: dict[str, str]) -> Document:
    fields: dict[str, Any] = dict(attributes)
    if main_zone := _BODY.search(body):
        header = _ELEMENT.sub(lambda m: _take_field(source, m, fields), body[: main_zone.start()])
        body = header + body[main_zone.start() :]
    id = next((fields.pop(key) for key in ("DOCNO", "DOCID", "id") if key in fields), None)
    text, names = _strip_markup(source, body)
    entities = settle(source, text, [mark for mark, _ in names])
    kept = {(entity.start, entity.end, entity.label) for entity in entities}
    for mark, given in names:
        if (mark.start, mark.end, mark.label) in kept:
            _add_leeway(source, text, mark, given, fields)
    return Document(text, entities, id=id, fields=fields)


def _add_leeway(
    source: Source, text: str, mark: Mark, attributes: dict[str, str], fields: dict[str, Any]
) -> None:
    """An answer key may make a name optional, and accept a shorter string from within it."""
    if attributes.get("status", "").upper() == "OPT":
        fields.setdefault(OPTIONAL_SPANS, []).append([mark.start, mark.end])
    for shorter in filter(str.strip, attributes.get("alt", "").split("|")):
        words = r"\s+".join(map(re.escape, shorter.split()))
        name = text[mark.start : mark.end]
        if found := re.search(rf"(?<!\w){words}(?!\w)", name) or re.search(words, name):
            extent = [mark.start + found.start(), mark.start + found.end()]
            fields.setdefault(ALTERNATIVE_SPANS, []).append([mark.start, mark.end, *extent])
        else:
            source.note("ALT that is not within its name, ignored", quoted(shorter), mark.line)


def _take_field(source: Source, element: re.Match[str], fields: dict[str, Any]) -> str:
    name, value = element[1].upper(), element[3]
    if name == "FIELD":
        key = _attributes(element[2] or "").get("name", name)
        fields[key] = parse_json(source, _unescape(value))
    elif _ZONE.fullmatch(name) or _NAME_TAG.match(element[0]):
        return element[0]
    else:
        fields[name] = _unescape(value.strip())
    return "\n" * element[0].count("\n")


def _strip_markup(source: Source, body: str) -> tuple[str, list[tuple[Mark, dict[str, str]]]]:
    """The text, and each name with its attributes."""
    text = _Text()
    names = []
    opened: list[tuple[str, Mark]] = []
    line, position, zones_open = source.line, 0, 0
    has_zones = _BODY.search(body) is not None

    def add_text(end: int, closes_zone: bool) -> None:
        piece = body[position:end]
        if broken := _NAME_TAG.search(piece):
            cause = f"cannot read the tag {quoted(piece[broken.start() :].partition('>')[0])}"
            raise source.error(cause, line + piece.count("\n", 0, broken.start()))
        if zones_open or opened or not has_zones or piece.strip():
            text.add(piece, closes_zone)

    for tag in _TAG.finditer(body):
        name, closes = (tag["name"] or "").upper(), bool(tag["slash"])
        is_zone = has_zones and re.fullmatch(_ZONES, name) is not None
        add_text(tag.start(), is_zone and closes)
        line += body.count("\n", position, tag.start())
        if _NAME_TAG.match(tag[0]):
            element = name.rpartition("_")[2]
            if not closes and name[:2] != "E_":
                opened.append((element, _mark(source, tag, text.start_here(), line)))
                names.append((opened[-1][1], _attributes(tag["attributes"])))
            elif opened and opened[-1][0] == element:
                opened.pop()[1].end = text.length
            else:
                raise source.error(f"{tag[0]} closes no open {element}", line)
        elif is_zone:
            zones_open = max(0, zones_open + (-1 if closes else 1))
            text.zone_edge(opens=not closes)
        elif _BREAKS.fullmatch(name):
            text.separate("\n")
        line += tag[0].count("\n")
        position = tag.end()
    add_text(len(body), closes_zone=False)
    if opened:
        raise source.error(f"this {opened[-1][0]} is never closed", opened[-1][1].line)
    return "".join(text.pieces), names


class _Text:
    """Text being gathered. Zones are set a blank line apart, and paragraphs never run together."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self._gap = ""
        self._zone_just_opened = False

    def zone_edge(self, *, opens: bool) -> None:
        self._gap, self._zone_just_opened = "\n\n", opens

    def separate(self, gap: str) -> None:
        if self.pieces and not self.pieces[-1][-1].isspace():
            self._gap = self._gap or gap

    def start_here(self) -> int:
        self._zone_just_opened = False
        self._append(self._gap if self.pieces else "")
        self._gap = ""
        return self.length

    def add(self, piece: str, closes_zone: bool) -> None:
        # A zone's tags stand on lines of their own; those line breaks are not text.
        piece = piece.removeprefix("\n") if self._zone_just_opened else piece
        piece = piece.removesuffix("\n") if closes_zone else piece
        self._zone_just_opened = False
        if piece:
            self._gap = "" if self._gap == "\n" and piece[0].isspace() else self._gap
            self.start_here()
            self._append(_unescape(piece))

    def _append(self, piece: str) -> None:
        if piece:
            self.pieces.append(piece)
            self.length += len(piece)


def _mark(source: Source, tag: re.Match[str], start: int, line: int) -> Mark:
    attributes = _attributes(tag["attributes"])
    if "type" not in attributes:
        raise source.error(f"{quoted(tag[0])} has no TYPE", line)
    label = attributes["type"]
    if "|" in tag["attributes"] and "|" in label:
        source.note("span with alternative types, read as the first", label, line)
        label = label.partition("|")[0]
    given = attributes.get("confidence", "")
    confidence = float(given) if re.fullmatch(r"[0-9](\.[0-9]+)?(e-[0-9]+)?", given) else None
    return Mark(start, start, label, None, line, confidence)


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}


def _unescape(text: str) -> str:
    def character(reference: re.Match[str]) -> str:
        name = reference[1]
        if name[0] != "#":
            return html5.get(f"{name};", reference[0])
        code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
        return chr(code) if code <= 0x10FFFF else reference[0]

    return _REFERENCE.sub(character, text)


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    for document in documents:
        note_unknown_parts(document, output)
        lines = ["<DOC>"]
        if document.id is not None:
            lines.append(f"<DOCNO> {_escape(str(document.id))} </DOCNO>")
        lines += [_field(name, value) for name, value in document.fields.items()]
        if not document.entities:
            lines.append(_NO_NAMES if document.labelled else _UNANNOTATED)
        body = "".join(_marked_up(*segment) for segment in segments(document))
        yield "\n".join([*lines, "<TEXT>", body, "</TEXT>", "</DOC>", ""])


def _field(name: str, value: object) -> str:
    is_element = re.fullmatch("[A-Z][A-Z_]*", name) and not _NAME_TAG.match(f"<{name}")
    if (
        is_element
        and not _ZONE.fullmatch(name)
        and isinstance(value, str)
        and value == value.strip()
    ):
        return f"<{name}> {_escape(value)} </{name}>"
    return f"<FIELD NAME={_attribute(name)}>{_escape(dump_json(value).decode())}</FIELD>"


def _marked_up(text: str, entity: Entity | None) -> str:
    if entity is None:
        return _escape(text)
    element = _ELEMENTS.get(entity.label.upper(), "ENAMEX")
    confidence = "" if entity.confidence is None else f' CONFIDENCE="{entity.confidence}"'
    return f"<{element} TYPE={_attribute(entity.label)}{confidence}>{_escape(text)}</{element}>"


def _attribute(value: str) -> str:
    escaped = _escape(value).replace('"', "&quot;").replace("|", "&#124;")
    return f'"{escaped}"'


def _escape(text: str) -> str:
    named = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
    return _NEEDS_ESCAPE.sub(lambda match: named.get(match[0]) or f"&#{ord(match[0])};", text)
