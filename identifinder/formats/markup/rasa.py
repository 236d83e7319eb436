"""Rasa's training data in YAML or Markdown, whose examples mark names as ``[Dunsk](city)``."""

import re
from collections.abc import Iterator
from typing import Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import parse_json
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark
from identifinder.formats.spans.policy import settle

_YAML = r"""(?m)^["']?nlu["']?:\s*+(?:#.*\s*+)*+(?:[-&]|\[\s*\{)"""
_MARKDOWN = r"\A\s*+(?:<!--.*\s*+)*+## *(?:intent|synonym|regex|lookup):"
_NAME = re.compile(
    r"\[([^\[\]]++)\]"
    r"(?:\(([^:()]++)(?::[^)]{0,500}+)?\)|(\{[^{}]++\}|\[\s*\{[^\[\]]++\]))"
)

Example = tuple[int, str, str]  # Its line, its intent and its marked-up text.


def recognises(source: Source, content: Content) -> bool:
    return re.search(f"{_YAML}|{_MARKDOWN}", content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    text = content.text()
    examples = _in_markdown(text) if re.match(_MARKDOWN, text) else _in_yaml(source, text)
    for line, intent, example in examples:
        source.line = line
        try:
            yield _document(source, example.strip(), intent)
        except InputError as error:
            source.reject(error)


def _in_markdown(text: str) -> Iterator[Example]:
    intent = None
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("##"):
            kind, _, name = line.strip("# \r").partition(":")
            intent = name.strip() if kind == "intent" else None
        elif intent and (example := re.match(r"\s*[-*+] (.+)", line)):
            yield number, intent, example[1]


def _in_yaml(source: Source, text: str) -> Iterator[Example]:
    import yaml

    try:
        # Nodes keep their lines, and an alias stays one node however often it is named.
        roots = list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise source.error(f"invalid YAML: {problem}", mark and mark.line + 1) from None
    except RecursionError:
        raise source.error("the YAML is nested too deeply") from None
    seen = set()
    for item in (item for root in roots for item in _items(source, _value(root, "nlu"))):
        intent, examples = _value(item, "intent"), _value(item, "examples")
        if intent is None or examples is None or examples in seen:
            continue  # Synonyms, patterns and look-up tables are not sentences.
        seen.add(examples)
        for line, example in _examples(source, examples):
            yield line, _string(source, intent), example


def _examples(source: Source, node: Any) -> Iterator[tuple[int, str]]:
    if not isinstance(node.value, str):
        for item in dict.fromkeys(_items(source, node)):
            yield item.start_mark.line + 1, _string(source, _value(item, "text") or item)
        return
    for line, example in enumerate(node.value.split("\n"), node.start_mark.line + 2):
        if example.lstrip().startswith("-"):
            yield line, example.lstrip()[1:]
        elif example.strip() and not example.lstrip().startswith("#"):
            source.reject(source.error(f"the example {quoted(example)} lacks its '- '", line))


def _value(node: Any, key: str) -> Any:
    pairs = node.value if node.id == "mapping" else ()
    return next((value for name, value in pairs if name.value == key), None)


def _items(source: Source, node: Any) -> list[Any]:
    if node is not None and node.id != "sequence":
        raise source.error("expected a list", node.start_mark.line + 1)
    return [] if node is None else list(node.value)


def _string(source: Source, node: Any) -> str:
    if not isinstance(node.value, str):
        raise source.error("expected a text", node.start_mark.line + 1)
    return node.value


def _document(source: Source, example: str, intent: str) -> Document:
    marks = []
    removed = 0
    for name in _NAME.finditer(example):
        start = name.start() - removed
        removed += len(name[0]) - len(name[1])
        notes = parse_json(source, name[3]) if name[3] else {"entity": name[2]}
        for note in notes if isinstance(notes, list) else [notes]:
            if not isinstance(note, dict) or not isinstance(note.get("entity"), str):
                raise source.error(f'{quoted(name[0])} has no "entity"')
            marks.append(Mark(start, start + len(name[1]), note["entity"]))
    text = _NAME.sub(r"\1", example)
    if re.search(r"\][({]", text):
        raise source.error(f"a name in {quoted(example)} is not marked as [text](label)")
    return Document(text, settle(source, text, marks), fields={"intent": intent})
