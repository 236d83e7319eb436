"""Reading the files of rules. docs/quantities.md describes their notation."""

import re
from dataclasses import dataclass, replace
from functools import cache

from identifinder.quantities import DATA, Language, atoms
from identifinder.quantities.grammar.patterns import (
    Atom,
    Choice,
    Kind,
    Numbers,
    Pattern,
    Repeat,
    Sequence,
    all_atoms,
    at_first,
    choice,
    first_atoms,
    literal,
    optional,
)
from identifinder.quantities.words import words_of

_STATEMENT = re.compile(r"^(?:(\w+) =|(sure )?([A-Z]+):)(.*(?:\n +.*)*)", re.MULTILINE)
_LEXEME = re.compile(r'@(?=[a-zA-Z"{(\d])|@ ?|"[^"]+"|\{[^}]+\}|\d+(?:\.\.\d+)?|\$?[a-zA-Z]\w*|\S')
_GAPS = {"~": atoms.GLUED, "_": atoms.SPACED, "^": atoms.WALL}
_KINDS = {kind.value: Atom(frozenset({kind})) for kind in Kind}
_ENDS = (None, "|", ")", "if", "unless")


@dataclass(frozen=True)
class Context:
    pattern: Pattern
    is_after: bool


@dataclass(frozen=True)
class Rule:
    label: str
    is_sure: bool
    body: Pattern
    needed: tuple[Context, ...]
    forbidden: tuple[Context, ...]


@cache
def rules_of(language: Language) -> list[Rule]:
    """Of matches that are equally long, that of the earlier rule counts."""
    source = "".join((DATA / f"{name}.rules").read_text("utf-8") for name in (language, "common"))
    source = re.sub(r"^#.*\n", "", source, flags=re.MULTILINE)
    if stray := _STATEMENT.sub("", source).strip():
        raise ValueError(f"{language}: neither a definition nor a rule: {stray}")
    statements = _STATEMENT.findall(source)
    definitions = {name: text for name, _, _, text in statements if name}
    names = _Names(language, definitions)
    return [
        _Parser(text, names).rule(label, bool(sure)) for _, sure, label, text in statements if label
    ]


class _Names(dict[str, Pattern]):
    def __init__(self, language: Language, definitions: dict[str, str]) -> None:
        super().__init__(_KINDS)
        self._words, self._definitions = words_of(language), definitions

    def __missing__(self, name: str) -> Pattern:
        if name.startswith("$"):
            self[name] = choice(map(literal, getattr(self._words, name[1:])))
        else:
            parser = _Parser(self._definitions[name], self)
            self[name] = parser.pattern()
            parser.expect(None)
        return self[name]


class _Parser:
    def __init__(self, text: str, names: _Names) -> None:
        self._text, self._names = text, names
        self._lexemes: list[str] = _LEXEME.findall(text)[::-1]

    def rule(self, label: str, is_sure: bool) -> Rule:
        body = self.pattern()
        clauses: dict[str, list[Context]] = {"if": [], "unless": []}
        while self._lexemes:
            clauses[self._lexemes.pop()].append(_context(self.pattern()))
        for guard in (_context(self._names[name]) for name in ("joined_before", "joined_after")):
            if all(context.is_after != guard.is_after for context in clauses["if"]):
                clauses["unless"].append(guard)
        return Rule(label, is_sure, body, tuple(clauses["if"]), tuple(clauses["unless"]))

    def pattern(self) -> Pattern:
        options = [self._sequence()]
        while self._take("|"):
            options.append(self._sequence())
        return choice(options)

    def expect(self, lexeme: str | None) -> None:
        if (self._lexemes.pop() if self._lexemes else None) != lexeme:
            raise ValueError(f"expected {lexeme or 'the end'} in: {self._text}")

    def _take(self, lexeme: str) -> bool:
        return self._lexemes[-1:] == [lexeme] and bool(self._lexemes.pop())

    def _sequence(self) -> Pattern:
        parts = []
        while (self._lexemes[-1] if self._lexemes else None) not in _ENDS:
            part = self._item()
            while self._take("-"):
                part = _without(part, self._item())
            if self._take("+"):
                part = Repeat(part)
            elif self._take("*"):
                part = optional(Repeat(part))
            elif self._take("?"):
                part = optional(part)
            parts.append(part)
        return parts[0] if len(parts) == 1 else Sequence(tuple(parts))

    def _item(self) -> Pattern:
        lexeme = self._lexemes.pop()
        if lexeme in _GAPS:
            gaps = frozenset({_GAPS[lexeme]})
            return at_first(self._item(), lambda atom: replace(atom, gaps=gaps))
        if lexeme[0] == "@":
            alone = lexeme != "@" or not self._lexemes or self._lexemes[-1] in _ENDS
            edge = self._names["any"] if alone else self._item()
            return at_first(edge, lambda atom: replace(atom, is_edge=True))
        if lexeme == "(":
            pattern = self.pattern()
            self.expect(")")
            return pattern
        if lexeme[0] == '"':
            return literal(lexeme[1:-1])
        if lexeme[0] == "{":
            return choice(literal(phrase.replace("_", " ")) for phrase in lexeme[1:-1].split())
        if lexeme[0].isdigit():
            low, _, high = lexeme.partition("..")
            return Atom(frozenset({Numbers(low, high or low)}))
        return self._names[lexeme]


def _without(pattern: Pattern, others: Pattern) -> Pattern:
    options = others.options if isinstance(others, Choice) else [others]
    tests = frozenset().union(*(each.wanted for each in options if isinstance(each, Atom)))
    return at_first(pattern, lambda atom: replace(atom, unwanted=atom.unwanted | tests))


def _context(pattern: Pattern) -> Context:
    sides = {atom.is_edge for atom in first_atoms(pattern)}
    if len(sides) > 1 or not any(atom.is_edge for atom in all_atoms(pattern)):
        raise ValueError(f"a context has @ at its start or at its end: {pattern}")
    return Context(pattern, sides.pop())
