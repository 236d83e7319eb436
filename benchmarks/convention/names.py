"""Map each source's persons, organisations and locations to the MUC convention."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from benchmarks.convention.mentions import Mention

_SPELLINGS = {
    "PERSON": """PER PERSON person politician scientist writer researcher musicalartist Person
        PESSOA NOMBRE_SUJETO_ASISTENCIA NOMBRE_PERSONAL_SANITARIO""",
    "ORGANIZATION": """ORG ORGANIZATION corporation group organisation university politicalparty
        band Organization organization organization-company ORGANIZACAO HOSPITAL INSTITUCION
        CENTRO_SALUD""",
    "LOCATION": """LOC LOCATION GPE FAC location country Location location-city location-stop
        location-street LOCAL TERRITORIO PAIS CALLE""",
}
NAME_CLASSES = tuple(_SPELLINGS)
CLASS_OF = {label: name for name, labels in _SPELLINGS.items() for label in labels.split()}

_ARTICLE = re.compile(r"(?:the|THE|The(?! (?:Hague|Bronx)))\s+")
_TITLE = re.compile(
    r"(?:(?:Mrs?|Ms|Miss|Dr|Prof|Sir|Dame|Sens?|Rep|Gov|Gen|Lt|Col|Capt|Sgt|Rev|President|Senator"
    r"|Pope)\.?\s+)+(?=\w)",
    re.IGNORECASE,
)
_TRAILING = re.compile(r"[\s,;:'’\"”(-]+$")
_POSSESSIVE = re.compile(r"\s*['’][sS]\W*$")
_LEADING = re.compile(r"[\s,.;:\"“)-]+")
_KEEPS_STOP = re.compile(r"(?:\.\w|\b(?:Inc|Corp|Co|Ltd|Jr|Sr|Bros))$", re.IGNORECASE)


def names(text: str, mentions: Iterable[Sequence[Any]], *, by_hand: bool = False) -> list[Mention]:
    """The mentions that are names, less articles, titles and possessives. Handles are not names.

    People take in a possessive only where it belongs to the name, as in "Wendy's".
    """
    kept: list[Mention] = []
    for start, end, label, *_ in mentions:
        if label not in CLASS_OF or "@" in text[max(start - 1, 0) : end]:
            continue
        label = CLASS_OF[label]
        for prefix in (_LEADING, _TITLE if label == "PERSON" else _ARTICLE):
            if found := prefix.match(text, start, end):
                start = found.end()
        for suffix in (_TRAILING,) if by_hand else (_POSSESSIVE, _TRAILING):
            if found := suffix.search(text, start, end):
                end = found.start()
        if text[end : end + 1] == "." and _KEEPS_STOP.search(text[start:end]):
            end += 1
        if any(map(str.isalnum, text[start:end])) and not (kept and start < kept[-1][1]):
            kept.append((start, end, label))
    return kept
