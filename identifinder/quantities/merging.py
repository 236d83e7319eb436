"""The kernel that settles where the rules' matches and a model's names overlap.

A sure match wins, and leaves a name the part that it does not cover. Any other wins only over
shorter names inside it: "9 de Julio" is no person, but "Avenida 9 de Julio" is a place.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.search import CLASS, DOCUMENT, FIRST, STOP
from identifinder.kernels.jit import inlined, kernel
from identifinder.quantities.atoms import UPPER
from identifinder.quantities.matching import END, IS_SURE, LABEL, NONE, START
from identifinder.quantities.reading import Alphabet, kind_at
from identifinder.support.arrays import Indices, signed
from identifinder.text.scanner import Tokens

# Spans have the columns of a search's names, but FIRST and STOP are offsets into the codes. The
# source is the name's row, or one of these.
SOURCE = 4
SURE_RULE, OTHER_RULE = -1, -2


class Merger(NamedTuple):
    alphabet: Alphabet
    classes: Indices  # the tagger's class for each of the rules' labels


@kernel
def merge(merger: Merger, tokens: Tokens, spans: Indices, names: Indices, matches: Indices) -> int:
    """Fill ``spans``, and return their number."""
    count = name = document = free = 0
    for match in range(len(matches)):
        start, end, label = matches[match, START], matches[match, END], matches[match, LABEL]
        while name < len(names) and _place(tokens, names, name)[1] <= start:
            count = _keep(merger, tokens, spans, names, name, free, start, count)
            name += 1
        stop, covers = name, True
        while stop < len(names) and _place(tokens, names, stop)[0] < end:
            low, high = _place(tokens, names, stop)
            covers &= start <= low and high <= end and high - low < end - start
            stop += 1
        if not (matches[match, IS_SURE] or covers):
            continue
        for other in range(name, stop):
            low, high = _place(tokens, names, other)
            if not _is_quantity(merger, names[other, CLASS]):
                if high > end and label == NONE:
                    break
                limit, kept = high if label == NONE else start, count
                count = _keep(merger, tokens, spans, names, other, free, limit, count)
                if high > end and count == kept:  # What follows the match may still be kept.
                    break
            name = other + 1
        if label != NONE:
            while tokens.offsets[document + 1] <= start:
                document += 1
            source = OTHER_RULE + matches[match, IS_SURE]
            _put(spans, count, document, start, end, merger.classes[label], source)
            count, free = count + 1, signed(end)
    for rest in range(name, len(names)):
        count = _keep(merger, tokens, spans, names, rest, free, len(tokens.codes), count)
    return count


@inlined
def _place(tokens: Tokens, names: Indices, name: int) -> tuple[int, int]:
    first, last = np.uint64(names[name, FIRST]), np.uint64(names[name, STOP] - 1)
    return signed(tokens.starts[first]), signed(tokens.ends[last])


@inlined
def _is_quantity(merger: Merger, name_class: int) -> bool:
    found = False
    for label in range(len(merger.classes)):
        found |= merger.classes[label] == name_class
    return found


@inlined
def _keep(
    merger: Merger,
    tokens: Tokens,
    spans: Indices,
    names: Indices,
    name: int,
    free: int,
    limit: int,
    count: int,
) -> int:
    """Add the part of a name from ``free`` to ``limit``. A cut edge moves to the next letter."""
    low, high = _place(tokens, names, name)
    start, end = max(low, free), min(high, limit)
    while low < start < end and kind_at(merger.alphabet, tokens.codes, start) > UPPER:
        start += 1
    while start < end < high and kind_at(merger.alphabet, tokens.codes, end - 1) > UPPER:
        end -= 1
    if start >= end:
        return count
    _put(spans, count, names[name, DOCUMENT], start, end, names[name, CLASS], name)
    return count + 1


@inlined
def _put(
    spans: Indices, row: int, document: int, start: int, end: int, name_class: int, source: int
) -> None:
    spans[row, DOCUMENT], spans[row, FIRST], spans[row, STOP] = document, start, end
    spans[row, CLASS], spans[row, SOURCE] = name_class, source
