"""Documents and the entities in them."""

from collections.abc import Iterable, Iterator, Sequence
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
    value: str | None = None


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

    def to_dict(self) -> dict[str, Any]:
        """The document as its row of JSONL, which ``read`` takes back."""
        row = as_record(msgspec.structs.replace(self, fields={}))
        for key in row.keys() & {"tokens", "sentences", "unlabelled_spans"}:
            row[key] = [list(span) for span in row[key]]
        if "entities" in row:
            row["entities"] = msgspec.to_builtins(self.entities, enc_hook=lambda n: n.item())
        return with_fields(row, self.fields)

    def _repr_html_(self) -> str:
        from identifinder.support.pages import render

        return render("support/highlighted.html", segments=segments(self))


def as_record(document: Document) -> dict[str, Any]:
    """The keys of a document's JSONL row, with the document's own objects as their values."""
    optional = {
        "entities": document.entities if document.labelled or document.entities else None,
        "tokens": document.tokens,
        "sentences": document.sentences,
        "pos": document.pos,
        "annotated_classes": None if document.classes is None else sorted(document.classes),
        "unlabelled_spans": document.unlabelled_spans or None,
    }
    known = {key: value for key, value in optional.items() if value is not None}
    return with_fields({"id": document.id, "text": document.text, **known}, document.fields)


def with_fields(record: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """Add the input's fields to a record. One whose name is taken becomes ``input_NAME``."""
    for key, value in fields.items():
        while record.get(key) is not None:
            key = f"input_{key}"
        record[key] = value
    return record


def segments(document: Document) -> Iterator[tuple[str, Entity | None]]:
    """The text in pieces, each with the entity that it is, if it is one."""
    end = 0
    for entity in document.entities:
        yield document.text[end : entity.start], None
        yield document.text[entity.start : entity.end], entity
        end = entity.end
    yield document.text[end:], None


def several(texts: Iterable[str | Document]) -> Iterable[str | Document]:
    """Refuse what can be iterated over, but would give letters or the names of columns."""
    if isinstance(texts, str | Document):
        raise TypeError("expected several texts: put this one in a list")
    if hasattr(type(texts), "columns"):
        raise TypeError("expected texts, not a table: give one column, or use Tagger.tag_frame")
    return texts


def document_error(document: Document, cause: str) -> InputError:
    """An error that says which document is at fault."""
    name = repr(document.text[:30]) if document.id is None else document.id
    return InputError(f"document {name}: {cause}")
