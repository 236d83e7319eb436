"""Cutting a word that the lexicon lacks into pieces that it has, whose vectors are averaged.

A cut stands where an entry would. It is one number, with up to three entries in it: the word's
first two pieces and its last. So a word that is one piece has that piece's entry for its cut.
"""

import numpy as np

from identifinder.kernels.jit import inlined
from identifinder.kernels.tables import EMPTY_KEY, MISSING, mix
from identifinder.lexicon.contents import CONTINUATION, PIECE_BITS
from identifinder.presets.full.features.knowledge import LexiconIndex, find_entry
from identifinder.support.arrays import Codes, signed
from identifinder.text.words import FOLDED, FORM

_MOST_PIECES = 3
_LONGEST_PIECE = 16
_MASK = (1 << PIECE_BITS) - 1
_CONTINUATION = ord(CONTINUATION)


@inlined
def cut_word(lexicon: LexiconIndex, spelling: Codes, length: int, cased: bool) -> int:
    """Take the longest piece each time, and pass over a character that starts none."""
    cut, count, start = signed(MISSING), signed(0), signed(0)
    opens = True
    while start < length:
        folded = form = EMPTY_KEY if opens else mix(EMPTY_KEY, _CONTINUATION)
        piece, stop = signed(MISSING), start + (not opens)
        for end in range(start, min(length, start + _LONGEST_PIECE)):
            folded, form = mix(folded, spelling[FOLDED, end]), mix(form, spelling[FORM, end])
            entry = find_entry(lexicon, folded, form if cased else np.uint64(0))
            if entry != MISSING:
                piece, stop = entry, end + 1
        if piece != MISSING:
            shift = PIECE_BITS * min(count, _MOST_PIECES - 1)
            cut = piece if count == 0 else cut & ((1 << shift) - 1) | (piece + 1) << shift
            count += 1
        start, opens = stop, False
    return cut


@inlined
def piece_count(lexicon: LexiconIndex, cut: int) -> int:
    if not lexicon.has_pieces:
        return 1
    return 1 + (cut >> PIECE_BITS > 0) + (cut >> 2 * PIECE_BITS > 0)


@inlined
def piece_of(lexicon: LexiconIndex, cut: int, number: int) -> int:
    if not lexicon.has_pieces:
        return cut
    return (cut >> PIECE_BITS * number & _MASK) - (number > 0)
