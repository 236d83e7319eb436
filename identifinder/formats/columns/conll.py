"""CoNLL columns: one token a line, in any order of columns and any tag scheme."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from identifinder.document import Document, Span
from identifinder.errors import InputError
from identifinder.formats.columns.layout import Layout, infer_layout, looks_tagged
from identifinder.formats.columns.table_shape import names_tokens_and_tags
from identifinder.formats.columns.token_rows import (
    DOCSTART,
    Row,
    count_gaps,
    is_docstart,
    read_columns,
)
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.output import Output, annotated_only
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import BARE, PREFIXED, split_tag
from identifinder.formats.spans.tokenised import is_lone_sentence

_SAMPLE_LINES = 5_000
_COMMENT = re.compile(r"#(\s|#|$|\w+\s*=|begin document|end document)")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")+"')
_ON_ONE_LINE = re.compile(r"\S(?:[^\t-\r\x1c-\x1f\x85\u2028\u2029]*\S)?")


def recognises(source: Source, content: Content) -> bool:
    lines = content.head_lines()
    if content.has_mostly(
        lambda line: line.count(" ") > 14 and len(line.split()) > 14 and "\t" not in line
    ):
        return False  # It is prose.
    tabbed = _is_tabbed(lines)
    rows = _sample(lines, tabbed)
    opens = any(line.startswith(DOCSTART) and len(line.split()) <= 10 for line in lines[:3])
    return opens or (bool(rows) and looks_tagged(_unquoted(rows) or rows, tabbed=tabbed))


def read(source: Source, content: Content) -> Iterator[Document]:
    head = content.head_lines()
    tabbed = _is_tabbed(head)
    sample = _sample(head, tabbed)
    header = sample.pop(0) if sample and names_tokens_and_tags(sample[0]) else None
    unquoted = _unquoted(sample) if tabbed else None
    layout = infer_layout(source, unquoted or sample) if sample else Layout(2, 0, 1)
    rows = _rows(source, content, layout, tabbed, unquoted is not None, header)
    return read_columns(source, rows, layout, unquoted or sample, count_gaps(head))


def _is_tabbed(lines: Sequence[str]) -> bool:
    filled = [line for line in lines[:_SAMPLE_LINES] if line.strip() and line[:2] != "# "]
    return 2 * sum("\t" in line.strip() for line in filled) >= len(filled)


def _cells(line: str, tabbed: bool) -> list[str]:
    # Not a bare split(), which also cuts at a no-break space.
    if tabbed and "\t" in line:
        cells = line.rstrip(" \t").split("\t")
        return [cell.strip(" ") for cell in cells] if " " in line else cells
    cells = list(filter(None, line.replace("\t", " ").split(" ")))
    # Label Studio writes white space as a token too.
    return ["", *cells] if cells[:-1] == ["-X-", "_"] else cells


def _sample(lines: Sequence[str], tabbed: bool) -> list[list[str]]:
    lines = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
    rows = [_cells(line, tabbed) for line in lines if line[:2] == "#\t" or not _COMMENT.match(line)]
    return [row for row in rows if not is_docstart(row)]


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def _unquoted(rows: list[list[str]]) -> list[list[str]] | None:
    """The rows without their quotes, if a spreadsheet added them."""
    marked = [cell for row in rows for cell in row if '"' in cell]
    if all(map(_QUOTED_CELL.fullmatch, marked)) and {'"O"', '""""', '","'} & set(marked):
        return [list(map(_unquote, row)) for row in rows]
    return None


def _rows(
    source: Source,
    content: Content,
    layout: Layout,
    tabbed: bool,
    has_quotes: bool,
    header: list[str] | None,
) -> Iterator[Row]:
    separator, stray = "\t " if tabbed else " \t"
    width = 0 if has_quotes or header else layout.width
    for number, line in enumerate(content.lines(), 1):
        cells = line.split(separator)
        if len(cells) == width and all(cells) and stray not in line and line[0] != "#":
            yield number, cells  # Nearly every line is as tidy as this.
            continue
        cells = _cells(line, tabbed) if line.strip() else []
        if cells == header:
            continue
        if has_quotes:
            cells = [] if line.strip('"\t') == "" and '"""' not in line else [*map(_unquote, cells)]
        if line[:1] == "#" and _is_comment(line, cells, layout):
            yield number, line
        elif cells and len(cells) != layout.width and not is_docstart(cells):
            yield number, _refitted(source, cells, layout, number, tabbed and "\t" in line)
        else:
            yield number, cells


def _is_comment(line: str, cells: Sequence[str], layout: Layout) -> bool:
    """Tell a comment from the token ``#`` and from a hashtag."""
    if layout.numbered:
        return True
    if layout.tag is None:
        return line[:2] == "# "
    tagged = len(cells) == layout.width and (
        "\t" in line or split_tag(cells[layout.tag])[0] != BARE
    )
    return not tagged and _COMMENT.match(line) is not None


def _refitted(
    source: Source, cells: list[str], layout: Layout, line: int, tabbed: bool
) -> list[str]:
    """Mend a row of the wrong width, or cut its tag off so that it is refused."""
    extra = len(cells) - layout.width
    if tabbed and extra > 0 and layout.width == 2:
        cells = list(filter(None, cells))  # Tabs were repeated to align the columns.
    if tabbed:
        return cells
    if extra > 0:
        start, end = layout.token, layout.token + extra + 1
        if layout.tag is None and layout.width == 1:
            return [" ".join(cells)]
        joined = [*cells[:start], " ".join(cells[start:end]), *cells[end:]]
        tagged = layout.tag is None or split_tag(joined[layout.tag])[0] != BARE
        if tagged and not any(cell == "O" or PREFIXED.match(cell) for cell in cells[start:end]):
            source.note("line with extra columns, read as a token with spaces", joined[start], line)
            return joined
    elif layout.tag is None or layout.tag < min(len(cells), layout.width - 1) > 1:
        return cells
    return [" ".join(cells)]


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    marking = False
    for document in annotated_only(documents, output):
        # After one -DOCSTART-, a sentence without its own would join the document before it.
        marking = marking or not is_lone_sentence(document)
        if marking:
            yield f"{DOCSTART}\tO\n\n"
        yield "".join(_lines(document))


def _lines(document: Document) -> Iterator[str]:
    tokens, openers = writable_tokens(document)
    starts = [start for start, _ in tokens]
    tags = ["O"] * len(tokens)
    for entity in document.entities:
        if entity.label == "O":
            cause = f"{quoted(entity.text)} is labelled O, which in CoNLL means not a name"
            raise InputError(cause)
        first, after = bisect_left(starts, entity.start), bisect_left(starts, entity.end)
        if first == after:
            raise InputError(f"the span {quoted(entity.text)} holds no token to tag in CoNLL")
        tags[first:after] = [f"B-{entity.label}", *[f"I-{entity.label}"] * (after - first - 1)]
    for index, ((start, end), tag) in enumerate(zip(tokens, tags, strict=True)):
        gap = "\n" if index and index in openers and tag[0] != "I" else ""
        yield f"{gap}{document.text[start:end]}\t{tag}\n"
    if tokens:
        yield "\n"


def writable_tokens(document: Document) -> tuple[list[Span], set[int]]:
    """Tokens that can carry the document's tags, and which of them open a sentence."""
    from identifinder.text import tokenize

    tokens, sentences = tokenize(document)
    tokens = _cut_for_tags(document, tokens)
    starts = [start for start, _ in tokens]
    return tokens, {bisect_left(starts, start) for start, _ in sentences} - {len(tokens)}


def _cut_for_tags(document: Document, tokens: Sequence[Span]) -> list[Span]:
    """The tokens, cut at entity edges and line breaks, and completed where a name has none."""
    text = document.text
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    names = [(entity.start, entity.end) for entity in document.entities]
    name_starts = [start for start, _ in names]
    result = []
    for start, end in pairwise(sorted({*starts, *ends, *(edge for n in names for edge in n)})):
        token, name = bisect_right(starts, start) - 1, bisect_right(name_starts, start) - 1
        if (token >= 0 and start < ends[token]) or (name >= 0 and start < names[name][1]):
            for piece in _ON_ONE_LINE.finditer(text, start, end):
                if piece[0].lstrip("\ufeff") == DOCSTART:
                    result += [(piece.start(), piece.end() - 1), (piece.end() - 1, piece.end())]
                else:
                    result.append(piece.span())
    return result
