"""Keep the text that models are measured on out of what they learn from."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.recipes.archives import members

RUN = 12
FIRST_RESERVED_WIKINEWS_FILE = "wiki_29"

SLIDE_SENTENCES = {
    "en": "The delegation, which included the commander of the U.N. troops in Bosnia, Lt. Gen. Sir "
    "Michael Rose, went to the Serb stronghold of Falč, near Sarajevo, for talks with Bosnian "
    "Serb leader Radovan Karadzic.",
    "es": "Este ha sido el primer comentario publico del presidente Clinton respecto a la crisis "
    "de Oriente Medio desde que el secretario de Estado, Warren Christopher, decidiera regresar "
    "precipitadamente a Washington para impedir la ruptura del proceso de paz tras la violencia "
    "desatada en el sur de Libano.",
}

_WORD_COLUMN = {
    "conll2002-es/esp.test[ab]": 0,
    "wnut17/emerging.*": 0,
    "mit-restaurant/*.bio": 1,
    "stackoverflow-ner/dev.txt": 0,
    "stackoverflow-ner/test.txt": 0,
}
# Letters and digits alone, without clitics, so that a text matches its own tokenised form.
_CLITIC = re.compile(r"n['’]t\b|['’]")
_WORD = re.compile(r"[^\W_]+")


class Overlap:
    """Tells whether a text shares a run of twelve words with some others, case aside."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = np.sort(np.concatenate([_run_hashes(text) for text in texts]))

    def overlaps(self, text: str) -> bool:
        runs = _run_hashes(text)
        nearest = self._runs.take(np.searchsorted(self._runs, runs), mode="clip")
        return bool((nearest == runs).any())


class Reserved(Overlap):
    """The dev and test splits of the benchmark corpora, and the speed benchmark's text."""

    def __init__(self, corpora: Path) -> None:
        super().__init__(_reserved_texts(Path(corpora)))


def _run_hashes(text: str) -> NDArray[np.int64]:
    words = _WORD.findall(_CLITIC.sub(" ", text.lower()))
    runs = zip(*(words[offset:] for offset in range(RUN)), strict=False)
    return np.fromiter(map(hash, runs), np.int64)


def _reserved_texts(corpora: Path) -> Iterator[str]:
    def read(pattern: str) -> list[str]:
        paths = sorted(corpora.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"{corpora / pattern}: needed to keep its text out of training")
        return [path.read_text("utf-8") for path in paths]

    yield from SLIDE_SENTENCES.values()
    for pattern, column in _WORD_COLUMN.items():
        for text in read(pattern):
            rows = map(str.split, text.splitlines())
            yield " ".join(row[column] for row in rows if len(row) > column)
    for text in read("uner-en-ewt/*-dev.iob2") + read("uner-en-ewt/*-test.iob2"):
        yield " ".join(re.findall(r"^# text = (.*)", text, re.MULTILINE))
    yield from read("ncbi-disease/NCBIdevelop*") + read("ncbi-disease/NCBItest*")
    for text in read("ieer/*_1998*"):
        yield re.sub(r"<[^>]*>", "", text)
    for archive in (
        "masc-ne/masc-ne",
        "raw-oanc/oanc-technical",
        "raw-oanc/oanc-travel-nonfiction",
    ):
        for _, text in members(corpora / f"{archive}.tar.xz", ".txt"):
            yield text
    for name, lines in members(corpora / "raw-wikinews/enwikinews-2022.tar.xz"):
        if Path(name).name >= FIRST_RESERVED_WIKINEWS_FILE:
            for line in lines.splitlines():
                yield json.loads(line)["text"]
