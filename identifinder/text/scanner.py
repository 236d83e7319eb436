"""The compiled tokenizer and sentence splitter: a batch of texts in, flat arrays out."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from identifinder.document import Document, document_error
from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.tables import EMPTY_KEY, hash_codes, mix
from identifinder.support.arrays import Array, Bytes, Codes, Indices, Keys, Mask, bounds_of, signed
from identifinder.text import characters as ch
from identifinder.text.sentences import LONG_LINE, SHORT_LINE, SPARE_ROOM
from identifinder.text.token_end import FULL_STOP, kind_at, may_end_sentence, token_end

# What a region is: a stretch of raw text, or one given token.
WHOLE_TOKEN = 1
OPENS_SENTENCE = 2
GIVEN_SENTENCES = 4
START, END, ROLE = range(3)

# Beside its case, a token that a sentence might start at, or end with.
_AFTER_SPACES, _STOPS = 1, 2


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


class Regions(NamedTuple):
    """The stretches of ``Tokens.codes`` to scan."""

    spans: Indices  # [region, (START, END, ROLE)]
    bounds: Indices  # [document + 1] into the regions


def scan(documents: Sequence[str | Document]) -> Tokens:
    """Tokenise a batch of under 2**31 characters. A document's entities play no part."""
    texts = [item if isinstance(item, str) else item.text for item in documents]
    joined = "\0".join(texts)
    codes = ch.encode(joined)
    offsets = bounds_of([len(text) + 1 for text in texts])
    if any(is_segmented(document) for document in documents):
        parts = [_regions_of(*pair) for pair in zip(documents, offsets.tolist(), strict=False)]
        regions = Regions(np.concatenate(parts), bounds_of([len(part) for part in parts]))
    else:
        spans = np.zeros((len(texts), 3), np.int32)
        spans[:, START], spans[:, END] = offsets[:-1], offsets[1:] - 1
        regions = Regions(spans, np.arange(len(offsets), dtype=np.int32))
    return scan_regions(codes, ch.table_for(joined, codes), offsets, regions)


def scan_regions(codes: Codes, characters: Codes, offsets: Indices, regions: Regions) -> Tokens:
    tokens = room_for_tokens(codes, characters, offsets)
    count = fill_tokens(tokens, regions)
    sentences = tokens.document_bounds[-1]
    return tokens._replace(
        starts=tokens.starts[:count],
        ends=tokens.ends[:count],
        keys=tokens.keys[:count],
        glued=tokens.glued[:count],
        sentence_bounds=tokens.sentence_bounds[: sentences + 1],
        sentence_case=tokens.sentence_case[:sentences],
    )


def room_for_tokens(codes: Codes, characters: Codes, offsets: Indices) -> Tokens:
    """Arrays for a token a character. Pages that are never written cost no memory."""
    size = len(codes)
    return Tokens(
        codes,
        characters,
        offsets,
        starts=np.empty(size, np.int32),
        ends=np.empty(size, np.int32),
        keys=np.empty(size, np.uint64),
        glued=np.empty(size, np.bool_),
        sentence_bounds=np.empty(size + 1, np.int32),
        sentence_case=np.empty(size, np.uint8),
        document_bounds=np.empty(len(offsets), np.int32),
    )


def is_segmented(document: str | Document) -> bool:
    """Whether the document comes with its own tokens or sentences."""
    return not isinstance(document, str) and (
        document.tokens is not None or document.sentences is not None
    )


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
    count = sentences = 0
    for document in range(len(regions.bounds) - 1):
        tokens.document_bounds[document] = sentences
        first = count
        for region in range(regions.bounds[document], regions.bounds[document + 1]):
            start, end = regions.spans[region, START], regions.spans[region, END]
            following, codes[end] = codes[end], 0
            count = _scan_region(tokens, start, end, regions.spans[region, ROLE], count)
            codes[end] = following
        if count > first:
            sentences = _split_sentences(tokens, regions, document, first, count, sentences)
    tokens.document_bounds[len(regions.bounds) - 1] = sentences
    tokens.sentence_bounds[sentences] = count
    return count


@inlined
def _scan_region(tokens: Tokens, start: int, end: int, role: int, count: int) -> int:
    """Until sentences are split, ``sentence_case`` holds the case and marks of each token."""
    codes, table = tokens.codes, tokens.characters
    first, position, marks = count, signed(start), _AFTER_SPACES
    while position < end:
        kind = kind_at(codes, table, position)
        if kind & ch.SPACE:
            position, marks = position + 1, _AFTER_SPACES
            continue
        stop, key, kinds = position, EMPTY_KEY, 0
        marks |= _STOPS * (kind & ch.SENTENCE_END != 0)
        while kind & ch.ALPHANUMERIC:
            key = mix(key, codes[np.uint64(stop)])
            kinds |= kind
            stop += 1
            kind = kind_at(codes, table, stop)
        # Most tokens are letters followed by a space or a comma, and need none of the other rules.
        if not (kind & ch.SPACE or (stop > position and _is_plain_comma(codes, stop))):
            plain_end, stop = stop, token_end(codes, table, position)
            if stop != plain_end:
                key, kinds = hash_codes(codes, position, stop), 0
                for inner in range(position, stop):
                    kinds |= kind_at(codes, table, inner)
        token = np.uint64(count)
        tokens.starts[token], tokens.ends[token], tokens.keys[token] = position, stop, key
        tokens.glued[token] = role & WHOLE_TOKEN != 0 and count > first
        tokens.sentence_case[token] = kinds & ch.CASED | marks
        count, marks = count + 1, 0
        position = stop + (codes[np.uint64(stop)] == ord(" "))
    return count


@inlined
def _is_plain_comma(codes: Codes, position: int) -> bool:
    return bool(
        codes[np.uint64(position)] == ord(",") and codes[np.uint64(position + 1)] == ord(" ")
    )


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
    stopped, line_first, widest = False, first, 0
    for token in range(np.uint64(first + 1), np.uint64(stop)):
        earlier, marks = marks, tokens.sentence_case[token]
        if not (given | stopped | earlier & _STOPS | marks & _AFTER_SPACES):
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
            line_breaks = _line_breaks(codes, table, end, following)
            if stopped or line_breaks:
                ends = _ends_sentence(
                    tokens, signed(token), line_first, widest, line_breaks, stopped
                )
                ends &= not tokens.glued[token]
                stopped &= not ends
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
def _line_breaks(codes: Codes, table: Codes, start: int, end: int) -> int:
    breaks = 0
    if end - start > 1 or kind_at(codes, table, start) & ch.LINE_BREAK:
        for position in range(start, end):
            crlf = codes[position] == ord("\r") and codes[position + 1] == ord("\n")
            breaks += kind_at(codes, table, position) & ch.LINE_BREAK != 0 and not crlf
    return breaks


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
