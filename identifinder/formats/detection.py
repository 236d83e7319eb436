"""Telling a file's format from its content.

Ordinary text must stay text however much it resembles data, and a broken labelled file must
reach the reader that will refuse it. So each test asks for clear signs, but not for a sound file.
"""

import re

from identifinder.formats import registry, unknown
from identifinder.formats.io.content import Content
from identifinder.formats.io.paths import suffix_of
from identifinder.formats.io.source import Source

# How much of a pipe settles a format and its columns: a record, a row, a sentence.
_FIRST_RECORD = {
    "jsonl": r"\A\s*+\{.*\}[ \r]*\n",
    **dict.fromkeys(("csv", "tsv"), r"\A\s*+.++\s++.++\n"),
    **dict.fromkeys(("conll", "conllu"), r"(?m)^(?!#|-DOCSTART-)\S.*+\n[ \t\r]*+\n"),
}


def detect(source: Source, content: Content) -> str:
    """Content decides. The suffix matters only where content shows nothing.

    A pipe is read no further than it takes to tell, so its records are handed on as they come.
    """
    while True:
        name = source.settings.format or _recognised(source, content)
        if content.head_is_ample or _is_settled(name, source, content):
            break
        content.extend_head()
    if name:
        return name
    unknown.refuse_binary(content)
    unknown.refuse_fenced(source, content)
    if name := registry.READ_SUFFIXES.get(suffix_of(source.name)):
        return name
    if source.settings.id_labels:
        return "conll"
    unknown.refuse_markup(source, content)
    return "text"


def _recognised(source: Source, content: Content) -> str | None:
    for format in registry.FORMATS:
        hinted = format.hint and re.compile(format.hint).search(content.head, 0, format.reach)
        if hinted and registry.module(format.reader).recognises(source, content):
            return format.name
    return None


def _is_settled(name: str | None, source: Source, content: Content) -> bool:
    if name in (None, "text"):
        return source.settings.split != "file" and "\n" in content.head.lstrip()
    pattern = _FIRST_RECORD.get("jsonl" if registry.READERS[name].is_record else name)
    return pattern is not None and re.search(pattern, content.head) is not None
