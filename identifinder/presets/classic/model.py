"""The ``classic`` preset: the hidden Markov model of Bikel, Schwartz and Weischedel (1999)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME, OPEN, Lattice
from identifinder.decoding.model import Decoder, Explanation, search_batch
from identifinder.errors import ModelError
from identifinder.kernels.tables import find_all
from identifinder.labelled.corpus import UNKNOWN, Corpus
from identifinder.labelled.held_out import assess
from identifinder.presets.classic.compiled import Tables, compile_tables
from identifinder.presets.classic.counts import KNOWN_MODEL, Counts, count_events
from identifinder.presets.classic.filling import new_state, tag_batch, whole_lattice
from identifinder.presets.task import Task, Trained
from identifinder.support.container import Arrays, Metadata
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import vocabulary

if TYPE_CHECKING:
    from identifinder.informativeness import Statistics

# More than training allows, and few enough that the tables of a damaged file fit in memory.
_MOST_CLASSES = 512
# A token that is this likely to be a name which nobody looked for is not counted.
_SUSPECT = 0.05


@dataclass(frozen=True, eq=False)
class ClassicModel:
    """A file holds only the counts. The tables are worked out from them on first use."""

    per_token: ClassVar[bool] = True
    hidden: ClassVar[int] = 0

    counts: Counts

    @property
    def class_count(self) -> int:
        return self.counts.class_count

    @cached_property
    def tables(self) -> Tables:
        return compile_tables(self.counts)

    def decoder(self, longest_document: int) -> Decoder:
        return Decoder(tag_batch, new_state(self.tables, longest_document), longest_document)

    def explain(self, tokens: Tokens, bias: float = 0.0) -> Explanation:
        tables = self.tables
        whole = whole_lattice(tables, tokens)
        words = whole_lattice(tables._replace(next_classes=0 * tables.next_classes), tokens)
        classes = [
            np.subtract(total, part, out=np.zeros_like(part), where=np.isfinite(part))
            for total, part in zip(whole, words, strict=True)
        ]
        first, later = np.zeros_like(words.emissions), words.emissions.copy()
        first[:, OPEN], later[:, OPEN] = later[:, OPEN], 0
        parts = {
            "name class": Lattice(*classes),
            "first word": Lattice(first, words.switches),
            "later word": Lattice(later, np.zeros_like(words.switches)),
        }
        ids, _, described = vocabulary(tokens)
        known = find_all(tables.words, described.form_keys)[ids] >= 0
        return Explanation(parts, known, [""] * len(known))

    def adapt(self, statistics: "Statistics") -> Self:
        return self

    def summary(self) -> dict[str, str | int | float]:
        bigrams = int((self.counts.later_words[:, 0] == KNOWN_MODEL).sum())
        return {"known words": len(self.counts.vocabulary.keys), "bigrams": bigrams}

    def arrays(self, self_contained: bool = False) -> tuple[Metadata, Arrays]:
        return {"class_count": self.class_count}, self.counts.arrays()

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> Self:
        class_count = metadata.get("class_count")
        if type(class_count) is not int or not 0 < class_count <= _MOST_CLASSES:
            raise ModelError("the file is damaged: its number of classes is unreadable")
        return cls(Counts.from_arrays(class_count, arrays))


def train(task: Task) -> Trained:
    model = train_classic(task.corpus)
    measured = train_classic(task.kept()) if task.held.any() else model
    return Trained(model, assess(measured, task.held_out) if task.held_out else None)


def train_classic(corpus: Corpus) -> ClassicModel:
    return ClassicModel(count_events(without_hidden_names(corpus)))


def without_hidden_names(corpus: Corpus) -> Corpus:
    """Make UNKNOWN the tokens that may be names of a class that their annotators ignored.

    The sentences where a class was annotated train the model that looks for it in the others.
    """
    if not corpus.unannotated.any():
        return corpus
    classes = corpus.classes.copy()
    for ignored in np.unique(corpus.unannotated, axis=1).T:
        if ignored.any() and not ignored.all():
            hidden = (corpus.unannotated == ignored[:, None]).all(axis=0)
            finder = ClassicModel(count_events(corpus.select(~ignored)))
            search = search_batch(finder, corpus.select(ignored).tokens, posteriors=True)
            places = np.flatnonzero(ignored[corpus.sentence_ids])
            suspect = places[search.posteriors[:, hidden].sum(axis=1) > _SUSPECT]
            classes[suspect[classes[suspect] == NOT_A_NAME]] = UNKNOWN
    opens = corpus.opens | (np.diff(classes, prepend=UNKNOWN) != 0)
    unannotated = np.zeros_like(corpus.unannotated)
    return replace(corpus, classes=classes, opens=opens, unannotated=unannotated)
