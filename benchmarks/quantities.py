"""The rules for dates, times, sums and percentages: their accuracy, values and cost.

python -m benchmarks.quantities [accuracy] [values] [speed] [--split dev] [--errors] [-m MODEL]
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import islice

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.quantities import LABELS
from identifinder.quantities.finder import find, quantities_alone
from identifinder.quantities.values import with_values
from identifinder.text.scanner import scan

# Each has its own convention for edges, and most also label "yesterday" and the like.
OTHER_CORPORA = {
    "winer-fr": ("fr", {"Date", "Hour"}),
    "lener-br": ("pt", {"TEMPO"}),
}
TRANSLATIONS = {"es": "ref.spa", "de": "ref.deu", "fr": "ref.fra", "pt": "ref.por-BR"}
_ROUNDS = 7


def accuracy(arguments: argparse.Namespace) -> None:
    gold = corpora.load("ieer", arguments.split)
    texts = [document.text for document in gold]
    both = identifinder.load(arguments.model)._described(quantities="en")
    systems = {
        "The model alone": both._described(quantities=None).tag_many(texts),
        "The rules alone": (Document(text, find(text)) for text in texts),
        "Both, as `en` runs": both.tag_many(texts),
    }
    rows = []
    for name, tagged in systems.items():
        classes = identifinder.evaluate(gold, list(tagged)).classes
        rows.append([name, *(f"{100 * classes[label].f1:.1f}" for label in LABELS)])
    print_table(f"IE-ER {arguments.split}, F1", ["", *LABELS], rows)

    rows = []
    for name, (language, labels) in OTHER_CORPORA.items():
        gold = corpora.relabel(corpora.load(name, arguments.split), dict.fromkeys(labels, "DATE"))
        found = [
            Document(d.text, [e for e in find(d.text, language) if e.label in LABELS[:2]])
            for d in gold
        ]
        right = list(_touching(found, gold, arguments.errors))
        met = list(_touching(gold, found, arguments.errors))
        rows.append([f"`{name}`", language, _share(right), _share(met)])
    header = ["Corpus", "Language", "Precision", "Recall"]
    print_table("Dates and times that hold a digit, by overlap", header, rows)


def _touching(
    documents: Sequence[Document],
    others: Sequence[Document],
    show_errors: bool,
) -> Iterator[bool]:
    for document, other in zip(documents, others, strict=True):
        for entity in (e for e in document.entities if any(map(str.isdigit, e.text))):
            touches = any(o.start < entity.end and entity.start < o.end for o in other.entities)
            if show_errors and not touches:
                print(repr(document.text[max(entity.start - 30, 0) : entity.end + 20]), entity.text)
            yield touches


def _share(marks: Sequence[bool]) -> str:
    return f"{100 * sum(marks) / len(marks):.1f}% of {len(marks):,}"


def values(arguments: argparse.Namespace) -> None:
    """A translation should have the values of its English line. Odd lines are for testing."""
    files = {path.name: text for path, text in corpora.archived(corpora.ROOT / "raw-ntrex")}

    def read(suffix: str, language: str) -> list[tuple[str, set[str]]]:
        lines = files[f"newstest2019-{suffix}.txt"].split("\r\n")[arguments.split == "test" :: 2]
        documents = (with_values(Document(line, find(line, language)), language) for line in lines)
        return [(d.text, {entity.value for entity in d.entities} - {None}) for d in documents]

    english, rows = read("src.eng", "en"), []
    for language, suffix in TRANSLATIONS.items():
        pairs = list(zip(english, read(suffix, language), strict=True))
        agreeing = [value in source for (_, source), (_, own) in pairs for value in own]
        found = [value in own for (_, source), (_, own) in pairs for value in source]
        rows.append([language, _share(agreeing), _share(found)])
        for (line, source), (translation, own) in pairs if arguments.errors else ():
            if source != own:
                print(f"{source - own} {line}\n    {own - source} {translation}")
    header = ["Language", "Its values that the English has", "The English values that it has"]
    print_table("NTREX", header, rows)


def speed(arguments: argparse.Namespace) -> None:
    texts = list(islice(corpora.raw_texts("raw-wikinews"), 1500))
    with_rules = identifinder.load(arguments.model)._described(quantities="en")
    without = with_rules._described(quantities=None)
    batches = [scan(texts[first : first + 200]) for first in range(0, len(texts), 200)]
    runs = {
        "The rules' kernel": lambda: list(map(quantities_alone("en").matches, batches)),
        "`spans` without the rules": lambda: without.spans(texts),
        "`spans` with them": lambda: with_rules.spans(texts),
        "`tag_many`": lambda: sum(1 for _ in with_rules.tag_many(texts)),
        "`tag_many` with values": lambda: sum(1 for _ in with_rules.tag_many(texts, values=True)),
    }
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(_ROUNDS):
        for name, run in runs.items():
            start = time.process_time()
            run()
            best[name] = min(best[name], time.process_time() - start)
    tokens = sum(len(batch.starts) for batch in batches)
    rows = [[name, f"{1e9 * seconds / tokens:.1f}"] for name, seconds in best.items()]
    print_table(f"{tokens:,} tokens of Wikinews, best of {_ROUNDS}", ["", "CPU ns a token"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, values, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--errors", action="store_true", help="also list the disagreements")
    parser.add_argument("-m", "--model", default="en")
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)


if __name__ == "__main__":
    main()
