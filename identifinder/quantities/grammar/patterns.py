"""Regular expressions over atoms, as trees."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum

from identifinder.quantities import atoms

NEAR = frozenset({atoms.GLUED, atoms.SPACED})


class Kind(Enum):
    ANY = "any"
    DIGITS = "digits"
    SYMBOL = "symbol"
    WORD = "word"
    CAPITALISED = "Word"
    CAPITALS = "WORD"


@dataclass(frozen=True)
class Numbers:
    """From ``low`` to ``high``, with as many digits as either or any number between."""

    low: str
    high: str


# A string is a word or a symbol. In lower case it stands for any case, and else for capitals too.
Test = str | Numbers | Kind


@dataclass(frozen=True)
class Atom:
    wanted: frozenset[Test]
    unwanted: frozenset[Test] = frozenset()
    gaps: frozenset[int] = NEAR  # that may come before it
    is_edge: bool = False  # in a context: the first or last atom of the match itself
    phrases: frozenset[str] = frozenset()  # the literals that it begins


@dataclass(frozen=True)
class Sequence:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    """Once or more."""

    part: "Pattern"


Pattern = Atom | Sequence | Choice | Repeat
NOTHING = Sequence(())


def choice(options: Iterable[Pattern]) -> Pattern:
    """Atoms that differ only in what they want become one, which keeps automata small."""
    merged: dict[object, Pattern] = {}
    for option in options:
        for each in option.options if isinstance(option, Choice) else [option]:
            key = (each.unwanted, each.gaps, each.is_edge) if isinstance(each, Atom) else each
            if isinstance(each, Atom) and isinstance(like := merged.get(key), Atom):
                each = replace(
                    like, wanted=like.wanted | each.wanted, phrases=like.phrases | each.phrases
                )
            merged[key] = each
    return Choice(tuple(merged.values())) if len(merged) != 1 else merged.popitem()[1]


def optional(pattern: Pattern) -> Pattern:
    return choice([pattern, NOTHING])


def literal(phrase: str) -> Pattern:
    """Glued where it is written so, and perhaps spaced where it has a space."""
    parts, gaps = [], NEAR
    for piece in atoms.split(phrase):
        if not piece.isspace():
            test = Numbers(piece, piece) if piece.isdecimal() else piece
            parts.append(Atom(frozenset({test}), gaps=gaps))
        gaps = NEAR if piece.isspace() else frozenset({atoms.GLUED})
    parts[0] = replace(parts[0], phrases=frozenset({phrase}))
    return parts[0] if len(parts) == 1 else Sequence(tuple(parts))


def may_be_empty(pattern: Pattern) -> bool:
    match pattern:
        case Sequence(parts):
            return all(map(may_be_empty, parts))
        case Choice(options):
            return any(map(may_be_empty, options))
        case Repeat(part):
            return may_be_empty(part)
    return False


def at_first(pattern: Pattern, change: Callable[[Atom], Atom]) -> Pattern:
    """The pattern with its first atom changed, whichever that turns out to be. It needs one."""
    match pattern:
        case Atom():
            return change(pattern)
        case Choice(options):
            return choice(at_first(option, change) for option in options)
        case Repeat(part):
            return Sequence((at_first(part, change), optional(pattern)))
    ways = []
    for place, part in enumerate(pattern.parts):
        ways.append(Sequence((at_first(part, change), *pattern.parts[place + 1 :])))
        if not may_be_empty(part):
            break
    return choice(ways)


def first_atoms(pattern: Pattern) -> list[Atom]:
    found: list[Atom] = []

    def note(atom: Atom) -> Atom:
        found.append(atom)
        return atom

    at_first(pattern, note)
    return found


def all_atoms(pattern: Pattern) -> Iterator[Atom]:
    match pattern:
        case Atom():
            yield pattern
        case Repeat(part):
            yield from all_atoms(part)
        case Sequence(parts) | Choice(parts):
            for part in parts:
                yield from all_atoms(part)
