"""The distinct words of a batch, so that work is done once a word and not once a token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import kernel
from identifinder.kernels.tables import distinct
from identifinder.support.arrays import Bytes, Codes, Indices, Keys
from identifinder.text import characters as ch
from identifinder.text.scanner import Tokens
from identifinder.text.words import FOLDED, FORM, spell, spelling_buffer, word_feature, word_key

_LONG = 400_000  # characters


class Words(NamedTuple):
    """What a model knows some words by; see ``words.spell``."""

    form_keys: Keys
    folded_keys: Keys
    features: Bytes  # as inside a sentence: never FIRST_WORD


def vocabulary(tokens: Tokens) -> tuple[Indices, Indices, Words]:
    """Each token's word id, each word's first token, and the words, in order of appearance.

    Words differ here if their characters do, so two may share a key.
    """
    ids, firsts = distinct(tokens.keys)
    starts, ends = tokens.starts[firsts], tokens.ends[firsts]
    return ids, firsts, _describe(tokens.codes, tokens.characters, starts, ends)


def describe(words: Sequence[str] | str) -> Words:
    """Describe words given in a list or as the lines of one string. None holds a line feed."""
    lines = words if isinstance(words, str) else "\n".join(words)
    if len(lines) > _LONG and (cut := lines.find("\n", len(lines) // 2, len(lines) - 1)) > 0:
        # A whole lexicon's code points would take more memory than its keys.
        first, second = describe(lines[:cut]), describe(lines[cut + 1 :])
        return Words._make(np.append(first[n], second[n]) for n in range(len(first)))
    codes = ch.encode(lines)
    ends = np.append(np.flatnonzero(codes == ord("\n")), len(lines)).astype(np.int32)
    starts = np.append(0, ends[:-1] + 1).astype(np.int32)
    count = len(ends) if len(words) else 0
    return _describe(codes, ch.table_for(lines, codes), starts[:count], ends[:count])


def folded_words(tokens: Tokens, indices: Indices) -> list[str]:
    """The case-folded spellings of some tokens, in full."""
    starts, ends = tokens.starts[indices], tokens.ends[indices]
    lengths = ends - starts
    lines = np.empty(int(lengths.sum()) + len(indices), np.uint32)
    spelling = spelling_buffer(int(lengths.max(initial=0)))
    size = _write_folded(tokens.codes, tokens.characters, starts, ends, spelling, lines)
    return ch.decode(lines[:size]).split("\n")[:-1]


def _describe(codes: Codes, table: Codes, starts: Indices, ends: Indices) -> Words:
    count = len(starts)
    words = Words(np.empty(count, np.uint64), np.empty(count, np.uint64), np.empty(count, np.uint8))
    _fill_words(codes, table, starts, ends, spelling_buffer(), words)
    return words


@kernel
def _fill_words(
    codes: Codes, table: Codes, starts: Indices, ends: Indices, spelling: Codes, words: Words
) -> None:
    for index in range(len(starts)):
        length = spell(codes, table, starts[index], ends[index], spelling)
        words.form_keys[index] = word_key(spelling, FORM, 0, length)
        words.folded_keys[index] = word_key(spelling, FOLDED, 0, length)
        words.features[index] = word_feature(codes, table, starts[index], ends[index])


@kernel
def _write_folded(
    codes: Codes, table: Codes, starts: Indices, ends: Indices, spelling: Codes, lines: Codes
) -> int:
    size = 0
    for index in range(len(starts)):
        length = spell(codes, table, starts[index], ends[index], spelling)
        for position in range(length):
            lines[size + position] = spelling[FOLDED, position]
        lines[size + length] = ord("\n")
        size += length + 1
    return size
