"""The compiled tokenizer and sentence splitter: a batch of texts in, flat arrays out."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from identifinder.document import Document, document_error
from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.packing import pack
from identifinder.support.arrays import (
    Allocator,
    Array,
    Bytes,
    Codes,
    Indices,
    Keys,
    Mask,
    bounds_of,
    fresh,
    signed,
)
from identifinder.text import characters as ch
from identifinder.text import rules
from identifinder.text.repair import NO_EDITS, in_copy, in_text, repair
from identifinder.text.sentences import LONG_LINE, SHORT_LINE, SPARE_ROOM
from identifinder.text.token_end import END_OF_GIVEN, FULL_STOP, kind_at, may_end_sentence
from identifinder.text.token_runs import AFTER_SPACES, STOPS, Found, scan_stretch

# What a region is: a stretch of raw text, or one given token.
WHOLE_TOKEN = 1
OPENS_SENTENCE = 2
GIVEN_SENTENCES = 4
START, END, ROLE = range(3)


class Tokens(NamedTuple):
    """The tokens of a batch of documents.

    A given token is split as raw text would be, so that a model meets the same words in both.
    """

    codes: Codes  # the texts, each followed by a zero
    characters: Codes  # see characters.table_for
    offsets: Indices  # [document + 1] where each text starts in codes
    starts: Indices  # [token] in codes
    ends: Indices  # [token]
    keys: Keys  # [token] a hash of its characters as they stand
    glued: Mask  # [token] a later piece of a given token: no name starts here or ends before
    sentence_bounds: Indices  # [sentence + 1] into the tokens
    sentence_case: Bytes  # [sentence] which of characters.UPPER and LOWER occur in it
    document_bounds: Indices  # [document + 1] into the sentences
    edits: Indices = NO_EDITS  # how codes differs in length from the texts; see text_spans


class Regions(NamedTuple):
    """The stretches of ``Tokens.codes`` to scan."""

    spans: Indices  # [region, (START, END, ROLE)]
    bounds: Indices  # [document + 1] into the regions


def scan(
    documents: Sequence[str | Document],
    version: int = rules.VERSION,
    *,
    repaired: bool = False,
    allocate: Allocator = fresh,
) -> Tokens:
    """Tokenise a batch of under 2**31 characters. A document's entities play no part.

    Positions in ``repaired`` codes are not those of the texts: ``text_spans`` converts them.
    """
    texts = [item if isinstance(item, str) else item.text for item in documents]
    codes, table = ch.encode_all(texts, allocate), ch.table_of_version(version)
    offsets = bounds_of([len(text) + 1 for text in texts])
    if any_segmented(documents):
        parts = [_regions_of(*pair) for pair in zip(documents, offsets.tolist(), strict=False)]
        regions = Regions(np.concatenate(parts), bounds_of([len(part) for part in parts]))
    else:
        spans = np.zeros((len(texts), 3), np.int32)
        spans[:, START], spans[:, END] = offsets[:-1], offsets[1:] - 1
        regions = Regions(spans, np.arange(len(offsets), dtype=np.int32))
    suspects, edits = ch.survey(codes, table, allocate), NO_EDITS
    if suspects and repaired and version > 1:
        edges = regions.spans[:, :ROLE]
        codes, edits = repair(texts, codes, table, suspects, edges.ravel(), allocate)
        offsets, edges[:] = in_copy(edits, offsets), in_copy(edits, edges)
    return scan_regions(codes, table, offsets, regions, allocate)._replace(edits=edits)


def text_spans(tokens: Tokens, documents: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Stretches of ``tokens.codes``, as offsets into the texts of their ``documents``."""
    offsets = in_text(tokens.edits, tokens.offsets)[documents].astype(np.int64)
    return in_text(tokens.edits, starts) - offsets, in_text(tokens.edits, ends) - offsets


def scan_regions(
    codes: Codes, characters: Codes, offsets: Indices, regions: Regions, allocate: Allocator = fresh
) -> Tokens:
    tokens = room_for_tokens(codes, characters, offsets, allocate)
    count = fill_tokens(pack(tokens), pack(regions))
    sentences = tokens.document_bounds[-1]
    return tokens._replace(
        starts=tokens.starts[:count],
        ends=tokens.ends[:count],
        keys=tokens.keys[:count],
        glued=tokens.glued[:count],
        sentence_bounds=tokens.sentence_bounds[: sentences + 1],
        sentence_case=tokens.sentence_case[:sentences],
    )


def room_for_tokens(
    codes: Codes, characters: Codes, offsets: Indices, allocate: Allocator = fresh
) -> Tokens:
    """Arrays for a token a character. Pages that are never written cost no memory."""
    size = len(codes)
    return Tokens(
        codes,
        characters,
        offsets,
        starts=allocate("starts", size, np.int32),
        ends=allocate("ends", size, np.int32),
        keys=allocate("keys", size, np.uint64),
        glued=allocate("glued", size, np.bool_),
        sentence_bounds=allocate("sentence_bounds", size + 1, np.int32),
        sentence_case=allocate("sentence_case", size, np.uint8),
        document_bounds=np.empty(len(offsets), np.int32),
    )


def is_segmented(document: str | Document) -> bool:
    """Whether the document comes with its own tokens or sentences."""
    return not isinstance(document, str) and (
        document.tokens is not None or document.sentences is not None
    )


def any_segmented(documents: Sequence[str | Document]) -> bool:
    return any(is_segmented(item) for item in documents if type(item) is not str)


def _regions_of(document: str | Document, offset: int) -> Indices:
    if isinstance(document, str):
        document = Document(document)
    whole = [(0, len(document.text))]
    given = document.tokens if document.tokens is not None else document.sentences or whole
    spans = _checked_spans(given, document)
    regions = np.empty((len(spans), 3), np.int32)
    regions[:, :ROLE] = spans + offset
    regions[:, ROLE] = WHOLE_TOKEN if document.tokens is not None else 0
    if document.sentences:
        regions[:, ROLE] |= GIVEN_SENTENCES
        firsts = np.searchsorted(spans[:, START], [start for start, _ in document.sentences])
        regions[firsts[firsts < len(spans)], ROLE] |= OPENS_SENTENCE
    return regions


def _checked_spans(spans: Sequence[tuple[int, int]], document: Document) -> Array:
    edges = np.array([0, *chain.from_iterable(spans), len(document.text)], np.int64)
    if len(edges) != 2 * len(spans) + 2 or (edges[1:] < edges[:-1]).any():
        raise document_error(
            document, "its tokens and sentences must be in order and inside its text"
        )
    return edges[1:-1].reshape(-1, 2)


@kernel
def fill_tokens(tokens: Tokens, regions: Regions) -> int:
    """Fill the arrays of ``room_for_tokens``, and return the number of tokens."""
    codes = tokens.codes
    # Until sentences are split, ``sentence_case`` holds the case and marks of each token.
    found = Found(tokens.starts, tokens.ends, tokens.keys, tokens.sentence_case)
    count = sentences = 0
    for document in range(len(regions.bounds) - 1):
        tokens.document_bounds[document] = sentences
        first = count
        for region in range(regions.bounds[document], regions.bounds[document + 1]):
            start, end = regions.spans[region, START], regions.spans[region, END]
            whole, earlier = regions.spans[region, ROLE] & WHOLE_TOKEN != 0, count
            following, codes[end] = codes[end], END_OF_GIVEN * whole
            count = scan_stretch(codes, tokens.characters, signed(start), signed(end), found, count)
            codes[end] = following
            for token in range(np.uint64(earlier), np.uint64(count)):
                tokens.glued[token] = whole
            if count > earlier:
                tokens.glued[earlier] = False
                found.marks[earlier] |= AFTER_SPACES
        if count > first:
            sentences = _split_sentences(tokens, regions, document, first, count, sentences)
    tokens.document_bounds[len(regions.bounds) - 1] = sentences
    tokens.sentence_bounds[sentences] = count
    return count


@inlined
def _split_sentences(
    tokens: Tokens, regions: Regions, document: int, first: int, stop: int, sentences: int
) -> int:
    """Append the sentences of tokens ``first`` to ``stop``; see ``sentences.sentence_starts``."""
    codes, table = tokens.codes, tokens.characters
    region, last_region = regions.bounds[document], regions.bounds[document + 1]
    given = regions.spans[region, ROLE] & GIVEN_SENTENCES
    tokens.sentence_bounds[sentences] = first
    case = marks = tokens.sentence_case[first]
    stopped, in_table, line_first, widest = False, False, first, 0
    for token in range(np.uint64(first + 1), np.uint64(stop)):
        earlier, marks = marks, tokens.sentence_case[token]
        if not (given | stopped | earlier & STOPS | marks & AFTER_SPACES):
            case |= marks
            continue
        previous = token - np.uint64(1)
        start, end, following = tokens.starts[previous], tokens.ends[previous], tokens.starts[token]
        ends = False
        if given:
            while region < last_region and regions.spans[region, START] <= following:
                opens = regions.spans[region, ROLE] & OPENS_SENTENCE != 0
                ends |= opens and regions.spans[region, START] >= end
                region += 1
        else:
            kind = kind_at(codes, table, start)
            ellipsis = end - start == 3 and codes[start] == FULL_STOP == codes[start + 2]
            stopped = (kind & ch.SENTENCE_END != 0 and not ellipsis) or (
                stopped and kind & ch.CLOSER != 0
            )
            line_breaks, tab = _gap(codes, table, end, following)
            if stopped or line_breaks or tab:
                ends = (
                    tab
                    or (in_table and line_breaks > 0)
                    or _ends_sentence(
                        tokens, signed(token), line_first, widest, line_breaks, stopped
                    )
                )
                ends &= not tokens.glued[token]
                stopped &= not ends
                in_table = not line_breaks and (in_table or tab)
                if line_breaks:
                    widest = max(widest, end - tokens.starts[line_first]) * (line_breaks == 1)
                    line_first = signed(token)
        if ends:
            tokens.sentence_case[sentences] = case & ch.CASED
            sentences += 1
            tokens.sentence_bounds[sentences] = token
        case = marks if ends else case | marks
    tokens.sentence_case[sentences] = case & ch.CASED
    return sentences + 1


@inlined
def _gap(codes: Codes, table: Codes, start: int, end: int) -> tuple[int, bool]:
    """The line breaks between two tokens, and whether a tab parts them."""
    breaks, tab = 0, False
    for position in range(np.uint64(start), np.uint64(end)):
        code = codes[position]
        if code != ord(" "):
            kind = kind_at(codes, table, position)
            crlf = code == ord("\r") and codes[position + np.uint64(1)] == ord("\n")
            breaks += kind & ch.LINE_BREAK != 0 and not crlf
            tab |= code == ord("\t") and kind & ch.REVISED != 0
    return breaks, tab


@inlined
def _ends_sentence(
    tokens: Tokens, token: int, line_first: int, widest: int, line_breaks: int, stopped: bool
) -> bool:
    """Whether a sentence ends before ``token``, after a full stop or at the end of a line."""
    codes, table = tokens.codes, tokens.characters
    start, end, following = tokens.starts[token - 1], tokens.ends[token - 1], tokens.starts[token]
    kind = kind_at(codes, table, following)
    if line_breaks > 1:
        return True
    if stopped:
        clause = codes[following] == ord(",") or codes[following] == ord(";")
        return not (clause or kind & ch.SENTENCE_END or (end == following and kind & ch.CLOSER))
    length = end - tokens.starts[line_first]
    short = length < SHORT_LINE
    for earlier in range(line_first, token if short else line_first):
        short &= not kind_at(codes, table, tokens.starts[earlier]) & ch.LOWER
    roomy = length + tokens.ends[token] - following + SPARE_ROOM < widest
    heading = (short or roomy) and not kind & ch.LOWER
    return bool(length > LONG_LINE or heading or may_end_sentence(codes, table, start, end))
