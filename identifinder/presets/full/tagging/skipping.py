"""Passing over the tokens that are surely no name, which in running text are two in three.

A word is a seed if it has a telling capital, or if its own scores bring some name class near
NOT_A_NAME. Only runs of seeds are scored, with a token more on each side, and each such window is
decoded alone. If its edges come out as no name, the result is what the whole sentence would give
with no name outside the windows. If not, the whole sentence is scored and decoded.

Models are released with these numbers, so a change to them needs a new format version.
"""

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, NOT_A_NAME, OPEN
from identifinder.kernels.jit import inlined, with_rows
from identifinder.presets.full.features.context import Context
from identifinder.presets.full.features.word_facts import HIGHEST_LIFT, lift_of
from identifinder.presets.full.features.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    INITIAL_CAPITAL,
    SELF,
    UNCASED,
)
from identifinder.presets.full.weights import UNIT
from identifinder.support.arrays import FixedPoint, Indices, Scores, signed
from identifinder.text.scanner import Tokens

# In the units of the lattice: how far below NOT_A_NAME a seed's best class may be, and how much
# further with a sentence's first capital.
_REACH, _FOR_A_FIRST_CAPITAL = 0.3, 2.0
# In favour of a name at an edge, for what lies beyond it.
_DOUBT = 1.0
_ALWAYS_SEEDS = sum(1 << kind for kind in (CAPITALISED, ALL_CAPITALS, UNCASED))
# A lift counts steps, so many to a unit, from this one for a tie.
_STEPS, _TIE = 4, 128
EVERY_TOKEN = 0

# Columns of a list of windows.
SENTENCE, START, STOP = range(3)


@inlined
def lift(rows: FixedPoint, kind: int, class_count: int) -> int:
    """How near a word with these rows comes to being a name by itself."""
    if _ALWAYS_SEEDS >> kind & 1:
        return HIGHEST_LIFT
    best = -(1 << 20)
    for name_class in range(1, class_count):
        inside = max(rows[SELF, OPEN, name_class], rows[SELF, CONTINUE, name_class])
        best = max(best, inside + (rows[SELF, CLOSE, name_class] >> 1))
    advantage = (best - rows[SELF, CONTINUE, NOT_A_NAME]) / UNIT
    advantage += _FOR_A_FIRST_CAPITAL * (kind == INITIAL_CAPITAL)
    return signed(min(max(_TIE + _STEPS * (advantage + _REACH), 0.0), 1.0 * HIGHEST_LIFT))


@inlined
def least_lift(bias: float) -> int:
    """Of a seed, when each name gets this bias."""
    return signed(_TIE - _STEPS * max(bias, 0.0))


@inlined
def choose_tokens(
    found: Context, bounds: Indices, opening: int, closing: int, base: int, least: int
) -> int:
    """List the seeds of some sentences and their neighbours in ``found``, and count them."""
    count = 0
    for sentence in range(opening, closing):
        start, last = bounds[sentence] - base, bounds[sentence + 1] - base - 1
        before, here = False, lift_of(found.traits[np.uint64(start)]) >= least
        for token in range(start, last + 1):
            after = lift_of(found.traits[np.uint64(min(token + 1, last))]) >= least
            found.places[np.uint64(count)], found.sentences[np.uint64(count)] = token, sentence
            count += before | here | after
            before, here = here, after
    return count


@inlined
def list_windows(found: Context, chosen: int, windows: Indices) -> int:
    """The runs of chosen tokens within a sentence. Returns how many there are."""
    rows, last, stop, sentence = with_rows(windows, (3,)), -1, -1, -1
    start = 0
    for index in range(np.uint64(chosen)):
        token = signed(found.places[index])
        opens = (token != stop) | (found.sentences[index] != sentence)
        last, stop, sentence = last + opens, token + 1, signed(found.sentences[index])
        start += (token - start) * opens
        row = np.uint64(last)
        rows[row, SENTENCE], rows[row, START], rows[row, STOP] = sentence, start, stop
    return last + 1


@inlined
def open_window(emissions: Scores, switches: Scores, token: int) -> None:
    """Make a token inside a sentence fit to be first, as if no name came before it."""
    emissions[token, OPEN, NOT_A_NAME] = emissions[token, CONTINUE, NOT_A_NAME]
    for name_class in range(1, switches.shape[0]):
        emissions[token, OPEN, name_class] += switches[NOT_A_NAME, name_class] + _DOUBT


@inlined
def close_window(emissions: Scores, token: int) -> None:
    emissions[token, CLOSE, NOT_A_NAME] = -_DOUBT


@inlined
def may_go_on(tokens: Tokens, cut: int, classes: Indices, edge: int, inner: int) -> bool:
    """Whether a name may cross the cut after token ``cut``: it holds the window's edge, or the
    edge is a hyphen between it and another word, as in "Jae-in".
    """
    touches = tokens.ends[np.uint64(cut)] == tokens.starts[np.uint64(cut + 1)]
    if touches and classes[inner] != NOT_A_NAME:
        return bool(classes[edge] or tokens.codes[tokens.starts[cut + (edge < inner)]] == ord("-"))
    return bool(classes[edge] != NOT_A_NAME)
