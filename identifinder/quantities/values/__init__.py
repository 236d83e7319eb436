"""What a date, a time, a sum or a percentage stands for, where the text settles it."""

from collections.abc import Callable
from functools import partial
from typing import cast, get_args

from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.lexicon.languages import language_of
from identifinder.quantities import DateOrder, Language
from identifinder.quantities.values.amounts import money, percentage
from identifinder.quantities.values.calendar import date, time
from identifinder.quantities.values.habits import Habits
from identifinder.quantities.values.wording import plainly

_READERS = {"DATE": date, "TIME": time, "MONEY": money, "PERCENT": percentage}
# No quantity is longer, but a user's pattern or a stray span may be.
_LONGEST = 200


def valuer(language: Language | None, values: bool | DateOrder) -> Callable[[Document], Document]:
    """``with_values``, as a tagger's keyword ``values`` asks for it."""
    if values not in (True, *get_args(DateOrder)):
        raise InputError(f'values must be True, False, "dmy" or "mdy", not {values!r}')
    order = values if isinstance(values, str) else None
    return partial(with_values, language=language, date_order=order)


def with_values(
    document: Document, language: Language | None = None, date_order: DateOrder | None = None
) -> Document:
    """Give values to the document's own entities. With no ``language``, its text says which."""
    found = {
        place: (label, plainly(entity.text))
        for place, entity in enumerate(document.entities)
        if (label := entity.label.upper()) in _READERS and len(entity.text) <= _LONGEST
    }
    if not found:
        return document
    language = language or cast(Language, language_of([document.text]) or "en")
    habits = Habits(found.values(), language, date_order)
    entities = list(document.entities)
    for place, (label, text) in found.items():
        entities[place] = replace(entities[place], value=_READERS[label](text, habits))
    return replace(document, entities=entities)
