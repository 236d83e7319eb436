"""What the writers share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from identifinder.document import Document
from identifinder.document import segments as segments
from identifinder.document import with_fields as with_fields
from identifinder.errors import InputError
from identifinder.formats.io.findings import Findings, quoted
from identifinder.formats.io.settings import WriteSettings
from identifinder.formats.spans.policy import label_fault

_SURROGATE = re.compile("[\ud800-\udfff]")


class Output(NamedTuple):
    format: str
    settings: WriteSettings
    findings: Findings
    coloured: bool = False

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
