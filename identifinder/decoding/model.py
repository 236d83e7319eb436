"""What a preset must offer to be a tagger's model."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME, Lattice
from identifinder.decoding.search import Search, new_search
from identifinder.kernels.jit import bound
from identifinder.kernels.packing import pack
from identifinder.support.arrays import Mask
from identifinder.support.container import Arrays, Metadata
from identifinder.text.scanner import Tokens

if TYPE_CHECKING:
    from identifinder.informativeness import Statistics


class Decoder:
    """A model made ready for one thread, with room for a document of so many tokens.

    ``kernel(state, tokens, search)`` fills ``search.lattice`` for each sentence in turn, calls
    ``decode_sentence``, and returns the number of names. ``state`` is a named tuple. It may hold
    a cache, which never changes a result.
    """

    def __init__(self, kernel: Callable[..., Any], state: Any, longest_document: int) -> None:
        self._kernel, self._state = kernel, pack(state)
        self.longest_document = longest_document

    def bound(self, tokens: Tokens, search: Search) -> Callable[[], int]:
        """A quick call that decodes whatever these arrays hold by then."""
        return bound(self._kernel, self._state, pack(tokens), pack(search))


class Explanation(NamedTuple):
    """The lattice of a batch, taken apart. Rows are the batch's tokens."""

    parts: dict[str, Lattice]  # they sum to the lattice, wherever that is finite
    known: Mask  # whether training saw the word
    informativeness: list[str]  # each word's bucket in words; empty strings if there is none


class Model(Protocol):
    """Never changes once made."""

    # Whether the lattice needs a table of switches for each token.
    per_token: ClassVar[bool]

    @property
    def class_count(self) -> int:
        """The name classes and NOT_A_NAME."""

    @property
    def hidden(self) -> int:
        """How many classes, at the end, have no label. The kernel reports no name of theirs."""

    def decoder(self, longest_document: int) -> Decoder: ...

    def explain(self, tokens: Tokens, bias: float = 0.0) -> Explanation:
        """The lattice that a search with this ``bias`` ends on."""

    def adapt(self, statistics: "Statistics") -> "Model":
        """This model with the word statistics of the collection that it is about to tag."""

    def summary(self) -> dict[str, str | int | float]:
        """What ``identifinder info`` shows."""

    def arrays(self, self_contained: bool = False) -> tuple[Metadata, Arrays]:
        """Unless ``self_contained``, they may refer to files that come with the package."""

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> Self:
        """Raises ``ModelError`` for anything that could lead a kernel astray."""


def longest_document(tokens: Tokens) -> int:
    return int(np.diff(tokens.sentence_bounds[tokens.document_bounds]).max(initial=0))


def search_batch(
    model: Model, tokens: Tokens, decoder: Decoder | None = None, **wanted: Any
) -> Search:
    """Decode a batch; ``wanted`` is as for ``new_search``. The names are cut to their number."""
    decoder = decoder or model.decoder(longest_document(tokens))
    search = new_search(
        model.class_count,
        per_token=model.per_token,
        longest_sentence=int(np.diff(tokens.sentence_bounds).max(initial=1)),
        token_count=len(tokens.starts),
        **wanted,
    )
    count = decoder.bound(tokens, search)()
    posteriors, shown = search.posteriors, model.class_count - model.hidden
    if model.hidden:
        posteriors[:, NOT_A_NAME] += posteriors[:, shown:].sum(axis=1)
    return search._replace(
        names=search.names[:count],
        probabilities=search.probabilities[:count],
        posteriors=posteriors[:, :shown],
    )
