"""A language's rules as the arrays of ``matching.Automaton``."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce

import numpy as np

from identifinder.kernels.tables import EMPTY_KEY, mix_all
from identifinder.quantities import DATA, LABELS, Language, atoms, matching, reading
from identifinder.quantities.grammar.automata import (
    Goal,
    Positions,
    determinised,
    grouped,
    minimised,
)
from identifinder.quantities.grammar.notation import Context, Rule, rules_of
from identifinder.quantities.grammar.patterns import Atom, Kind, Numbers, Test, first_atoms
from identifinder.support.arrays import Array

_LABELS = {"NONE": matching.NONE} | {label: number for number, label in enumerate(LABELS)}
_MOST_RULES = 63
_ANY = Atom(frozenset({Kind.ANY}))
# French leaves no space after these, and the tokenizer may take them with the next word.
_ELISIONS = {"fr": ("d'", "l'", "qu'", "d’", "l’", "qu’")}
# A rule that begins with one of these goes on with digits or a sign, where it is tried anyway.
_TOO_COMMON = frozenset(".-'")


def source_digest(language: Language) -> str:
    names = (f"{language}.rules", "common.rules", "words.toml", "cldr.json")
    sources = "".join((DATA / name).read_text("utf-8") for name in names)
    return hashlib.sha256(sources.encode()).hexdigest()


def compiled(language: Language) -> dict[str, Array]:
    rules = rules_of(language)
    if len(rules) > _MOST_RULES:
        raise ValueError(f"{language} has over {_MOST_RULES} rules")
    positions = Positions(_goals(rules), 3)
    alphabet = _Alphabet([atom for atom in positions.atoms if atom])
    takers = alphabet.takers(positions.atoms)
    classes = {bits: number for number, bits in enumerate(dict.fromkeys(takers))}
    tables = minimised(determinised(positions, list(classes)))
    columns, kept = grouped(tables.moves.T)
    spellings = {unicodedata.normalize("NFD", word): row for word, row in alphabet.rows.items()}
    spellings |= alphabet.rows
    return {
        "characters": _characters(),
        "keys": np.array([_key(word) for word in spellings], np.uint64),
        "rows": np.array(list(spellings.values()), np.int64),
        "classes": columns[[classes[bits] for bits in takers]],
        "gaps": tables.gaps,
        "moves": np.ascontiguousarray(tables.moves.T[kept]),
        "verdicts": np.array([divmod(bits, 1 << _MOST_RULES)[::-1] for bits in tables.accepts]),
        "rules": np.array([(_LABELS[rule.label], rule.is_sure) for rule in rules], np.int32),
        "openers": np.frombuffer(" ".join(_openers(rules, language)).encode(), np.uint8),
        "digest": np.array(source_digest(language)),
    }


def _goals(rules: list[Rule]) -> Iterator[Goal]:
    """A goal has a bit for each rule that it speaks for, and above those, for each it bars."""
    contexts: dict[Context, int] = defaultdict(int)
    for bit, rule in enumerate(rules):
        yield Goal(rule.body, 1 << bit, matching.BODY - 1, False)
        for is_after in False, True:
            (needed,) = [c for c in rule.needed if c.is_after == is_after] or [
                Context(_ANY, is_after)
            ]
            contexts[needed] |= 1 << bit
        for context in rule.forbidden:
            contexts[context] |= 1 << _MOST_RULES + bit
    for context, bits in contexts.items():
        start = matching.AFTER if context.is_after else matching.BEFORE
        yield Goal(context.pattern, bits, start - 1, not context.is_after)


class _Alphabet:
    """Every atom that the rules can tell from the others, in the order of ``Alphabet.classes``."""

    def __init__(self, used: Iterable[Atom]) -> None:
        tests = {test for atom in used for test in atom.wanted | atom.unwanted}
        words = sorted({atoms.folded(test) for test in tests if isinstance(test, str)})
        self.rows = {word: row for row, word in enumerate(words, reading.FIRST_KNOWN)}
        self._size = reading.FIRST_WORD + len(atoms.CASES) * (reading.FIRST_KNOWN + len(words))
        self._letters = [row for word, row in self.rows.items() if word.isalpha()]
        self._letters.append(reading.OTHER_WORD)

    def takers(self, positions: list[Atom | None]) -> list[int]:
        """For each atom of the alphabet, the positions that take it, as bits."""
        alike: dict[tuple[frozenset[Test], frozenset[Test]], int] = defaultdict(int)
        for position, atom in enumerate(positions):
            if atom:
                alike[atom.wanted, atom.unwanted] |= 1 << position
        takers = [0] * self._size
        for (wanted, unwanted), bits in alike.items():
            for member in self._all(wanted) - self._all(unwanted):
                takers[member] |= bits
        return takers

    def _all(self, tests: Iterable[Test]) -> set[int]:
        return {member for test in tests for member in self._members(test)}

    def _members(self, test: Test) -> Iterable[int]:
        match test:
            case Kind.ANY:
                return range(self._size)
            case Kind.DIGITS:
                return range(reading.FIRST_WORD)
            case Kind.SYMBOL:
                return _in_cases({reading.OTHER_SYMBOL, *self.rows.values()} - {*self._letters})
            case Kind.WORD:
                return _in_cases(self._letters)
            case Kind.CAPITALISED:
                return _in_cases(self._letters, atoms.CASES[atoms.CAPITALISED :])
            case Kind.CAPITALS:
                return _in_cases(self._letters, [atoms.CAPITALS])
            case Numbers(low, high):
                return [
                    reading.FIRST_OF_LENGTH[length]
                    + (value if length <= atoms.VALUED_DIGITS else 0)
                    for length in range(len(low), len(high) + 1)
                    for value in range(int(low), min(int(high) + 1, 10**length, int(low) + 10_000))
                ]
        case = atoms.case_of(test)
        cases = atoms.CASES if case == atoms.SMALL else [case, atoms.CAPITALS]
        return _in_cases([self.rows[atoms.folded(test)]], cases)


def _in_cases(rows: Iterable[int], cases: Iterable[int] = atoms.CASES) -> list[int]:
    return [reading.FIRST_WORD + len(atoms.CASES) * row + case for row in rows for case in cases]


def _key(word: str) -> np.uint64:
    return np.uint64(reduce(mix_all, map(ord, word), np.atleast_1d(EMPTY_KEY))[0])


@cache
def _characters() -> Array:
    """As ``Alphabet.characters``, but each XORed with its code, which compresses far better."""
    characters = map(chr, range(0x10000))
    rows = [atoms.kind_of(c) << 16 | ord(atoms.folded(c)) ^ ord(c) for c in characters]
    return np.array(rows, np.uint32)


def _openers(rules: list[Rule], language: Language) -> list[str]:
    """Each way to write a token without digits that a match may start in."""
    words = {
        unicodedata.normalize(form, phrase.split()[0])
        for rule in rules
        for atom in first_atoms(rule.body)
        for phrase in atom.phrases - _TOO_COMMON
        for form in ("NFC", "NFD")
    }
    words |= {word.replace("'", "’") for word in words}
    cased = {w.upper() for w in words} | {w.capitalize() for w in words if w.islower()} | words
    elided = {
        change(elision) + word
        for elision in _ELISIONS.get(language, ())
        for word in cased
        if unicodedata.normalize("NFD", word)[0] in "aeiouhAEIOUH"
        for change in (str.lower, str.capitalize)
    }
    return sorted(cased | elided)
