"""Running models on gold documents, and cross-validation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.evaluation.alignment import Aligned, Kind, align
from identifinder.evaluation.labels import Relabelling, labels_in
from identifinder.support.arrays import Counts
from identifinder.support.progress import announce, showing_progress, track
from identifinder.text import tokenize

if TYPE_CHECKING:
    from identifinder.tagger.tagger import Tagger

_RUNS_PER_FOLD = 10


@dataclass(frozen=True)
class Trial:
    """How a model is run. It never sees the gold names.

    Attributes:
        prepare: Gives the tagger to use on some texts, such as one adapted to them.
        options: Keywords for ``Tagger.tag_many``.
        retokenize: Ignore the given tokens and sentences.
        confidence: Find how sure the model is of each name, and of each that it missed.
    """

    prepare: Callable[["Tagger", list[Document]], "Tagger"]
    options: Mapping[str, Any]
    retokenize: bool
    confidence: bool

    def run(
        self, tagger: "Tagger", gold: Sequence[Document], relabelling: Relabelling
    ) -> tuple[list[Aligned], set[str]]:
        """The alignment with ``gold``, which is relabelled already, and the labels predicted."""
        texts = [self._as_given_to_model(document) for document in gold]
        tagger = self.prepare(tagger, texts)
        tagged = tagger.tag_many(texts, confidence=self.confidence, **self.options)
        predicted = list(track(tagged, "Tagging", "documents", len(texts)))
        aligned = align(gold, relabelling.apply(predicted), tagger.has_seen)
        if self.confidence:
            for document in aligned:
                _add_denials(document, self._as_given_to_model(document.document), tagger)
        return aligned, labels_in(predicted)

    def cross_validate(
        self, train: Callable[[list[Document]], "Tagger"], gold: Sequence[Document], count: int
    ) -> list[Aligned]:
        """Tag each fold with a model of the others. The documents come back in their order."""
        folds = fold_numbers(len(gold), count)
        results = []
        for fold in range(count):
            announce(f"Fold {fold + 1} of {count}")
            with showing_progress(False):
                tagger = train(list(compress(gold, folds != fold)))
                held_out = list(compress(gold, folds == fold))
                results.append(iter(self.run(tagger, held_out, Relabelling())[0]))
        return [next(results[fold]) for fold in folds]

    def _as_given_to_model(self, document: Document) -> Document:
        if self.retokenize:
            return Document(document.text, id=document.id)
        return replace(document, entities=[])


def fold_numbers(documents: int, count: int) -> Counts:
    """Deal out runs of neighbouring documents in turn.

    Neighbours are often sentences of one article, which would flatter the model from both sides
    of a split. Many runs keep the folds alike in a file that is sorted by source.
    """
    if documents < count:
        raise InputError(
            f"{count} folds need at least {count} labelled documents, and there "
            f"{'is 1' if documents == 1 else f'are {documents}'}"
        )
    runs = min(documents, count * _RUNS_PER_FOLD)
    return np.arange(documents) * runs // documents % count


def _add_denials(aligned: Aligned, text: Document, tagger: "Tagger") -> None:
    """For each missed name, the lowest probability among its tokens of being no name."""
    matches = aligned.matches
    missed = [place for place, match in enumerate(matches) if match.kind is Kind.MISSED]
    if not missed:
        return
    # Given tokens get a row each, even the punctuation that a model for speech passes over.
    spans, sentences = tokenize(text)
    no_name = tagger.posteriors(replace(text, tokens=spans, sentences=sentences))[:, 0]
    starts, ends = np.array(spans).reshape(-1, 2).T
    for place in missed:
        entity = matches[place].entities[0]
        tokens = slice(ends.searchsorted(entity.start, "right"), starts.searchsorted(entity.end))
        matches[place] = matches[place]._replace(denial=float(no_name[tokens].min(initial=1)))
