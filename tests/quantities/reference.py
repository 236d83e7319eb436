"""The rules, read slowly: each is tried at each atom, by walking its pattern."""

import unicodedata
from typing import NamedTuple

from identifinder.quantities import atoms
from identifinder.quantities.grammar.notation import rules_of
from identifinder.quantities.grammar.patterns import Atom, Choice, Kind, Numbers, Repeat


class Piece(NamedTuple):
    gap: int
    text: str
    start: int


def pieces_of(text):
    """The atoms, with an empty one beyond each end."""
    pieces, start, gap = [Piece(atoms.WALL, "", 0)], 0, atoms.WALL
    for piece in atoms.split(text):
        if atoms.kind_of(piece[0]) < atoms.SPACE:
            pieces.append(Piece(gap, piece, start))
            gap = atoms.GLUED
        elif start:
            line = text[:start].replace("\t", "\n").rpartition("\n")[2]
            is_wrapped = len(line) >= atoms.LONG_LINE or text[start + len(piece) :][:1].islower()
            is_wall = {0: len(piece) >= atoms.COLUMN_SPACES, 1: not is_wrapped}
            gap = (
                atoms.WALL
                if is_wall.get(piece.count("\n"), True) or "\t" in piece
                else atoms.SPACED
            )
        start += len(piece)
    return [*pieces, Piece(atoms.WALL, "", start)]


def passes(tests, text):
    if Kind.ANY in tests or not text:
        return Kind.ANY in tests
    kind, case = atoms.kind_of(text[0]), atoms.case_of(text)
    if kind == atoms.DIGIT:
        ranges = [test for test in tests if isinstance(test, Numbers)]
        return Kind.DIGITS in tests or any(
            len(r.low) <= len(text) <= len(r.high) and int(r.low) <= int(text) <= int(r.high)
            for r in ranges
        )
    kinds = [Kind.SYMBOL] if kind == atoms.SYMBOL else [Kind.WORD]
    kinds += [Kind.CAPITALISED] * (case != atoms.SMALL) + [Kind.CAPITALS] * (case == atoms.CAPITALS)
    word = atoms.folded(unicodedata.normalize("NFC", text))
    return any(each in tests for each in [*kinds, word]) or any(
        test.lower() == word and case in (atoms.CAPITALS, atoms.case_of(test))
        for test in (tests if case != atoms.SMALL else ())
        if isinstance(test, str)
    )


def stops(pattern, pieces, places, first, edge=None):
    """Where the pattern may stop, from any of ``places``. The gap before ``first`` is free."""
    if not places:
        return set()
    if isinstance(pattern, Atom):
        return {
            place + 1
            for place in places
            if place < len(pieces)
            and (place == first or pieces[place].gap in pattern.gaps)
            and (edge is None or pattern.is_edge == (place == edge))
            and passes(pattern.wanted, pieces[place].text)
            and not passes(pattern.unwanted, pieces[place].text)
        }
    if isinstance(pattern, Choice):
        return set().union(*(stops(each, pieces, places, first, edge) for each in pattern.options))
    if isinstance(pattern, Repeat):
        reached = stops(pattern.part, pieces, places, first, edge)
        return reached | stops(pattern, pieces, reached, first, edge)
    for part in pattern.parts:
        places = stops(part, pieces, places, first, edge)
    return places


def holds(context, pieces, first, stop):
    if context.is_after:
        return bool(stops(context.pattern, pieces, {stop - 1}, stop - 1, stop - 1))
    return any(first + 1 in stops(context.pattern, pieces, {p}, p, first) for p in range(first + 1))


def matches(text, language):
    """(start, end, label, is sure) for each match, with those of the rules for NONE."""
    pieces, found, first = pieces_of(text), [], 1
    while first < len(pieces) - 1:
        fitting = [
            (stop, rule)
            for rule in rules_of(language)
            for stop in stops(rule.body, pieces, {first}, first)
            if all(holds(context, pieces, first, stop) for context in rule.needed)
            and not any(holds(context, pieces, first, stop) for context in rule.forbidden)
        ]
        stop, rule = max(fitting, key=lambda fit: fit[0], default=(first + 1, None))
        if rule and (rule.is_sure or rule.label != "NONE"):
            end = pieces[stop - 1].start + len(pieces[stop - 1].text)
            found.append((pieces[first].start, end, rule.label, rule.is_sure))
        first = stop
    return found
