"""How many documents of each length hold each word how many times."""

import numpy as np

from identifinder.informativeness.mixture import BINS_PER_OCTAVE, LENGTH_BINS
from identifinder.kernels.jit import kernel
from identifinder.support.arrays import Counts, Indices

# A key packs a word's number, a length bin, a step within that bin and a count, in that order.
_STEP_BITS = 3
_STEP_SHIFT = 26
_BIN_SHIFT = _STEP_SHIFT + _STEP_BITS
_WORD_SHIFT = _BIN_SHIFT + (LENGTH_BINS - 1).bit_length()
_SMALLEST_BACKLOG = 1 << 20

_Cells = tuple[Counts, Counts, Counts]


class Histogram:
    """Documents and their tokens, totalled by (word, length bin, count of the word).

    All is in whole numbers, so the order of adding makes no difference, and the size grows with
    the vocabulary but hardly with the number of documents.

    Attributes:
        bins: [length bin, (documents, tokens)] for all documents.
    """

    def __init__(self) -> None:
        self.bins: Counts = np.zeros((LENGTH_BINS, 2), np.int64)
        nothing = np.zeros(0, np.int64)
        self._cells: _Cells = (nothing, nothing, nothing)
        self._backlog: list[_Cells] = []
        self._backlog_size = 0

    def add(self, words: Indices, bounds: Counts) -> None:
        """Count documents. Document ``i`` is ``words[bounds[i]:bounds[i + 1]]``, and not empty."""
        lengths = np.diff(bounds)
        steps = _length_steps(lengths)
        np.add.at(self.bins, steps >> _STEP_BITS, np.column_stack([np.ones_like(lengths), lengths]))
        keys, tokens = np.empty(len(words), np.int64), np.empty(len(words), np.int64)
        latest = np.full(int(words.max(initial=0)) + 1, -1, np.int64)
        size = _count(words, bounds, steps, latest, keys, tokens)
        self._extend((keys[:size].copy(), np.ones(size, np.int64), tokens[:size].copy()))

    def merge(self, other: "Histogram", numbers: Indices) -> None:
        """Add the counts of ``other``, whose word ``w`` is ``numbers[w]`` here."""
        self.bins += other.bins
        self._extend(_renumbered(other._settled(), numbers))

    def by_word(self, numbers: Indices) -> tuple[Counts, Counts]:
        """The ``cells`` and ``starts`` of `mixture_scores`, word ``w`` put at ``numbers[w]``."""
        keys, documents, tokens = _renumbered(self._settled(), numbers)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        cells = np.empty((len(keys), 4), np.int64)
        cells[:, 0] = (keys >> _BIN_SHIFT) % LENGTH_BINS
        cells[:, 1] = keys % (1 << _STEP_SHIFT)
        cells[:, 2] = documents[order]
        cells[:, 3] = tokens[order]
        return cells, np.searchsorted(keys, np.arange(len(numbers) + 1) << _WORD_SHIFT)

    def _extend(self, cells: _Cells) -> None:
        self._backlog.append(cells)
        self._backlog_size += len(cells[0])
        # Sorting only when the backlog rivals the table keeps the work in step with the input.
        if self._backlog_size > max(len(self._cells[0]) // 2, _SMALLEST_BACKLOG):
            self._settled()

    def _settled(self) -> _Cells:
        """The cells with the backlog taken in: sorted, and each key once."""
        if self._backlog_size:
            keys, documents, tokens = zip(self._cells, *self._backlog, strict=True)
            merged = np.concatenate(keys)
            order = np.argsort(merged)
            merged = merged[order]
            firsts = np.flatnonzero(np.diff(merged, prepend=-1))
            self._cells = (
                merged[firsts],
                np.add.reduceat(np.concatenate(documents)[order], firsts),
                np.add.reduceat(np.concatenate(tokens)[order], firsts),
            )
            self._backlog, self._backlog_size = [], 0
        return self._cells

    def __getstate__(self) -> dict[str, object]:
        self._settled()
        return self.__dict__


def _length_steps(lengths: Counts) -> Counts:
    """The bin and step of each positive length. A bin's lengths differ by less than an eighth."""
    per_octave = BINS_PER_OCTAVE << _STEP_BITS
    fraction, exponent = np.frexp(lengths)
    return np.asarray((exponent - 1) * per_octave + (2 * fraction - 1) * per_octave, np.int64)


def _renumbered(cells: _Cells, numbers: Indices) -> _Cells:
    keys, documents, tokens = cells
    words = numbers.astype(np.int64)[keys >> _WORD_SHIFT]
    return words << _WORD_SHIFT | keys % (1 << _WORD_SHIFT), documents, tokens


@kernel
def _count(
    words: Indices, bounds: Counts, steps: Counts, latest: Counts, keys: Counts, tokens: Counts
) -> int:
    """Write a key and the document's length for each distinct word of each document.

    ``latest`` holds the place of each word's last key, -1 at first. Returns the number of keys.
    """
    size = 0
    for document in range(len(steps)):
        first = size
        for position in range(bounds[document], bounds[document + 1]):
            word = words[position]
            if latest[word] < first:
                latest[word] = size
                keys[size] = word << _WORD_SHIFT
                tokens[size] = bounds[document + 1] - bounds[document]
                size += 1
            keys[latest[word]] += 1
        for place in range(first, size):
            # The higher the count, the more the exact length matters, and the rarer the cell.
            count = keys[place] % (1 << _STEP_SHIFT)
            blurred = _STEP_BITS - (count >= 2) - (count >= 4) - (count >= 8)
            keys[place] |= steps[document] >> blurred << blurred << _STEP_SHIFT
    return size
