"""A name as plain words, the same however it was typed."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from identifinder.support.labels import usual_name
from identifinder.text.repair import repaired

Kind = Literal["person", "organisation", "other"]
Words = tuple[str, ...]

_REMEMBERED = 1 << 15
_LONGEST_ACRONYM = 4


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


MASCULINE_TITLES = word_set("mr mister sir lord herr herrn monsieur senor senhor sr don")
FEMININE_TITLES = word_set(
    "mrs ms miss dame lady frau madame mme mlle senora senorita senhora sra srta dona"
)
_OTHER_TITLES = word_set(
    "mx dr dra doctor prof professor rev revd president senator sen gov governor sgt capt lt cllr"
)
# Some titles are also first names, as in "Don King".
_TITLES = (MASCULINE_TITLES | FEMININE_TITLES | _OTHER_TITLES) - {"don", "dona"}
WOMEN = word_set("""
    ada alice amanda amy ana angela ann anna anne ashley barbara betty carmen carol
    catherine charlotte chloe christine claire claudia deborah diana donna dorothy elena elizabeth
    emily emma eva fatima grace hannah helen isabel jane janet jennifer jessica julia julie
    karen kate katherine kimberly laura lena linda lisa lucia lucy margaret maria marie marta martha
    mary melissa mia michelle monica nancy nicole olivia patricia paula priya rachel rebecca rosa
    ruth sandra sara sarah sharon sofia sophie stephanie susan teresa ursula victoria zoe
""")
MEN = word_set("""
    adam ahmed alan alexander andrew anthony antonio ben benjamin bill bob brian carlos
    charles christopher daniel david donald edward eric francisco frank gary george hans henry
    jack jacob james jason javier jeffrey jim joao joe john jonathan jorge jose joseph joshua
    juan kenneth kevin klaus liam lucas luis manuel mark matthew michael miguel mike mohammed noah
    omar pablo patrick paul pedro peter pierre richard robert ryan samuel stephen steven thomas
    tim timothy tom william
""")
GENERATIONS = word_set("jr sr ii iii iv filho neto")
_SHORTENED = {
    "corporation": "corp",
    "incorporated": "inc",
    "limited": "ltd",
    "company": "co",
    "&": "and",
    "organisation": "organization",
    "centre": "center",
}

_HYPHEN_AT_LINE_END = re.compile(r"(?<=\w)-\s*\n\s*")
_POSSESSIVE = re.compile(r"['’][sS]?$")
_UNSEEN = re.compile("[\u0300-\u036f\xad\u200b-\u200d\ufeff'’]")
_DOTTED = re.compile(r"\b(?:\w\.)+\w\b")
_WORD = re.compile(r"[^\s.,;:()\[\]\"“”«»/\-‐‑–—]+")
_HYPHENATED_WORD = re.compile(r"[^\s.,;:()\[\]\"“”«»/]+")


@lru_cache(256)
def kind_of(label: str) -> Kind:
    name = usual_name(label)
    if name in ("PERSON", "NAME", "PATIENT"):
        return "person"
    return "organisation" if name == "ORGANIZATION" else "other"


@lru_cache(_REMEMBERED)
def tidied(name: str) -> str:
    """On one line, and as the model read it."""
    return " ".join(_HYPHEN_AT_LINE_END.sub("-", repaired(name)).split())


def plainness(spelling: str) -> tuple[bool, ...]:
    """Ranks the same words: with capitals, but not a headline's; with no "'s"; with accents."""
    is_headline = spelling.isupper() and len(spelling) > _LONGEST_ACRONYM
    is_possessive = spelling.endswith(("'s", "’s"))
    return not spelling.islower(), not is_headline, not is_possessive, not spelling.isascii()


@lru_cache(_REMEMBERED)
def words_of(name: str, kind: Kind) -> Words:
    """Without case, accents, punctuation, a person's title or an opening "the"."""
    plain = unicodedata.normalize("NFKD", tidied(name)).casefold()
    if kind != "person":
        plain = _DOTTED.sub(lambda match: match[0].replace(".", ""), _UNSEEN.sub("", plain))
        words = [_SHORTENED.get(word, word) for word in _WORD.findall(plain)]
        return tuple(words[len(words) > 1 and words[0] == "the" :]) or (plain,)
    surname, comma, rest = _UNSEEN.sub("", _POSSESSIVE.sub("", plain)).partition(",")
    inverted = comma and rest.strip(" .") not in GENERATIONS
    words = _HYPHENATED_WORD.findall(f"{rest} {surname}" if inverted else f"{surname} {rest}")
    while len(words) > 1 and words[0] in _TITLES:
        del words[0]
    return tuple(words) or (plain,)
