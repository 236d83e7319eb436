"""Cutting a word that the lexicon lacks into pieces that it has, whose vectors are averaged.

A cut stands where an entry would. It is one number, with up to three entries in it: the word's
first two pieces and its last. So a word that is one piece has that piece's entry for its cut.
"""

import numpy as np

from identifinder.kernels.jit import inlined
from identifinder.kernels.sharing import prefetch_shared
from identifinder.kernels.tables import EMPTY_KEY, MISSING, mix
from identifinder.lexicon.contents import CONTINUATION, PIECE_BITS
from identifinder.presets.full.features.knowledge import (
    LexiconIndex,
    commonest_entry,
    entry_of_form,
    prefetch_forms,
)
from identifinder.support.arrays import Codes, signed
from identifinder.text.words import FOLDED, FORM

_LONGEST_PIECE = 16
_MASK = (1 << PIECE_BITS) - 1
_CONTINUATION = ord(CONTINUATION)


@inlined
def cut_word(lexicon: LexiconIndex, spelling: Codes, length: int, cased: bool) -> int:
    """Take the longest piece each time, and pass over a character that starts none."""
    first = second = last = signed(MISSING)
    first_form = second_form = last_form = EMPTY_KEY
    start, opens = signed(0), True
    while start < length:
        piece, form, stop = _longest_piece(lexicon, spelling, start, length, opens)
        if piece != MISSING:
            # The forms are told apart at the end, so that the next piece does not wait for that.
            prefetch_forms(lexicon, piece)
            if first == MISSING:
                first, first_form = piece, form
            elif second == MISSING:
                second, second_form = piece, form
            else:
                last, last_form = piece, form
        start, opens = stop, False
    cut = entry_of_form(lexicon, first, first_form * np.uint64(cased))
    cut |= (entry_of_form(lexicon, second, second_form * np.uint64(cased)) + 1) << PIECE_BITS
    return cut | (entry_of_form(lexicon, last, last_form * np.uint64(cased)) + 1) << 2 * PIECE_BITS


@inlined
def _longest_piece(
    lexicon: LexiconIndex, spelling: Codes, start: int, length: int, opens: bool
) -> tuple[int, np.uint64, int]:
    """Its most frequent entry or MISSING, the key of its form, and where to go on."""
    key = opening = EMPTY_KEY if opens else mix(EMPTY_KEY, _CONTINUATION)
    limit = np.uint64(min(length, start + _LONGEST_PIECE))
    for end in range(np.uint64(start), limit):
        key = mix(key, spelling[FOLDED, end])
        prefetch_shared(lexicon.table, key)
    folded = form = found_form = opening
    piece, stop = signed(MISSING), start + (not opens)
    for end in range(np.uint64(start), limit):
        folded, form = mix(folded, spelling[FOLDED, end]), mix(form, spelling[FORM, end])
        entry = commonest_entry(lexicon, folded)
        if entry != MISSING:
            piece, found_form, stop = entry, form, signed(end) + 1
    return piece, found_form, stop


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
