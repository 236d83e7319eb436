"""Plausible stand-ins, each a function of the key and of what it replaces.

Names are put together from syllables, so that they are many and seldom anyone's in the text.
"""

import hashlib
import re
import string
from collections.abc import Callable, Sequence
from unicodedata import normalize

from identifinder.mentions.spelling import MEN, WOMEN, word_set
from identifinder.redaction.finding import classes, vocabulary
from identifinder.redaction.finding.shapes import passes_luhn
from identifinder.text.repair import repaired

_STEMS = """
    Ab Ad Al Am And Ar Aur Av Bel Ber Br Cal Cam Car Cel Cl Cor Dal Dar Del Dor Ed El Em Ev Fab Fel
    Fior Gal Gav Hal Hel Id Il Is Jar Jov Kal Kor Lar Len Lor Luc Mal Mar Mel Mir Nad Ner Nor Od Or
    Per Quin Raf Ren Ros Sab Sel Sor Tal Tam Ul Val Ver Wil Yol Zan
""".split()  # noqa: SIM905
_FEMININE = "anda anne ara eline ella enna essa etta iana ilda inda ira issa ora yssa"
_MASCULINE = "ard bert den dric ello ert ian ick ius mond old on ric vin win"
_ROOTS = """
    Ain Alder Apple Arm Ash Bain Bar Beck Bell Birch Black Blythe Brack Brad Bram Bright Brook Burn
    Cald Car Chad Clay Cliff Cold Cope Cran Crow Dal Dun East Eller Elm Ever Fair Farn Fen Fern
    Frost Gar Glad Glen Gold Green Had Hale Har Hart Hather Haw Hazel Heath High Hol Horn Hunt Ing
    Kel Ken King Kirk Lang Lark Lin Lock Long Lud Mar Marsh Mel Mid Mill Moor Nether New North Oak
    Old Over Pem Pen Pick Pres Rad Raven Red Ridge Rock Rose Rother Rush Rye Salt Sand Sedge Shel
    Sher Silver South Stan Stone Stray Summer Swan Tal Thack Thorn Til Tread Under Wake Wal War
    Weather Wen West Whit Wil Win Wolf Wood Wy Yar
""".split()  # noqa: SIM905
_TAILS = """
    acre bank beck berg berry bourne bridge brook burn bury by castle church cliff combe cott court
    crest croft dale den don down er field ford gate grave grove hall ham haven head hill holm holt
    hope house hurst ing kin lake land leigh ley lock low man mark mead mere mill mont moor more ner
    ridge row sey shaw side smith son stead stock stone thorpe ton tree vale wall ward water way
    well wick wood worth wright
""".split()  # noqa: SIM905
_TOWNS = "borough bury chester dale field ford haven minster mouth port stead ton view ville wick"
_TITLES = word_set(vocabulary.WORDS[vocabulary.TITLE])
_CALENDAR = {
    name: names.split()
    for names in reversed((*vocabulary.MONTHS, *vocabulary.WEEKDAYS))
    for name in names.split()
} | {"sept": vocabulary.MONTHS[-1].split()}
_LETTERS = re.compile(r"[^\W\d_][^\W\d_]*(?:[\u0300-\u036f]+[^\W\d_]*|['’][^\W\d_]{2,})*")
_DATE_PART = re.compile(r"(\d+)((?i:st|nd|rd|th)\b)?|[^\W\d_]+")
_CARE = re.compile(r"(?i)hospital|h[oô]pital|cl[ií]ni|klinik|medical|health")
_NOT_PLAIN = re.compile(r"[\W_]+")
_TRIES = 20


class Draws:
    """Choices that only the key and the words settle."""

    def __init__(self, key: bytes, *words: str) -> None:
        self._source = hashlib.shake_256(key + "\0".join(words).encode(errors="replace"))
        self._bytes, self._used = b"", 0

    def below(self, limit: int) -> int:
        self._used += 8
        if self._used > len(self._bytes):
            self._bytes = self._source.digest(4 * self._used)
        return int.from_bytes(self._bytes[self._used - 8 : self._used]) % limit

    def one_of(self, choices: str | Sequence[str]) -> str:
        choices = choices.split() if isinstance(choices, str) else choices
        return choices[self.below(len(choices))]


def surrogate(key: bytes, text: str, kind: int, hidden: set[str]) -> str:
    """A stand-in for ``text``, which is none of the ``hidden`` names or words of its record."""
    text = repaired(text)
    if kind == classes.PERSON:
        name = _LETTERS.sub(lambda match: _name_word(key, match[0], hidden), text)
        return re.sub(r"\d+", lambda match: surrogate(key, match[0], classes.ID, hidden), name)
    draws = Draws(key, str(kind), plain(text))
    return _fresh(lambda: _MAKERS.get(kind, _scrambled)(draws, text), hidden)


def plain(text: str) -> str:
    """The same however a name or a number is spaced, cased or accented."""
    return _NOT_PLAIN.sub("", text if text.isascii() else normalize("NFKD", text)).casefold()


def plain_parts(text: str) -> set[str]:
    text = repaired(text)
    return {plain(text), *map(plain, _LETTERS.findall(text))}


def _fresh(make: Callable[[], str], hidden: set[str]) -> str:
    for _ in range(_TRIES):
        if plain(made := make()) not in hidden:
            return made
    return "*" * len(made)


def _name_word(key: bytes, word: str, hidden: set[str]) -> str:
    """By the word alone, so that "Ms Sandoval" and "Sandoval, Maria" fit "Maria Sandoval"."""
    spelled = plain(word)
    if spelled in _TITLES:
        return word
    draws = Draws(key, "name", spelled)

    def make() -> str:
        if len(spelled) == 1:
            return draws.one_of(list(string.ascii_uppercase))
        if spelled in WOMEN or spelled in MEN:
            return _given_name(draws, _FEMININE if spelled in WOMEN else _MASCULINE)
        return _surname(draws)

    return _cased_like(word, _fresh(make, hidden if len(spelled) > 1 else {spelled}))


def _given_name(draws: Draws, endings: str) -> str:
    stem, ending = draws.one_of(_STEMS), draws.one_of(endings)
    return stem + "e" * (ending[0] not in "aeiouy" and stem[-1] not in "lnr") + ending


def _surname(draws: Draws) -> str:
    return draws.one_of(_ROOTS) + draws.one_of(["", "", "", "s"]) + draws.one_of(_TAILS)


def _cased_like(model: str, name: str) -> str:
    return name.upper() if model.isupper() else name.lower() if model.islower() else name


def _scrambled(draws: Draws, text: str) -> str:
    """Other digits and letters in the same places."""

    def other(character: str) -> str:
        if character.isdigit():
            return str(draws.below(10))
        letter = string.ascii_uppercase[draws.below(26)]
        return letter.lower() if character.islower() else letter

    return "".join(other(each) if each.isalnum() else each for each in text)


def _card(draws: Draws, text: str) -> str:
    number = _scrambled(draws, text)[:-1]
    digits = "".join(filter(str.isdigit, number))
    return number + next(last for last in string.digits if passes_luhn(digits + last))


def _date(draws: Draws, text: str) -> str:
    """In the same form. A number stays within the range of a month, a day or a year."""

    def other(match: re.Match[str]) -> str:
        if match[1] is None:
            names = _CALENDAR.get(word := match[0].lower())
            if names is None:
                return match[0] if len(word) <= 3 else _scrambled(draws, match[0])
            name = draws.one_of([each for each in names if each != word])
            return _cased_like(match[0], name.title())
        if len(match[1]) not in (1, 2, 4):
            return _scrambled(draws, match[0])
        number = int(match[1])
        if len(match[1]) == 4:
            number = abs(number + (1 + draws.below(5)) * (2 * draws.below(2) - 1)) % 10_000
        else:
            low, size = (1, 12) if number <= 12 else (13, 11) if number <= 31 else (32, 28)
            low, size = (60, 40) if number >= 60 else (low, size)
            number = low + (number - low + 1 + draws.below(size - 1)) % size
        ordinal = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd"}.get(number, "th")
        width = len(match[1]) if match[1][0] == "0" or not text[0].isalpha() else 1
        return f"{number}{ordinal}" if match[2] else f"{number:0{width}}"

    return _DATE_PART.sub(other, text)


def _organisation(draws: Draws, text: str) -> str:
    if text.isupper() and len(text) < 7:
        return _scrambled(draws, text)
    kinds = "Infirmary Hospital Clinic" if _CARE.search(text) else "Group Partners Holdings Trust"
    return _cased_like(text, f"{_surname(draws)} {draws.one_of(kinds)}")


def _town(draws: Draws, text: str) -> str:
    return _cased_like(text, draws.one_of(_ROOTS) + draws.one_of(_TOWNS))


def _address(draws: Draws, text: str) -> str:
    street = f"{1 + draws.below(999)} {_surname(draws)} {draws.one_of('Street Road Avenue Lane')}"
    return f"{street}, {_town(draws, '')}" if "," in text or "\n" in text else street


def _mail(draws: Draws, text: str) -> str:
    return (
        f"{_given_name(draws, f'{_FEMININE} {_MASCULINE}')}.{_surname(draws)}@example.com".lower()
    )


def _link(draws: Draws, text: str) -> str:
    return f"{'https://' * ('://' in text)}{_surname(draws).lower()}.example.org"


def _ip(draws: Draws, text: str) -> str:
    if "." in text:
        return f"10.{draws.below(256)}.{draws.below(256)}.{draws.below(256)}"
    return f"2001:db8::{draws.below(1 << 16):x}:{draws.below(1 << 16):x}"


_MAKERS: dict[int, Callable[[Draws, str], str]] = {
    classes.ORGANIZATION: _organisation,
    classes.LOCATION: _town,
    classes.DATE: _date,
    classes.EMAIL: _mail,
    classes.URL: _link,
    classes.IP: _ip,
    classes.CARD: _card,
    classes.ADDRESS: _address,
    classes.AGE: lambda draws, text: ">89",
}
