"""Put back the contractions that Portuguese treebanks split: "de as" is written "das"."""

import re

from benchmarks.convention.mentions import Piece

_STEMS = {"de": "d", "em": "n", "por": "pel", "a": "a"}
_ARTICLE = "[oa]s?"
_DETERMINER = rf"{_ARTICLE}|(?:aqu)?el[ea]s?|es[st][ea]s?|is[st]o|aquilo"
_SPLIT = re.compile(
    rf"(?<![\w-])(?:de (?:{_DETERMINER}|aqui|aí|ali)|em (?:{_DETERMINER}|um|uma)"
    rf"|por {_ARTICLE}|a (?:{_ARTICLE}|aquel[ea]s?|aquilo))(?![\w-])",
    re.IGNORECASE,
)


def rejoined(piece: Piece) -> Piece:
    """A name loses an article that goes into the preposition before it."""
    text, places, done = "", [], 0
    for match in _SPLIT.finditer(piece.text):
        preposition, word = match[0].split()
        if word[0].isupper() and not preposition.isupper():  # "de O Globo" is written so.
            continue
        whole = re.sub("^aa", "à", _STEMS[preposition.lower()] + word.lower())
        if preposition[0].isupper():
            whole = whole.upper() if word.isupper() else whole.capitalize()
        places += range(len(text), len(text) + match.start() - done + 1)
        text += piece.text[done : match.start()] + whole
        places += [len(text) + 1] * (len(match[0]) - 1)
        done = match.end()
    places += range(len(text), len(text) + len(piece.text) - done + 1)
    mentions = [(places[start], places[end], label) for start, end, label in piece.mentions]
    return Piece(text + piece.text[done:], [m for m in mentions if m[0] < m[1]])
