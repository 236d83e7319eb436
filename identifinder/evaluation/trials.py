"""Running models on gold documents, and cross-validation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.evaluation.alignment import Aligned, Kind, align
from identifinder.evaluation.labels import Relabelling
from identifinder.progress import announce, showing_progress, track
from identifinder.text import tokenize

if TYPE_CHECKING:
    from identifinder.tagger import Tagger

_RUNS_PER_FOLD = 10


@dataclass(frozen=True)
class Trial:
    """How a model is run. It never sees the gold names.

    Attributes:
        options: Keywords for ``Tagger.tag_many``.
        adapt: Take word statistics from all the texts first.
        retokenize: Ignore the given tokens and sentences.
        confidence: Find how sure the model is of each name, and of each that it missed.
    """

    relabelling: Relabelling = field(default_factory=Relabelling)
    options: Mapping[str, Any] = field(default_factory=dict)
    adapt: bool = False
    retokenize: bool = False
    confidence: bool = False

    def run(self, tagger: "Tagger", gold: Sequence[Document]) -> tuple[list[Aligned], set[str]]:
        """The alignment with the relabelled ``gold``, and the labels that the model used."""
        texts = [self._as_given_to_model(document) for document in gold]
        if self.adapt:
            tagger = tagger.adapt(texts)
        tagged = tagger.tag_many(texts, confidence=self.confidence, **self.options)
        predicted = list(track(tagged, "Tagging", "documents", len(texts)))
        aligned = align(gold, self.relabelling.apply(predicted), tagger.has_seen)
        if self.confidence:
            for document in aligned:
                _add_denials(document, self._as_given_to_model(document.document), tagger)
        return aligned, {entity.label for document in predicted for entity in document.entities}

    def cross_validate(
        self, train: Callable[[list[Document]], "Tagger"], gold: Sequence[Document], count: int
    ) -> list[Aligned]:
        """Tag each fold with a model of the others. The documents come back in their order."""
        # The gold documents are relabelled already, and so are models trained on them.
        trial = replace(self, relabelling=Relabelling())
        folds = fold_numbers(len(gold), count)
        results = []
        for fold in range(count):
            announce(f"Fold {fold + 1} of {count}")
            with showing_progress(False):
                tagger = train([gold[place] for place in np.flatnonzero(folds != fold)])
                held_out = [gold[place] for place in np.flatnonzero(folds == fold)]
                results.append(iter(trial.run(tagger, held_out)[0]))
        return [next(results[fold]) for fold in folds]

    def _as_given_to_model(self, document: Document) -> Document:
        if self.retokenize:
            return Document(document.text, id=document.id)
        return msgspec.structs.replace(document, entities=[])


def fold_numbers(documents: int, count: int) -> np.ndarray[Any, np.dtype[np.int64]]:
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
    starts, ends = np.array(tokenize(text)[0]).reshape(-1, 2).T
    no_name = tagger.posteriors(text)[:, 0]
    for place in missed:
        entity = matches[place].entities[0]
        tokens = slice(ends.searchsorted(entity.start, "right"), starts.searchsorted(entity.end))
        matches[place] = matches[place]._replace(denial=float(no_name[tokens].min(initial=1)))
