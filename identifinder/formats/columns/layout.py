"""Working out which column of a token file holds what."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

import msgspec

from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import BARE, OUTSIDE, PREFIXED, UNKNOWN, outside_tag, split_tag

Item = TypeVar("Item")
Rows = Sequence[Sequence[str]]

_CHUNKS = re.compile("NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC")
_COMMON_POS = re.compile(
    r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|W(DT|P|RB)|DT|IN|CC|CD|TO|MD|POS|RP|"
    "NOUN|PROPN|VERB|AUX|ADJ|ADV|ADP|DET|PRON|NUM|PART|[CS]CONJ|PUNCT|SYM"
)


class Layout(msgspec.Struct, frozen=True):
    """Column numbers, from 0. ``width`` is how many columns most rows have."""

    width: int
    token: int
    tag: int | None = None
    pos: int | None = None
    numbered: bool = False
    sentence_id: int | None = None
    document_id: int | None = None


def infer_layout(source: Source, rows: Rows) -> Layout:
    """Choose the columns from a sample of rows, unless the user has numbered them."""
    width = usual_width(rows)
    columns = [[row[i] for row in rows if i < len(row)] for i in range(width)]
    numbered = width > 2 and _counts_tokens(columns[0]) and set(columns[1]) != {"-X-"}
    token = _numbered_by_user(source, source.settings.text_key, width)
    tag = _numbered_by_user(source, source.settings.label_key, width)
    if tag is None and width > 1:
        tag = _tag_column(source, _respelled(columns), token, numbered)
    others = [i for i in range(numbered, width) if i != tag]
    if token is None:
        if not others:
            raise source.error("there is no column of tokens beside that of the tags")
        token = _token_column(columns, others)
    pos = next((i for i in others if i != token and _is_pos(columns[i], columns[token])), None)
    if tag is not None:
        source.outside_tag = outside_tag(columns[tag])
    elif unread := [i for i in others if i != token and len(set(columns[i])) > 1]:
        _report_unread(source, columns, unread)
    return Layout(width, token, tag, pos, numbered)


def looks_tagged(rows: Rows, *, tabbed: bool) -> bool:
    """Whether these are rows of tagged tokens, perhaps broken, and not lines of ordinary text."""
    width = usual_width(rows)
    if width > 12 or _share(rows, lambda row: len(row) <= width + 2 * tabbed) < 0.6:
        return False
    columns = [
        [row[index] if len(row) > max(index, 1) else "" for row in rows]
        for index in range(max(width, 2))
    ]
    if width == 2 and _holds_integer_tags(*columns):
        return True
    if not tabbed:  # Tokens with spaces in them push the last column to the right.
        columns[-1] = [row[-1] if len(row) >= max(width, 2) else "" for row in rows]
    columns = _respelled(columns)
    return any(_holds_tags(cells, index, width, tabbed) for index, cells in enumerate(columns))


def _respelled(columns: list[list[str]]) -> list[list[str]]:
    """The columns with O for the file's own outside tag, if only chunk tags have O itself."""
    if any(cells.count("O") > len(cells) / 4 and not _are_chunks(cells) for cells in columns):
        return columns
    spellings = [outside_tag(list(filter(None, cells))) for cells in columns]
    return [
        ["O" if cell == outside else cell for cell in cells]
        for cells, outside in zip(columns, spellings, strict=True)
    ]


def _are_chunks(cells: Sequence[str]) -> bool:
    labels = {label for _, label in map(split_tag, set(cells)) if label}
    return bool(labels) and all(map(_CHUNKS.fullmatch, labels))


def _report_unread(source: Source, columns: Rows, unread: list[int]) -> None:
    if any(re.fullmatch(r"\([A-Z_]+[*)]", cell) for index in unread for cell in columns[index]):
        raise source.error("names in brackets, as in CoNLL-2012, are not read: convert them to IOB")
    if any(
        _share(columns[index], lambda c: bool(_COMMON_POS.fullmatch(c))) < 0.5 for index in unread
    ):
        source.note(
            "token file with no column of name tags, read as unlabelled; see --label-column"
        )


def _holds_tags(cells: list[str], index: int, width: int, tabbed: bool) -> bool:
    may_be_lower = tabbed or (width <= 4 and any(cell.startswith("b-") for cell in cells))
    outside = cells.count("O") + may_be_lower * cells.count("o")
    named = [cell for cell in cells if any(map(str.isalpha, cell[2:])) and _is_tag(cell)]
    share = (outside + len(named)) / len(cells)
    # "E-mail" and "B-movie" are words, so names need more evidence than their spelling.
    convincing = (
        outside
        or any(re.fullmatch(r"[BISU][-_][A-Z][A-Z_-]+", cell) for cell in named)
        or any(left[:2] == "B-" and right == f"I{left[1:]}" for left, right in pairwise(cells))
        or (tabbed and share == 1 and any(cell[:2] == "B-" for cell in named))
    )
    if named and convincing and share >= (0.3 if width <= 2 else 0.6):
        return True
    if tabbed:
        return outside >= 2 and share >= 0.4
    return outside >= 3 and share >= 0.5 and index > 0


def _holds_integer_tags(words: list[str], cells: list[str]) -> bool:
    small = all(cell.isdigit() and len(cell) <= 2 for cell in cells)
    single = _share(words, lambda word: " " not in word and not word.isdigit()) > 0.7
    return small and single and cells.count("0") >= max(3, 0.4 * len(cells))


def usual_width(rows: Rows) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _numbered_by_user(source: Source, key: str | None, width: int) -> int | None:
    if key is None:
        return None
    if not (re.fullmatch("[0-9]{1,6}", key) and 1 <= int(key) <= width):
        cause = f"there is no column {key!r}: with no header, give a number from 1 to {width}"
        raise source.error(cause)
    return int(key) - 1


def _tag_column(source: Source, columns: Rows, token: int | None, numbered: bool) -> int | None:
    shares = {i: _tag_share(columns[i]) for i in range(numbered, len(columns)) if i != token}
    best = max(shares, key=lambda i: (shares[i], i), default=None)
    if best is None or shares[best] < 0.25:
        # With --id-labels integers are tags. Without, TagReader asks for it.
        integers = len(columns) - 1 != token and all(map(str.isdigit, columns[-1]))
        return len(columns) - 1 if integers else None
    if len(columns) == 2:
        return best
    labels = {
        i: {label for _, label in map(split_tag, set(columns[i])) if label}
        for i in shares
        if shares[i] >= 0.9 * shares[best]
    }
    chunks = [i for i in labels if _are_chunks(columns[i])]
    candidates = [i for i in labels if i not in chunks] or chunks
    chosen = next((i for i in candidates if labels[i] or numbered), candidates[-1])
    if not numbered and any(labels[i] and columns[i] != columns[chosen] for i in candidates):
        kind = "file with several columns of tags; --label-column chooses one"
        source.note(kind, f"read column {chosen + 1}")
    return chosen


def _tag_share(cells: Sequence[str]) -> float:
    share = _share(cells, _is_tag)
    # Labels without prefixes show only in the O between them.
    return max(share, 0.8) if cells.count("O") > 0.4 * len(cells) else share


def _is_tag(cell: str) -> bool:
    role = split_tag(cell)[0]
    return role == OUTSIDE or (role not in (BARE, UNKNOWN) and cell != "I") or cell == "B"


def _token_column(columns: Rows, candidates: Sequence[int]) -> int:
    def variety(index: int) -> float:
        cells = columns[index]
        if set(cells) <= {"-X-", "_"}:  # Label Studio fills its unused columns with these.
            return -1
        unlikely = _share(cells, lambda c: c.isdigit() or bool(_COMMON_POS.fullmatch(c))) > 0.7
        return 0 if unlikely else len(set(cells))

    most = max(map(variety, candidates))
    return next(index for index in candidates if variety(index) >= min(most, 0.8 * most))


def _counts_tokens(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    steps = sum(b in (a + 1, 0, 1) for a, b in pairwise(numbers))
    return len(numbers) > 0.7 * len(cells) and steps >= 0.8 * (len(numbers) - 1)


def _is_pos(cells: Sequence[str], words: Sequence[str]) -> bool:
    return (
        _share(cells, lambda c: c[:1].isupper() and c != "O" and not PREFIXED.fullmatch(c)) > 0.6
        and sum(cell == word for cell, word in zip(cells, words, strict=False)) < len(cells) / 2
        and (len(set(cells)) > 1 or bool(_COMMON_POS.fullmatch(cells[0])))
    )


def _share(items: Sequence[Item], test: Callable[[Item], bool]) -> float:
    return sum(map(test, items)) / max(len(items), 1)
