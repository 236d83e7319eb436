"""AnCora-ES as running text, with its own marks and with labels in the MUC convention."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.archives import members
from benchmarks.convention.mentions import Mention
from benchmarks.convention.spacing import detokenised

_NAMES = {"person": "PERSON", "organization": "ORGANIZATION", "location": "LOCATION"}
_NUMBERS = {"zp": "PERCENT", "zm": "MONEY"}

_SPELLED = (
    r"una?|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce|quince"
    r"|dieci\w+|veint\w+|\w+[ei]nta|cien|\w*cient[oa]s?|quinient[oa]s|mil|miles|medio"
    r"|[mb]ill[oó]n(?:es)?"
)
_NUMERAL = rf"(?:\d[\d.,']*|{_SPELLED})"
_AMOUNT = re.compile(rf"\b{_NUMERAL}(?: (?:y |de )?{_NUMERAL})*(?: de)? $", re.IGNORECASE)
_CLOCK = re.compile(
    r"\d\d?[.:,]\d\d(?!\d)(?: horas| GMT)?|.*(?:horas|y media|de la (?:mañana|tarde|noche)).*"
)
_RELATIVE = re.compile(
    r"(?:(?:pasado|próximo|mes(?: de)?|día|años?)\b ?)*(.*?)"
    r"(?: del año)?(?: ?(?:pasado|próximo))?,?",
    re.IGNORECASE,
)
_OFTEN_UNMARKED = {
    "PERCENT": re.compile(rf"\b{_NUMERAL} ?(?:%|por (?:ciento|100)\b)"),
    "TIME": re.compile(r"(?<=\blas )[0-2]?\d[.:][0-5]\d\b(?: horas| GMT)?"),
}
# A portfolio is part of a title, and the "Estado" of "golpe de Estado" is a common noun.
_NO_NAME = re.compile(
    r"(?:ministr[oa]|secretari[oa]|consejer[oa]|conseller|concejala?|titular)s? de (?=\w[^A-Z])"
    r"|de (?=Estado\b)"
)
_MATCH_MINUTE = re.compile(r"m ?\. ?\d+|\d+'")


class Sentence(NamedTuple):
    """`marks` are AnCora's spans as they stand: its DATE holds times, its MONEY no amount."""

    text: str
    marks: list[Mention]


def split_of(file_name: str) -> str:
    """A tenth of the documents are for testing, and a tenth for development."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(Path(file_name).name.encode()) % 10, "train")


def documents(corpora: Path, *splits: str) -> Iterator[tuple[str, list[Sentence]]]:
    """The file name and sentences of each document, or of those in the given splits."""
    for name, xml in members(corpora / "ancora-es/ancora-3.0.1es.tar.xz", ".xml"):
        if not splits or split_of(name) in splits:
            yield name, [_sentence(tree) for tree in ElementTree.fromstring(xml).iter("sentence")]


def conventional(sentence: Sentence) -> list[Mention]:
    """The marks with amounts added to currencies, times told from dates, and "pasado" left out."""
    text = sentence.text
    not_names = {match.end() for match in _NO_NAME.finditer(text)}
    mentions: list[Mention] = []
    for start, end, label in sentence.marks:
        if label == "MONEY":
            amount = _AMOUNT.search(text, mentions[-1][1] if mentions else 0, start)
            start = amount.start() if amount else end
        elif label == "DATE" and _CLOCK.fullmatch(text, start, end):
            label = "TIME"
            end += len(" horas") * text.startswith(" horas", end)
        elif label == "DATE" and (core := _RELATIVE.fullmatch(text, start, end)):
            start, end = (end, end) if _MATCH_MINUTE.fullmatch(core[1]) else core.span(1)
        elif label == "ORGANIZATION" and start in not_names:
            continue
        if start < end and label != "OTHER":
            mentions.append((start, end, label))
    for label, pattern in _OFTEN_UNMARKED.items():
        for match in pattern.finditer(text):
            if not any(a < match.end() and match.start() < b for a, b, _ in sentence.marks):
                mentions.append((*match.span(), label))
    return sorted(mentions)


def _label(leaf: ElementTree.Element) -> str | None:
    if leaf.tag == "w":
        return "DATE"
    if leaf.get("postype") == "proper":
        return _NAMES.get(leaf.get("ne", ""), "OTHER")
    return _NUMBERS.get(leaf.get("pos", ""))


def _sentence(tree: ElementTree.Element) -> Sentence:
    words: list[str] = []
    units = []
    for leaf in tree.iter():
        parts = leaf.get("wd", "").replace("_", " ").split()
        if parts and (label := _label(leaf)):
            units.append((len(words), len(words) + len(parts) - 1, label))
        words += parts
    text, spans = detokenised(words, split_hyphens=False)
    return Sentence(text, [(spans[a][0], spans[b][1], label) for a, b, label in units])
