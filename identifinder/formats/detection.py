"""Telling a file's format from its content.

Ordinary text must stay text however much it resembles data, and a broken labelled file must
reach the reader that will refuse it. So each test asks for clear signs, but not for a sound file.
"""

import re

from identifinder.formats.source import Source

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON = re.compile(
    rf"""[\s\[]*+\{{\s*(?:{_STRING}|'\w+')\s*:"""  # An object, perhaps inside arrays.
    rf"|\s*(?:\[\s*){{1,2}}{_STRING}\s*,\s*(?:\{{|\[\s*[\[\]])"  # spaCy's pairs.
    rf"|\s*\[\s*(?:{_STRING}\s*,\s*)*+{_STRING}\s*\]\s*$"  # An array of texts.
    r"|\s*(?:\[\s*\]|\{\s*\})\s*$|\s*\[{50}"
)
_JSON_LINE = re.compile(rf"\{{\s*{_STRING}\s*:.*\}}\s*")
_SGML = re.compile(
    r"<(?:b_)?(?:ENAMEX|TIMEX|NUMEX)\s+\w+\s*="
    r"|\A\s*(?:<[^<>]*>\s*){0,3}<DOC(?:\s+id=[^<>]*>|>\s*<)",
    re.IGNORECASE,
)
_PUBTATOR = re.compile(r"^([^|\s]+)\|t\|.*\s+\1(?:\|a\||\t)|\A\s*\d+\|[ta]\|", re.MULTILINE)
_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".sgml", ".sgm"), "sgml"),
    ".pubtator": "pubtator",
}


def detect(source: Source) -> str:
    if _JSON.match(source.head):
        return "jsonl"
    lines = source.head_lines()
    filled = [line for line in lines[:200] if line.strip()]
    if 2 * sum(bool(_JSON_LINE.fullmatch(line)) for line in filled) >= max(len(filled), 1):
        return "jsonl"
    if "|" in source.head and _PUBTATOR.search(source.head):
        return "pubtator"
    if "<" in source.head and _SGML.search(source.head):
        return "sgml"
    if _may_be_columns(filled):
        from identifinder.formats import conll

        if conll.recognises(lines):
            return "conll"
    return _SUFFIXES.get(source.suffix, "text")


def _may_be_columns(lines: list[str]) -> bool:
    """A quick test that spares prose the import of the column readers."""
    return any(re.search(r'(?:^|[ \t"])(?:[Oo]\b|[BISUbi][-_]\w)|-DOCSTART-', x) for x in lines)
