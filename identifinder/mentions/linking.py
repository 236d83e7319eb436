"""Which mentions in one document name the same person, organisation or place.

Names are taken fullest first. Each joins the one fuller name that it can be short for; if there
are two, it joins neither.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from identifinder.document import Entity
from identifinder.lexicon.languages import language_of
from identifinder.mentions.spelling import (
    FEMININE_TITLES,
    GENERATIONS,
    MASCULINE_TITLES,
    MEN,
    WOMEN,
    Kind,
    Words,
    kind_of,
    plainness,
    tidied,
    word_set,
    words_of,
)

_MINOR_WORDS = word_set(
    "of for and the on in to at de del della di da do das dos du des la las le les los el al y e"
    " et en para pour van von der den und fur zu bin ibn"
)
_LEGAL_FORMS = word_set(
    "inc corp co ltd llc llp lp plc pty gmbh ag kg se sa sas sarl sl spa nv bv ab oy ltda and"
)
# What a firm's or a school's name can lose and still name it: "Harvard" for "Harvard University".
_DESCRIPTIONS = word_set(
    "group holdings industries international technologies systems motor motors airlines airways"
    " pharmaceuticals university college party fc"
)
_LONGEST_TITLE = 12

Form = tuple[str, Words]  # a label, and a name's words


def fullest_names(text: str, entities: Sequence[Entity]) -> list[str]:
    """For each entity, the fullest spelling that the text has for what it names.

    Two entities name the same thing if they have the same label and the same fullest name.
    """
    if len(entities) < 2:
        return [tidied(entity.text) for entity in entities]
    names = _without_genitives(text, entities)
    forms = [
        (e.label, words_of(name, kind_of(e.label))) for e, name in zip(entities, names, strict=True)
    ]
    mentions: dict[Form, list[Entity]] = defaultdict(list)
    spellings: dict[Form, str] = {}
    for form, entity, name in zip(forms, entities, names, strict=True):
        mentions[form].append(entity)
        if spellings.setdefault(form, name) != name:
            spellings[form] = max(spellings[form], name, key=plainness)
    heads = _heads(text, mentions) | _defined_acronyms(text, entities, forms)
    for form, head in heads.items():
        spellings[form] = spellings[heads.get(head, head)]
    return [spellings[form] for form in forms]


def _without_genitives(text: str, entities: Sequence[Entity]) -> list[str]:
    """In German, "Merkels" is Merkel if the text has her too. In English, Woods is not Wood."""
    names = [tidied(entity.text) for entity in entities]
    last_words = {name.rpartition(" ")[2] for name in names}
    genitives = {f"{word}s" for word in last_words} & last_words
    if not genitives or language_of([text]) != "de":
        return names
    return [name[:-1] if name.rpartition(" ")[2] in genitives else name for name in names]


def _heads(text: str, mentions: dict[Form, list[Entity]]) -> dict[Form, Form]:
    """The fuller name of each name that has just one."""
    heads: dict[Form, Form] = {}
    # The names that are short for no other, under each word that may stand for them.
    known: dict[tuple[str, str], list[Form]] = defaultdict(list)
    for form in sorted(mentions, key=lambda f: (len(f[1]), sum(map(len, f[1]))), reverse=True):
        label, words = form
        kind = kind_of(label)
        rarest = min((known[label, word] for word in _handles(words, kind)), key=len, default=[])
        fuller = [other for other in rarest if _is_short_for(mentions[form], words, other[1], kind)]
        if fuller and kind == "organisation" and fuller[0][1][: len(words)] == words:
            fuller = _firms_opening_with(words, rarest)
        if not fuller:
            for word in {*words, *(() if kind == "person" else _acronyms(words))}:
                known[label, word].append(form)
        elif len(fuller) == 1 and not (
            kind == "person"
            and _has_both_sexes(text, fuller[0][1], mentions[form], mentions[fuller[0]])
        ):
            heads[form] = fuller[0]
    return heads


def _firms_opening_with(words: Words, firms: list[Form]) -> list[Form]:
    """All that could be meant, unless some have only a legal form more, as "Apple Inc." has."""
    opening = [firm for firm in firms if firm[1][: len(words)] == words]
    return [firm for firm in opening if _LEGAL_FORMS.issuperset(firm[1][len(words) :])] or opening


def _handles(words: Words, kind: Kind) -> Words:
    """The words that any fuller name has too."""
    if kind != "person":
        return words
    return tuple(w for w in words if len(w) > 1 and w not in _MINOR_WORDS and w not in GENERATIONS)


def _is_short_for(mentions: list[Entity], short: Words, full: Words, kind: Kind) -> bool:
    if kind == "person":
        if len(short) > 1 and GENERATIONS.intersection(full) != GENERATIONS.intersection(short):
            return False
        if len(short) > 2 and len(short[1]) == 1 and short[1] != full[1][0]:
            return False  # George W. Bush is not George H. W. Bush.
        rest = iter(full)
        return all(any(word in (other, other[0]) for other in rest) for word in short)
    if len(short) == 1 and short[0] in _acronyms(full):
        return any(_is_acronym(entity.text) for entity in mentions)
    if kind != "organisation" or full[: len(short)] != short:
        return False
    return full[-1] in _LEGAL_FORMS or _DESCRIPTIONS.issuperset(full[len(short) :])


@lru_cache(1 << 12)
def _acronyms(words: Words) -> set[str]:
    """Initials, with and without the minor words and the legal form: DOJ, FBI, BBC, IBM."""
    forms = words, words[: -1 if words[-1] in _LEGAL_FORMS else None]
    initials = {
        "".join(w[0] for w in form if w not in skipped)
        for form in forms
        for skipped in ((), _MINOR_WORDS)
    }
    return {acronym for acronym in initials if len(acronym) > 1}


def _is_acronym(name: str) -> bool:
    return sum(map(str.isupper, name)) > 1


def _defined_acronyms(
    text: str, entities: Sequence[Entity], forms: Sequence[Form]
) -> dict[Form, Form]:
    """Those in brackets after a name whose letters they are: "Bundesnachrichtendienst (BND)"."""
    meanings: dict[Form, set[Form]] = defaultdict(set)
    for (name, full), (entity, short) in pairwise(zip(entities, forms, strict=True)):
        bracketed = (
            text.startswith(")", entity.end) and text[name.end : entity.start].strip() == "("
        )
        if bracketed and name.label == entity.label and _is_acronym(entity.text):
            acronym, spelled = "".join(short[1]), "".join(full[1])
            letters = iter(spelled)
            fits = acronym[:1] == spelled[:1] and all(letter in letters for letter in acronym)
            if fits and len(acronym) < len(spelled) and kind_of(name.label) != "person":
                meanings[short].add(full)
    return {short: full.pop() for short, full in meanings.items() if len(full) == 1}


def _has_both_sexes(text: str, full: Words, short: list[Entity], long: list[Entity]) -> bool:
    """Mr. Lee is neither Mrs. Lee nor Mary Lee. A title before the full name outweighs the name."""
    if titles := _titles(text, short):
        usual = "ms" if full[0] in WOMEN else "mr" if full[0] in MEN else ""
        titles |= _titles(text, long) or {usual}
    return bool(titles & MASCULINE_TITLES and titles & FEMININE_TITLES)


def _titles(text: str, mentions: list[Entity]) -> set[str]:
    titles: set[str] = set()
    for entity in mentions:
        before = text[max(entity.start - _LONGEST_TITLE, 0) : entity.start].split()
        for word in before[-1:] + entity.text.split()[:1]:
            titles.add(word.lower().strip('.("“').replace("ñ", "n"))
    return titles & (MASCULINE_TITLES | FEMININE_TITLES)
