"""Labelled corpora as a user would have their text: untokenised, with our three kinds of name."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from benchmarks import corpora
from benchmarks.convention import ancora
from benchmarks.convention.contractions import rejoined
from benchmarks.convention.mentions import Piece, document_of, joined, mentions_of
from benchmarks.convention.names import CLASS_OF
from benchmarks.convention.spacing import detokenised
from identifinder import Document

Pieces = Iterator[Piece]


def load(name: str, split: str, root: Path = corpora.ROOT) -> list[Document]:
    return [
        document_of(text, [(a, b, CLASS_OF[label]) for a, b, label in found if label in CLASS_OF])
        for text, found in _READERS[name](name, split, root)
    ]


def _as_it_is(name: str, split: str, root: Path) -> Pieces:
    for document in corpora.load(name, split, root):
        yield Piece(document.text, [(e.start, e.end, e.label) for e in document.entities])


def _sentences(document: Document) -> Pieces:
    for sentence in (corpora.excerpt(document, *span) for span in document.sentences):
        words = [sentence.text[start:end] for start, end in sentence.tokens]
        text, spans = detokenised(words, split_hyphens=False)
        moved = dict(zip(chain(*sentence.tokens), chain(*spans), strict=True))
        yield Piece(text, [(moved[e.start], moved[e.end], e.label) for e in sentence.entities])


def _respaced(name: str, split: str, root: Path) -> Pieces:
    return (joined(_sentences(document)) for document in corpora.load(name, split, root))


def _bosque(name: str, split: str, root: Path) -> Pieces:
    return map(rejoined, _respaced(name, split, root))


def _ancora(_: str, split: str, root: Path) -> Pieces:
    for _, sentences in ancora.documents(root, split):
        yield joined(Piece(sentence.text, ancora.conventional(sentence)) for sentence in sentences)


def _mobie(name: str, split: str, root: Path) -> Pieces:
    """Routes, such as "S4", are no names to us. Handles are not either."""
    with zipfile.ZipFile(root / name / "ner_conll03_formatted.zip") as archive:
        content = archive.read(f"{split}.conll2003").decode()
    for document in re.split(r"-DOCSTART-.*\n", content)[1:]:
        rows = [line.split("\t") for line in document.split("\n") if "\t" in line]
        text, spans = detokenised([row[0] for row in rows], split_hyphens=False)
        mentions = mentions_of([row[-1] for row in rows], spans)
        yield Piece(text, [mention for mention in mentions if text[mention[0]] != "@"])


def _meddocan(name: str, split: str, root: Path) -> Pieces:
    """A street is a location without the number of the house, and a postcode is none."""
    files = defaultdict(dict)
    for path, content in corpora.archived(root / name):
        if path.parts[1] == split:
            files[path.stem][path.suffix] = content
    for _, file in sorted(files.items()):
        text, mentions = file[".txt"], []
        for label, start, end in re.findall(r"(?m)^T\d+\t(\w+) (\d+) (\d+)\t", file[".ann"]):
            if words := _BEFORE_NUMBER.match(text, int(start), int(end)):
                mentions.append((int(start), words.end() if label == "CALLE" else int(end), label))
        yield Piece(text, mentions)


_BEFORE_NUMBER = re.compile(r"[^\W\d](?:(?!,|\W+(?:[Ss]/[Nn]|[Nn][º°o]\b|[Kk]m\b))\D)*[^\W\d]")
_READERS: dict[str, Callable[[str, str, Path], Pieces]] = {
    **dict.fromkeys(["uner-en-ewt-raw", "ieer", "masc-ne", "tweebank-ner"], _as_it_is),
    **dict.fromkeys(["conll2002-es", "winer-fr"], _as_it_is),
    **dict.fromkeys(["germeval2014", "lener-br", "europeana-fr"], _respaced),
    "uner-pt-bosque": _bosque,
    "ancora-es": _ancora,
    "mobie": _mobie,
    "meddocan": _meddocan,
}
NAMES = tuple(_READERS)
