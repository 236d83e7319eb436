"""Documents and the entities in them."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from identifinder.errors import InputError

Span = tuple[int, int]


class Entity(msgspec.Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """A name. Offsets are code points into the document's text, end exclusive."""

    start: int
    end: int
    label: str
    text: str
    confidence: float | None = None


class Document(msgspec.Struct, repr_omit_defaults=True):
    """A text, exactly as given, and what is known about it.

    Attributes:
        entities: In text order, without overlaps.
        tokens, sentences: Character spans of a given tokenisation, which tagging keeps.
        fields: The input record's other fields, carried through to the output.
        labelled: False if nobody annotated the text, so that having no entities says nothing.
        classes: The labels that annotators looked for, if not all. Others are unknown here.
        unlabelled_spans: Stretches of a labelled text that nobody annotated.
        pos: A part of speech for each token, where the corpus has them.
    """

    text: str
    entities: list[Entity] = []
    id: str | int | None = None
    tokens: list[Span] | None = None
    sentences: list[Span] | None = None
    fields: dict[str, Any] = {}
    labelled: bool = True
    classes: frozenset[str] | None = None
    unlabelled_spans: Sequence[Span] = ()
    pos: list[str] | None = None

    @classmethod
    def from_tokens(
        cls, sentences: Iterable[Sequence[str]], *, id: str | int | None = None
    ) -> "Document":
        """Make a document from sentences of tokens. Its text is the tokens joined by a space."""
        words: list[str] = []
        tokens: list[Span] = []
        sentence_spans: list[Span] = []
        offset = 0
        for sentence in sentences:
            if isinstance(sentence, str):
                raise TypeError("expected a list of sentences, each a list of tokens")
            start = offset
            for word in sentence:
                words.append(word)
                tokens.append((offset, offset + len(word)))
                offset += len(word) + 1
            if offset > start:
                sentence_spans.append((start, offset - 1))
        return cls(" ".join(words), id=id, tokens=tokens, sentences=sentence_spans)

    def _repr_html_(self) -> str:
        from identifinder.formats.markup.html import highlighted

        return highlighted(self)


def document_error(document: Document, cause: str) -> InputError:
    """An error that says which document is at fault."""
    name = repr(document.text[:30]) if document.id is None else document.id
    return InputError(f"document {name}: {cause}")
