"""The usual spellings of the labels for people, organisations and places."""

import re
from functools import lru_cache

_SPELLINGS = {
    "PERSON": r"per|pers|person|persona|personne|pessoa",
    "ORGANIZATION": r"org|organi[sz]+a[ctçz]\w+|corp|corporation|company",
    "LOCATION": r"loc|location|gpe|place|lugar|lieu|ort",
}


@lru_cache(256)
def usual_name(label: str) -> str:
    """PERSON for "PER" or "pessoa", and so on. Any other label is only put in capitals."""
    fitting = (name for name, usual in _SPELLINGS.items() if re.fullmatch(usual, label, re.I))
    return next(fitting, label.upper())
