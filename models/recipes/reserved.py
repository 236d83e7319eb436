"""Keep the text that models are measured on out of what they learn from."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import corpora
from benchmarks.convention import running_text
from benchmarks.shipped import SLIDE_SENTENCES

RUN = 12


_MEASURED_ON = {
    "en": [
        *("uner-en-ewt", "wnut17", "tweebank-ner", "stackoverflow-ner", "mit-restaurant"),
        *("ncbi-disease", "ieer", "masc-ne"),
    ],
    "es": ["conll2002-es", "ancora-es", "meddocan"],
    "de": ["germeval2014", "mobie"],
    "fr": ["winer-fr"],
    "pt": ["uner-pt-bosque", "lener-br"],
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


def reserved_text(root: Path, language: str) -> Overlap:
    """The dev and test splits of a language's benchmark corpora, and the speed benchmark's text."""
    texts = [SLIDE_SENTENCES.get(language, "")]
    for name in _MEASURED_ON[language]:
        load = running_text.load if name in running_text.NAMES else corpora.load
        for split in ("test",) if name == "masc-ne" else ("dev", "test"):
            texts += [document.text for document in load(name, split, root)]
    return Overlap([*texts, *(corpora.speed_texts(root) if language == "en" else ())])


def _run_hashes(text: str) -> NDArray[np.int64]:
    words = _WORD.findall(_CLITIC.sub(" ", text.lower()))
    runs = zip(*(words[offset:] for offset in range(RUN)), strict=False)
    return np.fromiter(map(hash, runs), np.int64)
