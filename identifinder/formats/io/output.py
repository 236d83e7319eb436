"""What the writers share."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from identifinder.document import Document, Entity
from identifinder.errors import InputError
from identifinder.formats.io.findings import Findings, quoted
from identifinder.formats.io.settings import WriteSettings
from identifinder.formats.spans.policy import label_fault

_SURROGATE = re.compile("[\ud800-\udfff]")


class Output(NamedTuple):
    format: str
    settings: WriteSettings
    findings: Findings

    def encode(self, text: str) -> bytes:
        """UTF-8, with one replacement character for each lone surrogate, so that offsets hold."""
        try:
            return text.encode()
        except UnicodeEncodeError:
            self.findings.add("text with a lone surrogate, written as U+FFFD")
            return _SURROGATE.sub("\ufffd", text).encode()


def checked(documents: Iterable[Document]) -> Iterator[Document]:
    """Refuse entities that inline markup would garble. A program may have made them by hand."""
    for document in documents:
        end = 0
        for entity in document.entities:
            if not end <= entity.start < entity.end <= len(document.text):
                raise InputError(
                    f"cannot write {quoted(entity)}: entities must lie within the text, "
                    "in order and without overlaps"
                )
            if fault := label_fault(entity.label):
                raise InputError(fault)
            end = entity.end
        yield document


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


def note_unknown_parts(document: Document, output: Output) -> None:
    if document.unlabelled_spans or document.classes is not None:
        output.findings.add("partly annotated document written as if complete; JSONL keeps this")


def annotated_only(documents: Iterable[Document], output: Output) -> Iterator[Document]:
    """For a format that cannot mark text as unannotated: leave such text out, unless all is."""
    import pickle
    from tempfile import SpooledTemporaryFile

    waiting = 0
    any_labelled = False
    with SpooledTemporaryFile(2**24) as spool:
        for document in documents:
            if document.labelled or document.entities:
                any_labelled = True
                note_unknown_parts(document, output)
                yield document
            else:
                waiting += 1
                if not any_labelled:
                    pickle.dump(document, spool)
        spool.seek(0)
        for _ in range(waiting):
            if any_labelled:
                output.findings.add("unannotated document left out: O would deny that it has names")
            else:
                output.findings.add(
                    "unannotated document written with every tag O: not for training"
                )
                yield pickle.load(spool)
