"""The shipped models beside spaCy's, from raw text.

    python -m benchmarks.shipped [--split dev] [--en MODEL] [--es MODEL] [--no-spacy]

The peers are en_core_web_sm, en_core_web_lg and es_core_news_md. One that is not
installed is named and left out.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder import Document
from identifinder.evaluation.lineup import line_up
from models.recipes import ancora
from models.recipes.documents import document_of
from models.recipes.names import NAME_CLASSES, names
from models.recipes.quantities import quantities
from models.recipes.records import Mention
from models.recipes.reserved import SLIDE_SENTENCES
from models.recipes.sources import Piece, ewt_documents
from models.recipes.texts import joined

System = Callable[[Sequence[str]], list[Document]]

PEERS = {"en": ("en_core_web_sm", "en_core_web_lg"), "es": ("es_core_news_md",)}
EWT_GENRES = ("answers", "email", "newsgroup", "reviews", "weblog")
_CONLL_LABELS = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION"}
_SPACY_QUANTITIES = {"DATE", "TIME", "MONEY", "PERCENT"}
_ANCORA_QUANTITIES = {
    "dates and times": {"DATE", "TIME"},
    "money": {"MONEY"},
    "percentages": {"PERCENT"},
}
SLIDE_NAMES = {
    "en": {
        "U.N.": "ORGANIZATION",
        "Bosnia": "LOCATION",
        "Michael Rose": "PERSON",
        "Falč": "LOCATION",
        "Sarajevo": "LOCATION",
        "Radovan Karadzic": "PERSON",
    },
    "es": {
        "Clinton": "PERSON",
        "Oriente Medio": "LOCATION",
        "Warren Christopher": "PERSON",
        "Washington": "LOCATION",
        "Libano": "LOCATION",
    },
}


def ours(model: str) -> System:
    tagger = identifinder.load(model)
    return lambda texts: list(tagger.tag_many(texts))


def spacy_peer(name: str) -> System:
    """spaCy at its best: given unwrapped paragraphs, and its spans trimmed as our teachers' are."""
    import spacy

    pipeline = spacy.load(name, enable=["ner"])

    def tag(text: str) -> Document:
        paragraphs = list(re.finditer(r"\S(?:(?!\n\s*\n|\n\t).)*", text, re.DOTALL))
        unwrapped = (" ".join(paragraph[0].split()) for paragraph in paragraphs)
        mentions = []
        for paragraph, parsed in zip(paragraphs, pipeline.pipe(unwrapped), strict=True):
            words = re.finditer(r"\S+", paragraph[0])
            origin = [paragraph.start() + i for w in words for i in range(w.start(), w.end() + 1)]
            found = [(span.start_char, span.end_char, span.label_) for span in parsed.ents]
            mentions += [
                (origin[start], origin[end - 1] + 1, label)
                for start, end, label in _conventional(parsed.text, found)
            ]
        return document_of(text, mentions)

    return lambda texts: [tag(text) for text in texts]


def _conventional(text: str, found: Sequence[Mention]) -> list[Mention]:
    numeric = [mention for mention in found if mention[2] in _SPACY_QUANTITIES]
    trimmed = [
        (start, end, label)
        for start, end, label in quantities(text, numeric)
        if any(start < other_end and other_start < end for other_start, other_end, _ in numeric)
    ]
    return [*names(text, found), *trimmed]


def overlap_f1(gold: Sequence[Document], predicted: Sequence[Document], labels: set[str]) -> float:
    """A span is right if it touches one on the other side that has any of these labels."""

    def share_met(documents: Sequence[Document], others: Sequence[Document]) -> float:
        met = [
            any(o.label in labels and o.start < e.end and e.start < o.end for o in other.entities)
            for document, other in zip(documents, others, strict=True)
            for e in document.entities
            if e.label in labels
        ]
        return mean(met) if met else 0.0

    precision, recall = share_met(predicted, gold), share_met(gold, predicted)
    return 2 * precision * recall / (precision + recall) if precision else 0.0


def _names_only(documents: Iterable[Document]) -> list[Document]:
    return corpora.relabel(documents, {label: label for label in NAME_CLASSES})


def _name_scores(gold: Sequence[Document], predicted: Sequence[Document]):
    return identifinder.evaluate(_names_only(gold), _names_only(predicted))


def _tagged(system: System, gold: Sequence[Document]) -> list[Document]:
    return system([document.text for document in gold])


def _name_figures(title: str, gold: Sequence[Document], predicted: Sequence[Document]) -> dict:
    scores = _name_scores(gold, predicted)
    by_class = {f"{title}, {label}": scores.classes[label].f1 for label in NAME_CLASSES}
    return {f"**{title}, names**": scores.f1, **by_class}


def ewt_in_paragraphs(split: str) -> list[Document]:
    """Raw text with a blank line after each sentence, so that a signature runs into nothing."""
    sentences = ewt_documents(corpora.ROOT / f"uner-en-ewt/en_ewt-ud-{split}.iob2")
    raw = [Document(joined(pieces, paragraphs=True)["text"]) for pieces in sentences]
    entities = line_up(raw, corpora.load("uner-en-ewt", split))
    return [Document(d.text, found) for d, found in zip(raw, entities, strict=True)]


def english_figures(system: System, split: str) -> dict[str, float]:
    ewt = corpora.load("uner-en-ewt-raw", split)
    predicted = _tagged(system, ewt)
    figures = _name_figures("EWT", ewt, predicted)
    for genre in EWT_GENRES:
        pairs = [pair for pair in zip(ewt, predicted, strict=True) if pair[0].id.startswith(genre)]
        figures[f"EWT, names, {genre}"] = _name_scores(*zip(*pairs, strict=True)).f1
    gold = ewt_in_paragraphs(split)
    figures["EWT, names, a sentence a paragraph"] = _name_scores(gold, _tagged(system, gold)).f1
    for title, recase in (("lower case", str.lower), ("upper case", str.upper)):
        gold = [corpora.recased(document, recase) for document in ewt]
        figures[f"EWT, names, {title}"] = _name_scores(gold, _tagged(system, gold)).f1

    ieer = corpora.load("ieer", split)
    predicted = _tagged(system, ieer)
    figures |= _name_figures("IE-ER", ieer, predicted)
    scores = identifinder.evaluate(ieer, predicted)
    for label in corpora.MUC_CLASSES[len(NAME_CLASSES) :]:
        figures[f"IE-ER, {label}"] = scores.classes[label].f1
    figures["**IE-ER, seven classes, MUC F**"] = scores.muc.f1

    if split == "test":
        masc = corpora.load("masc-ne", split)
        figures |= _name_figures("MASC", masc, _tagged(system, masc))
        both = figures["**MASC, names**"], figures["**IE-ER, names**"]
        figures["**Mean of MASC and IE-ER, names**"] = mean(both)
    return figures


def held_out_ancora(split: str) -> tuple[list[Document], list[Document]]:
    """The documents with AnCora's own marks, and with those mapped to our convention."""
    marked, mapped = [], []
    for _, sentences in ancora.documents(corpora.ROOT, split):
        for documents, spans in ((marked, lambda s: s.marks), (mapped, ancora.conventional)):
            record = joined(Piece(sentence.text, spans(sentence)) for sentence in sentences)
            documents.append(document_of(record["text"], record["human"]))
    return marked, mapped


def spanish_figures(
    system: System,
    conll: Sequence[Document],
    marked: Sequence[Document],
    mapped: Sequence[Document],
) -> dict[str, float]:
    figures = _name_figures("CoNLL-2002", conll, _tagged(system, conll))
    predicted = _tagged(system, marked)
    figures |= _name_figures("AnCora", mapped, predicted)
    for title, labels in _ANCORA_QUANTITIES.items():
        figures[f"**AnCora, {title}, by overlap**"] = overlap_f1(marked, predicted, labels)
    return figures


def raw_conll(split: str) -> list[Document]:
    """Each sentence's words joined by a space, with no tokens or sentence ends given."""
    documents = corpora.relabel(corpora.load("conll2002-es", split), _CONLL_LABELS)
    return [Document(document.text, document.entities) for document in documents]


def _systems(language: str, model: str, with_peers: bool) -> dict[str, System]:
    systems = {language: ours(model)}
    for name in PEERS[language] if with_peers else ():
        try:
            systems[name] = spacy_peer(name)
        except (ImportError, OSError):
            print(f"{name} is not installed, so it is left out", file=sys.stderr)
    return systems


def _report(language: str, title: str, figures: Mapping[str, dict], system: System) -> None:
    rows = [
        [
            name,
            *(f"{100 * column[name]:.1f}" if column[name] else "-" for column in figures.values()),
        ]
        for name in figures[language]
    ]
    print_table(title, ["F1", *(f"`{name}`" for name in figures)], rows)
    (slide,) = system([SLIDE_SENTENCES[language]])
    found = {entity.text: entity.label for entity in slide.entities}
    verdict = "right" if found == SLIDE_NAMES[language] else "wrong"
    print(f"The sentence from the slides comes out {verdict}: {found}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--languages", nargs="+", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--en", default="en", metavar="MODEL")
    parser.add_argument("--es", default="es", metavar="MODEL")
    parser.add_argument("--no-spacy", dest="peers", action="store_false")
    arguments = parser.parse_args()
    split = arguments.split
    if "en" in arguments.languages:
        systems = _systems("en", arguments.en, arguments.peers)
        figures = {name: english_figures(system, split) for name, system in systems.items()}
        _report("en", f"English, {split} splits", figures, systems["en"])
    if "es" in arguments.languages:
        systems = _systems("es", arguments.es, arguments.peers)
        gold = raw_conll(split), *held_out_ancora(split)
        figures = {name: spanish_figures(system, *gold) for name, system in systems.items()}
        _report("es", f"Spanish, {split} splits", figures, systems["es"])


if __name__ == "__main__":
    main()
