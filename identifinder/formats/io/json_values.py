"""Parsing and writing JSON.

``json`` could do it all, but alone it would add 5% to a tagging run. So sound lines go through
msgspec, which refuses NaN and lone surrogates and cannot say on which line a value began.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

import msgspec

from identifinder.errors import InputError
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source

_SPACE = re.compile(r"[\s\ufeff]*")
_PAIR = re.compile(r'\[\s*"(?:[^"\\]|\\.)*+(?:"\s*,\s*[{\[]|\\?$)')
# Lenient about what Python and pandas write: NaN, lone surrogates, raw tabs in a string.
_LENIENT = json.JSONDecoder(strict=False)


def parse_json(source: Source, text: str) -> Any:
    """Parse one value, which begins on the source's current line."""
    start = _after_space(text, 0)
    value, end = _parse_at(source, text, start, source.line + text.count("\n", 0, start))
    if _after_space(text, end) < len(text):
        raise source.error(f"invalid JSON: more follows the record, at column {end + 1}")
    return value


def parse_list_cell(source: Source, cell: str) -> Any:
    """A table's cell as a list, if it holds one in JSON or as Python prints it."""
    if not re.match(r"""\s*\[\s*(?:[\[({"']|[-0-9,\s]*\]\s*$)""", cell):
        return cell
    try:
        return parse_json(source, cell)
    except InputError:
        if re.match(r"""\s*\[(?:'[^']*'|"[^"]*"|[0-9]+)\s+["'0-9]""", cell):
            cause = "a list has no commas, as when NumPy prints it: export the table as JSONL"
            raise source.error(cause) from None
        return from_literal(source, cell.strip())


def from_literal(source: Source, literal: str | ast.expr) -> Any:
    """The value of a Python literal, in JSON's types."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse_json(source, json.dumps(ast.literal_eval(literal)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise source.error("a record is neither JSON nor a plain Python literal") from None


def check_depth(source: Source, value: object) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise too_deep(source)


def too_deep(source: Source, line: int | None = None) -> InputError:
    cause = f"the JSON is nested more deeply than the limit of {limits.NESTING} levels"
    return source.error(cause, line)


def is_json_lines(content: Content) -> bool:
    """Whether each line is a record, as opposed to an array or values spread over lines."""
    first, *rest = [line.rstrip() for line in content.head_lines() if line.strip()][:3] or [""]
    if first.lstrip()[:1] == "[" and not _PAIR.match(first.lstrip()):
        return False
    return not rest or first[-1] in "}]" or any(line[:2] in ('{"', '["') for line in rest)


def spread_values(source: Source, content: Content) -> Iterator[Any]:
    """The records of a file that is read whole, with ``source.line`` set to each one's."""
    text = content.text()
    counted = 0
    line = 1

    def move_to(position: int) -> int:
        nonlocal counted, line
        position = _after_space(text, position)
        source.line = line = line + text.count("\n", counted, position)
        counted = position
        return position

    position = move_to(0)
    while position < len(text):
        if text[position] != "[" or _PAIR.match(text, position):
            value, end = _parse_at(source, text, position, line)
            yield value
            position = move_to(end)
            continue
        position = move_to(position + 1)
        number, opening_line = 0, line
        while text[position : position + 1] != "]":
            number += 1
            source.place_in_line = (
                f" (record {number})" if line == opening_line and number > 1 else ""
            )
            value, end = _parse_at(source, text, position, line)
            yield value
            position = move_to(end)
            if text[position : position + 1] == ",":
                position = move_to(position + 1)
            elif text[position : position + 1] != "]":
                raise source.error("invalid JSON: expected ',' or ']' after a record")
        position = move_to(position + 1)


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _parse_at(source: Source, text: str, start: int, line: int) -> tuple[Any, int]:
    try:
        value, end = _LENIENT.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"invalid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise source.error(cause, line + text.count("\n", start, error.pos)) from None
    except RecursionError:
        raise too_deep(source, line) from None
    except ValueError:
        raise source.error("invalid JSON: a number has too many digits", line) from None
    check_depth(source, value)
    return value, end


def dump_json(value: object) -> bytes:
    try:
        try:
            return msgspec.json.encode(value, enc_hook=_plain)
        except UnicodeEncodeError:
            # A lone surrogate has no UTF-8 form, but JSON can spell it as an escape.
            plain = msgspec.to_builtins(value, enc_hook=_plain)
            return json.dumps(plain, separators=(",", ":")).encode()
    except TypeError as error:
        raise InputError(f"a document's fields cannot be written as JSON: {error}") from None


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays, which reach ids and fields from data frames."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is not a JSON type")
