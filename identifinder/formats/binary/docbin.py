"""spaCy's DocBin, the training file of spaCy 3."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from identifinder.document import Document, Span
from identifinder.errors import InputError, require
from identifinder.formats.columns.conll import writable_tokens
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.output import Output
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark
from identifinder.formats.spans.policy import PARTLY_ANNOTATED, settle, uncovered


def recognises(source: Source, content: Content) -> bool:
    """It is a msgpack map in zlib."""
    try:
        start = zlib.decompressobj().decompress(content.start, 200)
    except zlib.error:
        return False
    return re.match(rb"(?s)[\x80-\x8f].*\xa5attrs", start) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    stream = content.binary()
    allowance = limits.Allowance(stream)
    for number, doc in enumerate(_docs(stream.read(), allowance), 1):
        source.line = number
        allowance.spend(doc[-1].idx + len(doc[-1]) if len(doc) else 0)
        try:
            yield _document(source, doc)
        except InputError as error:
            source.reject(error)


def _docs(packed: bytes, allowance: limits.Allowance) -> Iterator[Any]:
    spacy = require("spacy", "spacy", "DocBin")
    try:
        unpacker, size, rest = zlib.decompressobj(), 0, packed
        while rest and not unpacker.eof:
            size += len(unpacker.decompress(rest, 2**24))
            allowance.check(size)
            rest = unpacker.unconsumed_tail
        yield from spacy.tokens.DocBin().from_bytes(packed).get_docs(spacy.vocab.Vocab())
    except InputError:
        raise
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each have errors of their own.
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"the DocBin is damaged, cut short or not one ({cause})") from None


def _document(source: Source, doc: Any) -> Document:
    text, words = doc.text, [token for token in doc if not token.text.isspace()]
    tokens = [(token.idx, token.idx + len(token)) for token in words]
    id = doc.user_data.get("id")
    result = Document(text, id=id if isinstance(id, str | int) else None, tokens=tokens)
    if doc.has_annotation("SENT_START") and any(token.is_sent_start is False for token in doc):
        runs = ([token for token in each if not token.text.isspace()] for each in doc.sents)
        result.sentences = [(run[0].idx, run[-1].idx + len(run[-1])) for run in runs if run]
    if words and all(token.tag_ or token.pos_ for token in words):
        result.pos = [token.tag_ or token.pos_ for token in words]
    group = _span_group(source, doc)
    spans = doc.ents if group is None else doc.spans[group]
    marks = [Mark(span.start_char, span.end_char, span.label_) for span in spans]
    result.entities = settle(source, text, marks, tokens)
    unknown = [span for span, token in zip(tokens, words, strict=True) if not token.ent_iob]
    if group is None and len(unknown) == len(tokens):
        result.labelled = False
    elif group is None and unknown:
        source.note(PARTLY_ANNOTATED)
        spaced = [(start, end + text.startswith(" ", end)) for start, end in unknown]
        stretches = uncovered(text, spaced, result.entities)
        result.unlabelled_spans = [(a, b - (text[b - 1] == " ")) for a, b in stretches]
    return result


def _span_group(source: Source, doc: Any) -> str | None:
    """The group of ``doc.spans`` that holds the labels, if ``doc.ents`` does not."""
    groups = list(doc.spans)
    key = source.settings.label_key
    if key in groups or (not key and len(groups) == 1 and not doc.ents):
        return str(key or groups[0])
    if (key and key != "ents") or (not key and groups and not doc.ents):
        listed = ", ".join(["ents", *groups])
        raise source.error(f"choose the spans with --label-key, from {listed}")
    return None


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    spacy = require("spacy", "spacy", "DocBin")
    vocabulary = spacy.vocab.Vocab()
    docs = spacy.tokens.DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True)
    for document in documents:
        docs.add(_doc(spacy, vocabulary, document, output))
        if document.fields or document.classes is not None:
            output.findings.add(
                "document whose other fields a DocBin cannot hold; JSONL keeps them"
            )
    yield docs.to_bytes()


def _doc(spacy: Any, vocabulary: Any, document: Document, output: Output) -> Any:
    text = output.encode(document.text).decode()
    tokens, openers = writable_tokens(document)
    pieces = _with_gaps(text, tokens)
    ends = [start for start, _ in pieces[1:]] + [len(text)] * bool(pieces)
    firsts = {0, *(tokens[index][0] for index in openers - {0})}
    doc = spacy.tokens.Doc(
        vocabulary,
        [text[start:end] for start, end in pieces],
        [end < following for (_, end), following in zip(pieces, ends, strict=True)],
        sent_starts=[start in firsts for start, _ in pieces],
    )
    if document.labelled or document.entities:
        spans = [(each.start, each.end, each.label) for each in document.entities]
        names = [doc.char_span(*span, alignment_mode="expand") for span in spans]
        gaps = uncovered(text, document.unlabelled_spans, document.entities)
        missing = [doc.char_span(*gap, alignment_mode="contract") for gap in gaps]
        doc.set_ents(names, missing=list(filter(None, missing)), default="outside")
    if document.id is not None:
        doc.user_data["id"] = document.id if type(document.id) is int else str(document.id)
    return doc


def _with_gaps(text: str, tokens: list[Span]) -> list[Span]:
    """In spaCy one space belongs to the token before it, and any other gap is a token."""
    pieces = []
    reached = 0
    for start, end in [*tokens, (len(text), len(text))]:
        reached += 0 < reached < start and text[reached] == " "
        pieces += [(reached, start), (start, end)]
        reached = end
    return [(start, end) for start, end in pieces if start < end]
