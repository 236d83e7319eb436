"""Generate what corpora lack: greetings, signatures, forms, tables, ranks, eponyms, new companies.

The grammars beside this file are model-written. A rule is ``name = one | another``, and may go on
over indented lines. ``{name}`` calls a rule, and ``[this;that;]`` is a choice on the spot. What a
capitalised rule writes is labelled. Characters that the notation uses have stand-ins.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from benchmarks.convention.mentions import Mention, document_of
from identifinder import Document

_LABELS = {
    **dict.fromkeys(["Person", "First", "Last", "Star"], "PERSON"),
    **dict.fromkeys(["Org", "Company", "Institution", "Agency"], "ORGANIZATION"),
    **dict.fromkeys(["Team", "Band", "Outlet", "Chain", "Shop", "Club", "Side"], "ORGANIZATION"),
    **dict.fromkeys(["City", "Country", "State", "Street", "Region", "Venue"], "LOCATION"),
    **{name: name.upper() for name in ("Date", "Time", "Money", "Percent")},
}
_STAND_INS = str.maketrans("↵⇥¦⁏⟦⟧", "\n\t|;[]")
_CHOICE = re.compile(r"\[([^][]*)\]")
_CALL = re.compile(r"\{(\w+)\}")
_PLAIN_NAME = re.compile(r"[A-ZÀ-Ý][a-zß-ÿ]{2,} [A-ZÀ-Ý][a-zß-ÿ]{2,}")
_COMMON_SURNAMES = 30_000
_RUN_TOGETHER = 0.25


class Grammar:
    """A language's rules. ``lists`` are further rules, whose words are taken as they are."""

    def __init__(self, language: str, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = lists
        self._rules: dict[str, list[str]] = defaultdict(list)
        for file in ("common", language):
            rules = Path(__file__).with_name(f"{file}.txt").read_text("utf-8")
            for name, choices in re.findall(r"(?m)^(\w+) = (.*)", re.sub(r"\n +", " ", rules)):
                self._rules[name] += choices.split(" | ")

    def written(self, rule: str, chance: Random) -> tuple[str, list[Mention]]:
        if rule in self._lists and (rule not in self._rules or chance.random() < 0.5):
            return chance.choice(self._lists[rule]), []
        pattern = chance.choice(self._rules[rule])
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda choice: chance.choice(choice[1].split(";")), pattern)
        text, mentions = "", []
        for number, part in enumerate(_CALL.split(pattern)):
            words, inner = self.written(part, chance) if number % 2 else (part, [])
            mentions += [(len(text) + a, len(text) + b, label) for a, b, label in inner]
            text += words.translate(_STAND_INS)
        return text, [(0, len(text), _LABELS[rule])] if rule in _LABELS else mentions


def everyday_documents(
    language: str, count: int, corpora: Path, seen: Sequence[Document], chance: Random
) -> Iterator[Document]:
    """Texts with the classes that ``seen`` has. Some have lost their line breaks."""
    labels = {entity.label for document in seen for entity in document.entities}
    grammar = Grammar(language, name_lists(corpora, seen, chance))
    for _ in range(count):
        text, mentions = grammar.written("text", chance)
        if chance.random() < _RUN_TOGETHER:
            text = text.replace("\n", " ")
        yield document_of(text, [mention for mention in mentions if mention[2] in labels])


def name_lists(corpora: Path, seen: Iterable[Document], chance: Random) -> dict[str, list[str]]:
    """Names from the census and GeoNames, from labelled text, and coined from halves of others."""

    def census(*files: str) -> list[str]:
        lines = (line for f in files for line in (corpora / "names" / f).read_text().splitlines())
        return [line.split()[0].title() for line in lines]

    known = defaultdict(list)
    for document in seen:
        for label, name in sorted({(entity.label, entity.text) for entity in document.entities}):
            if name[0].isupper() and len(name) < 40 and name.isprintable():
                known[label].append(name)
    people = sorted(set(filter(_PLAIN_NAME.fullmatch, known["PERSON"])))
    with (corpora / "names/world-cities.csv").open(encoding="utf-8", newline="") as lines:
        cities = [row for row in csv.DictReader(lines) if "(" not in row["name"]]
    first, last = census("dist.female.first", "dist.male.first"), census("dist.all.last")
    halves = zip(
        chance.choices(first + last[:5000], k=5000), chance.sample(last, 5000), strict=True
    )
    return {
        "first": first,
        "last": last[:_COMMON_SURNAMES],
        "coined": [a[: chance.randint(2, 4)] + b[1:][-chance.randint(2, 4) :] for a, b in halves],
        "known_person": people,
        "known_first": [name.split()[0] for name in people],
        "known_last": [name.split()[1] for name in people],
        "known_organisation": known["ORGANIZATION"],
        "known_place": known["LOCATION"],
        "city": [row["name"] for row in cities],
        "country": sorted({row["country"] for row in cities if "," not in row["country"]}),
    }
