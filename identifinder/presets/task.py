"""What a preset is given to train on, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from identifinder.decoding.model import Model
from identifinder.document import Document
from identifinder.labelled.corpus import Corpus
from identifinder.labelled.held_out import Assessment
from identifinder.lexicon import Lexicon
from identifinder.support.arrays import Mask

if TYPE_CHECKING:
    from identifinder.presets.full.fitting.base import Base


class Task(NamedTuple):
    corpus: Corpus
    held: Mask  # [sentence] trained on only after ``held_out`` has been measured
    held_out: Corpus | None  # those sentences, or else the dev data
    seed: int
    lexicon: Lexicon | None
    unlabelled: Iterable[str | Document]
    gazetteers: Mapping[str, Sequence[str]]
    base: "Base | None"

    def kept(self) -> Corpus:
        """The corpus without the held sentences."""
        return self.corpus.select(~self.held) if self.held.any() else self.corpus


class Trained(NamedTuple):
    model: Model
    assessment: Assessment | None  # on the held-out text
    bias: float = 0.0  # toward names
