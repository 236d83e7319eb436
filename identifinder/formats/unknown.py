"""Refusing files that no reader knows, and that would be misread as plain text."""

import re
from collections import Counter

from identifinder.formats.io.content import Content, NotTextError
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source

_SAMPLE = 20_000
_FENCED = r"\s*```(?:jsonl?|[ct]sv|conllu?)\s(?:[^`]++|`(?!``))*+(?:```\s*)?"
# These two can be all ASCII.
_DOCUMENTS = {
    r"%PDF-\d": "a PDF: extract its text first",
    r"\{\\rtf1": "an RTF document: save it as plain text",
}
_HTML = (
    "a|abbr|article|b|blockquote|body|br|center|code|div|em|font|footer|h[1-6]|head|header|hr|html|"
    "i|img|li|link|main|meta|nav|ol|p|pre|script|section|small|span|strong|style|su[bp]|table|"
    "t[dhr]|title|u|ul"
)
_PAGE = rf"(?i)\s*+(?:<\?xml[^>]*+>\s*+(?=<(?:!DOCTYPE )?html))?<(?:!DOCTYPE html|{_HTML})[\s/>]"
_XML = (
    r"(?s)\s*+(?:<\?xml\s|<!DOCTYPE\s|<!--|<([\w:.-]++)(?:\s[^<>]*+)?>(?:\s*+<\w|.*?</\1>\s*+\Z))"
)
_KNOWN = {
    r"(?s)\s*<.{0,500}xmi:XMI": "UIMA XMI, which needs its type system: export WebAnno TSV 3",
    r"(?s)(?=\s*[@<#P]).*?nif(?:-core)?[:#](?:beginIndex|anchorOf)": "NIF, which is not read",
}

CLASS = (
    "(?:PER|PERS|PERSON|ORG|ORGANI[SZ]ATION|LOC|LOCATION|GPE|MISC|NORP|FAC|PRODUCT|EVENT|DATE|"
    "NAME|CITY|COMPANY|DISEASE|DRUG|CHEMICAL|GENE|ENTITY)"
)
# One of these shows that names are marked.
_NAME_ELEMENT = (
    rf"<({CLASS}|(?i:per|person|org|organi[sz]ation|loc|gpe|(?:pers|org|place)Name|ne|phi|enamex))"
    r"(?:\s[^<>]*+)?>[^<>\n]{1,200}+</\1>"
    rf"|<(\w++)\s[^<>]{{0,100}}?\b(?i:type|label|category|class|tag)=.?{CLASS}\b[^<>]*+>[^<>]++</\2>"
)
_ELEMENT = rf"<(?!(?i:{_HTML})\b)([A-Za-z][\w-]{{2,}}+)(?:[\s=][^<>]*+)?>[^<>\n]{{1,80}}+</\1>"
# These must also be frequent, since text may speak of them. Redacted text has [PERSON_1].
_MARKS = (
    r"(?<![A-Za-z0-9])[BI]-(?:[A-Z]{3,}+|(?i:per|org|loc|geo|misc))\b",  # Ada B-PER
    r"\[(?:per|person|org|organi[sz]ation|loc|location|city) [A-Z]",  # [person Ada]
    r'\|\|t="',  # i2b2's concepts of 2010
    rf"\w[/|_]{CLASS}(?=[\s.,]|\Z)(?<![A-Z_]{{2}}_NAME)(?<![A-Z_]{{2}}_DATE)",  # Ada/PERSON
    rf"[\[({{<](?:{CLASS}[ :|]|[a-z_]{{2,20}} : ) *+[^\W\d]",  # [PER Ada], [person : Ada]
    rf"\({CLASS}(?:\*|\)\s++[-*(])|(?<=\s)\*\)\s",  # CoNLL-2012
    rf"(?m)^[^\s,]++[\t,]{CLASS}\r?$(?<!NAME)(?<!DATE)|^{CLASS}\t\S++\r?$",  # Ada<TAB>PER
    rf"\w ?[|#:] ?{CLASS}\*?[\]}})>]",  # [Ada|PER]
    r"\w[\]}]++(?:\((?:[a-z_]{3,20}|[A-Z_]{3,20})\)|\{.entity)",  # [Ada](PER)
    rf"\w[\]}}]++[_/\[{{<]*+{CLASS}\b",  # [Ada]PER
    r"\b\d++(?:\t\d++\t|,\s*+\d++\]?,\s*+['\"]|, ?\d++, ?(?=\w+\]))[A-Z]{3}",  # (0, 3, "PER")
    rf"\b{CLASS}[\t ,;]\d++[\t ,;]\d++\b|\b\d++[ ,;]\d++[ ,;]{CLASS}\b",  # PER 0 3
    r"(?m)^[ -]*+start(?:_\w+)?: \d++\s++end(?:_\w+)?: \d",  # Spans in YAML
    _ELEMENT,  # <gene>p53</gene>
)
_IN_ANY_MARK = (
    rf"""\[|\{{|<|\t|\|\||B-|I-|start|'[A-Z]{{3}}|"[A-Z]{{3}}|{CLASS[3:-1]}"""  # Prose has none.
)
# Templates and wikis look like these too: {Rome|city}, [SL:CITY Rome], @@Rome##.
_FAINT_MARK = r"[\[{][^\W\d][\w ]{0,60}+[|:][^\W\d]|@@\w[^#\n]{0,60}+##"
_DENSITY_SAMPLE, _CHARACTERS_A_MARK = 6_000, 400
_WORD_TAG = r"[/_|](?<=\S.)[A-Z$.,:]{1,6}(?!\S)"
# Joined to a word, unlike "w/o" or a form's last answer, or else one of a run.
_OUTSIDE = "[Oo]|NONE|OTHER|other"
_OUTSIDE_TAG = rf"[^\w\s'’.,-](?<!\b\w.)(?:{_OUTSIDE})[ )]|\b({_OUTSIDE}) (?=\1\s)"


def refuse_binary(content: Content) -> None:
    for magic, description in _DOCUMENTS.items():
        if re.match(magic, content.head):
            raise NotTextError(f"not a text file but {description}")
    content.require_text()


def refuse_markup(source: Source, content: Content) -> None:
    """Stop at a file that was about to be read as text, but is labelled or marked up."""
    head = content.head[:_SAMPLE]
    advice = "--format text reads it as it is, markup and all"
    for pattern, description in _KNOWN.items():
        if re.match(pattern, head):
            raise source.error(f"this is {description}")
    is_page = re.match(_PAGE, head)
    if mark := (re.search(_NAME_ELEMENT, head) if is_page else find_mark(head)):
        line = head.count("\n", 0, mark.start()) + 1
        seen = quoted(
            head[max(head.rfind("\n", 0, mark.start()) + 1, mark.start() - 30) :].split("\n")[0]
        )
        raise source.error(f"{seen} seems to be labelled, in no known format: {advice}", line)
    if is_page:
        source.note("HTML read as plain text, markup and all; --format text says that is meant")
    elif re.match(_XML, content.head) and re.search("</|/>", content.head):
        raise source.error(f"this is XML of a kind that is not read: {advice}")
    elif _has_tagged_words(head):
        raise source.error(f"each word seems to have a tag, in no known format: {advice}")
    elif mark := ("</" in head and re.search(_ELEMENT, head)) or _frequent(_FAINT_MARK, head):
        source.note(
            "text with markup, read as it is; --format text says that is meant", quoted(mark[0])
        )


def refuse_fenced(source: Source, content: Content) -> None:
    if re.fullmatch(_FENCED, content.head):
        raise source.error("the data is wrapped in a Markdown code fence: remove its two lines")


def find_mark(head: str) -> re.Match[str] | None:
    """The first of the marks that show this text to be labelled, if they do."""
    if "</" in head and (element := re.search(_NAME_ELEMENT, head)):
        return element
    if not re.search(_IN_ANY_MARK, head[:_DENSITY_SAMPLE]):
        return None
    return next(filter(None, (_frequent(pattern, head) for pattern in _MARKS)), None)


def _frequent(pattern: str, head: str) -> re.Match[str] | None:
    marks = list(re.finditer(pattern, head := head[:_DENSITY_SAMPLE]))
    return marks[0] if len(marks) >= max(2, len(head) / _CHARACTERS_A_MARK) else None


def _has_tagged_words(head: str) -> bool:
    """Whether this is running text with a tag on each word, or on each line of one word."""
    start = head[:2000]
    if len(re.findall(_WORD_TAG, start)) > max(5, 0.8 * len(start.split())):
        return True
    # However the tags are laid out, most of them say "no name".
    outside = len(re.findall(_OUTSIDE_TAG, start))
    if outside > 4 and outside > 0.15 * len(re.findall(r"[\w-]+", start)):
        return True
    rows = [line.split() for line in head[:4000].splitlines()[:-1] if line.strip()]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or count < max(8, 0.9 * len(rows)):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    is_prose = (
        {".", ","} & set(cells) and 3 * sum(map(str.islower, cells)) > count
        for cells in columns[:2]
    )
    return any(is_prose) and any(2 * len(set(cells)) <= count for cells in columns[1:])
