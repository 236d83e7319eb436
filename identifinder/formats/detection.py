"""Telling a file's format from its content.

Ordinary text must stay text however much it resembles data, and a broken labelled file must
reach the reader that will refuse it. So each test asks for clear signs, but not for a sound file.
"""

import re
from collections.abc import Callable

from identifinder.formats.io.source import Source, suffix_of

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON = re.compile(
    rf"""[\s\[]*+\{{\s*(?:{_STRING}|'\w+')\s*:"""  # An object, perhaps inside arrays.
    rf"|\s*(?:\[\s*){{1,2}}{_STRING}\s*,\s*(?:\{{|\[\s*[\[\]])"  # spaCy's pairs.
    rf"|\s*\[\s*(?:{_STRING}\s*,\s*)*+{_STRING}\s*\]\s*$"  # An array of texts.
    r"|\s*(?:\[\s*\]|\{\s*\})\s*$|\s*\[{50}"
)
PYTHON_PAIRS = re.compile(r"""\s*(?:#.*\s+)*+(?:\w+\s*=\s*)?\[\s*\(\s*["'].*["']\s*,\s*\{\s*["']""")
_FENCED = re.compile(r"\s*```(?:jsonl?|[ct]sv|conllu?)\s(?:[^`]++|`(?!``))*+(?:```\s*)?")
_SCRIPT_COMMENTS = re.compile(r"\A(?:\s*(?://.*|/\*.*\*/))+")
_JSON_LINE = re.compile(rf"\{{\s*{_STRING}\s*:.*\}}\s*")
_SGML_START = re.compile(r"\s*(?:<[^<>]*>\s*){0,3}<DOC(?:\s+id=[^<>]*>|>\s*<)", re.IGNORECASE)
_SGML_NAME = re.compile(r"<(?:b_)?(?:ENAMEX|TIMEX|NUMEX)\s+\w+\s*=", re.IGNORECASE)
_PUBTATOR = re.compile(r"^([^|\s]+)\|t\|[^\r\n]*+\s++\1(?:\|a\||\t)|\A\s*\d+\|[ta]\|", re.MULTILINE)
_CONLLU = re.compile(r"[0-9]+([-.][0-9]+)?(\t[^\t]+){9}")
_BRAT = re.compile(r"T[0-9]+\t\S+ [0-9]+ [0-9]+[;\t]")
_TAG = re.compile(r'(?:^|[ \t",;|])(?:[Oo]\b|[BISUbi][-_]\w|0$)|-DOCSTART-', re.MULTILINE)
_HEADER = re.compile(
    r'(?:^|[,;|\t])"?[A-Za-z][\w #]{0,30}"?(?:[,;|\t]\S|\t|, [a-z_]+(?:,|$))|[,;|\t]"?\w+"?$'
)
_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".sgml", ".sgm"), "sgml"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".conllu": "conllu",
    ".pubtator": "pubtator",
}


def detect(source: Source) -> str:
    """Content decides. The suffix matters only where content shows nothing."""
    head, suffix = source.head, suffix_of(source.name)
    if suffix == ".ann" or _BRAT.match(head):
        return "brat"
    if _FENCED.fullmatch(head):
        raise source.error("the data is wrapped in a Markdown code fence: remove its two lines")
    if _JSON.match(_SCRIPT_COMMENTS.sub("", head, count=1)):
        return "jsonl"
    if PYTHON_PAIRS.match(head):
        return "spacy"
    if _SGML_START.match(head):
        return "sgml"
    lines = source.head_lines()
    filled = [line for line in lines[:500] if line.strip() and line[:2] != "# "]
    if _mostly(_JSON_LINE.fullmatch, filled):
        return "jsonl"
    if "|" in head and _PUBTATOR.search(head):
        return "pubtator"
    if _mostly(_CONLLU.match, filled):
        return "conllu"
    # The quick tests spare ordinary prose the import of the readers that can tell for sure.
    may_have_tags = any(_TAG.search(line[:1000]) for line in filled)
    if may_have_tags or any(_HEADER.search(line[:1000]) for line in filled[:10]):
        from identifinder.formats.columns import conll, table_shape

        if table_shape.recognises(source):
            return "csv"
        if conll.recognises(lines):
            return "conll"
    if "<" in head and _SGML_NAME.search(head) and _SUFFIXES.get(suffix) != "csv":
        return "sgml"
    return _SUFFIXES.get(suffix, "conll" if source.settings.id_labels else "text")


def _mostly(test: Callable[[str], object], lines: list[str]) -> bool:
    return 2 * sum(bool(test(line)) for line in lines) >= max(len(lines), 1)
