"""The shipped models beside spaCy's and BERT, from raw text.

    python -m benchmarks.shipped [LANGUAGE...] [--split dev] [--peers NAME...] [--cache FOLDER]

A peer that is neither installed nor in the cache is named and left out.
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.convention import running_text
from benchmarks.convention.names import NAME_CLASSES
from benchmarks.markdown import print_table
from benchmarks.pretrained import Peer
from identifinder import Document

System = Callable[[Sequence[str]], Iterable[Document]]

PEERS = {
    "en": ("en_core_web_sm", "dslim/bert-base-NER", "en_core_web_trf"),
    **{language: (f"{language}_core_news_md",) for language in ("es", "de", "fr", "pt")},
}
TEST_SETS = {
    "en": {
        "IE-ER": "ieer",
        "MASC": "masc-ne",
        "EWT": "uner-en-ewt-raw",
        "Tweebank": "tweebank-ner",
    },
    "es": {"CoNLL-2002": "conll2002-es", "AnCora": "ancora-es"},
    "de": {"GermEval": "germeval2014", "MobIE": "mobie"},
    "fr": {"WiNER": "winer-fr", "Europeana": "europeana-fr"},
    "pt": {"Bosque": "uner-pt-bosque", "LeNER-Br": "lener-br"},
}
SLIDE_SENTENCES = {
    "en": "The delegation, which included the commander of the U.N. troops in Bosnia, Lt. Gen. Sir "
    "Michael Rose, went to the Serb stronghold of Falč, near Sarajevo, for talks with Bosnian "
    "Serb leader Radovan Karadzic.",
    "es": "Este ha sido el primer comentario publico del presidente Clinton respecto a la crisis "
    "de Oriente Medio desde que el secretario de Estado, Warren Christopher, decidiera regresar "
    "precipitadamente a Washington para impedir la ruptura del proceso de paz tras la violencia "
    "desatada en el sur de Libano.",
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


def scored(system: System, gold: Sequence[Document], labels: Sequence[str] = NAME_CLASSES):
    predicted = system([document.text for document in gold])
    kept = {label: label for label in labels}
    return identifinder.evaluate(corpora.relabel(gold, kept), corpora.relabel(predicted, kept))


def figures(system: System, language: str, split: str) -> dict[str, float]:
    found = {}
    for title, name in TEST_SETS[language].items():
        if split == "test" or name not in ("masc-ne", "europeana-fr"):
            scores = scored(system, running_text.load(name, split))
            found[f"**{title}**"] = scores.f1
            found |= {f"{title}, {label}": scores.classes[label].f1 for label in NAME_CLASSES}
    if "**MASC**" in found:
        for row in ("**{}**", "{}, ORGANIZATION"):
            both = (found[row.format(title)] for title in ("MASC", "IE-ER"))
            found[row.format("Mean of MASC and IE-ER")] = mean(both)
    return found


def further_english_figures(system: System, split: str) -> dict[str, float]:
    """Text without case, and the classes that BERT lacks."""
    found, ewt = {}, running_text.load("uner-en-ewt-raw", split)
    for title, recase in (("lower case", str.lower), ("upper case", str.upper)):
        found[f"EWT in {title}"] = scored(system, [corpora.recased(d, recase) for d in ewt]).f1
    scores = scored(system, corpora.load("ieer", split), corpora.MUC_CLASSES)
    for label in corpora.MUC_CLASSES[len(NAME_CLASSES) :]:
        found[f"IE-ER, {label}"] = scores.classes[label].f1
    return found | {"**IE-ER, seven classes, MUC F**": scores.muc.f1}


def _report(language: str, split: str, peers: Iterable[str], cache: Path | None) -> None:
    ours = identifinder.load(language).tag_many
    columns = {language: figures(ours, language, split)}
    if language == "en":
        columns[language] |= further_english_figures(ours, split)
    for name in peers:
        try:
            columns[name] = figures(Peer(name, cache).tag_many, language, split)
        except (ImportError, OSError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
    rows = [
        [row, *(f"{100 * each[row]:.1f}" if row in each else "" for each in columns.values())]
        for row in columns[language]
    ]
    print_table(f"{language}, {split} splits", ["F1", *(f"`{name}`" for name in columns)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="*", default=list(PEERS), metavar="LANGUAGE")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--peers", nargs="*", metavar="NAME", help="in place of the usual ones")
    parser.add_argument("--cache", type=Path, help="keep the peers' names here, and reuse them")
    arguments = parser.parse_args()
    for language in arguments.languages:
        peers = PEERS[language] if arguments.peers is None else arguments.peers
        _report(language, arguments.split, peers, arguments.cache)


if __name__ == "__main__":
    main()
