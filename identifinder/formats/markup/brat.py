"""brat standoff: ``NAME.ann`` beside ``NAME.txt``."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.content import Content, open_content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.output import Output, note_unknown_parts
from identifinder.formats.io.paths import companion
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import settle_fragments
from identifinder.support.files import move_into

_SPAN = re.compile(r"(T\S*)\s+([^\t]+?) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[\t ](.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\s")
_TRIGGER = re.compile(r"E\S*\s+[^\s:]+:(T\S*)")
_CONFIDENCE = re.compile(
    r"#\S*\tAnnotatorNotes (T\S*)\tconfidence ([0-9](?:\.[0-9]+)?(?:e-[0-9]+)?)"
)
_ON_ONE_LINE = re.compile(r"\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


def recognises(source: Source, content: Content) -> bool:
    return re.match(r"T[0-9]+\t\S+ [0-9]+ [0-9]+[;\t]", content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    text_path = companion(source.name, ".txt")
    if text_path is None:
        raise InputError("brat annotations need their text beside them, in a .txt of the same name")
    with open_content(text_path, Source(text_path, source.settings, source.findings)) as beside:
        text = beside.text()
    annotations = _annotations(source, content)
    if not annotations:
        source.note("brat document without spans, taken as free of names")
    fragments = iter(in_code_points(source, text, [each for one in annotations for each in one]))
    converted = (list(islice(fragments, len(annotation))) for annotation in annotations)
    entities, unknown = settle_fragments(source, text, converted)
    id = Path(text_path).name.rpartition(".txt")[0] or Path(text_path).stem
    yield Document(text, entities, id, unlabelled_spans=unknown)


def _annotations(source: Source, content: Content) -> list[list[Mark]]:
    """The fragments of each text-bound annotation that is not an event's trigger."""
    lines = [line.lstrip(" \ufeff") for line in content.lines()]
    triggers = {match[1] for match in map(_TRIGGER.match, lines) if match}
    confidences = {m[1]: m[2] for m in map(_CONFIDENCE.fullmatch, lines) if m}
    annotations = []
    for number, line in enumerate(lines, 1):
        span = _SPAN.fullmatch(line)
        if span and span[1] in triggers:
            source.note("event trigger passed over as not a name", quoted(span[4] or ""), number)
        elif span:
            annotations.append(_fragments(span, number, confidences.get(span[1], "")))
        elif line.strip() and not _OTHER.match(line):
            cause = f"{quoted(line)} is not an annotation such as 'T1<TAB>PER 0 3<TAB>Ada'"
            raise source.error(cause, number)
    return annotations


def _fragments(span: re.Match[str], line: int, confidence: str) -> list[Mark]:
    offsets = [tuple(map(int, pair.split())) for pair in span[3].split(";")]
    quote = span[4] or ""
    # Since brat 1.3 a space stands between the fragments' quotes.
    gap = int(len(quote) != sum(end - start for start, end in offsets))
    score = float(confidence) if confidence else None
    fragments = []
    for index, (start, end) in enumerate(offsets, 1):
        length = len(quote) if index == len(offsets) else end - start
        fragments.append(Mark(start, end, span[2], quote[:length] or None, line, score))
        quote = quote[length + gap :]
    return fragments


def write_folder(documents: Iterable[Document], path: str, output: Output) -> None:
    """Make every file in a scratch folder first, so that a failed run leaves nothing behind."""
    folder = Path(path).resolve()
    if path == "-" or folder.is_file() or folder.suffix == ".ann":
        raise InputError("brat is two files a document: name a folder for them with -o")
    if not folder.parent.is_dir():
        raise InputError("the folder that should hold it does not exist", path)
    with TemporaryDirectory(
        ".partial", ".", folder if folder.exists() else folder.parent
    ) as scratch:
        labels: set[str] = set()
        taken: set[str] = set()
        for number, document in enumerate(documents, 1):
            stem = Path(scratch, _file_name(document, number, taken))
            Path(f"{stem}.txt").write_bytes(output.encode(document.text))
            if document.labelled or document.entities:
                lines = "".join(_lines(document, output, labels))
                Path(f"{stem}.ann").write_bytes(output.encode(lines))
            note_unknown_parts(document, output)
            if document.fields:
                output.findings.add(
                    "document whose other fields brat cannot hold; JSONL keeps them"
                )
        if not (folder / "annotation.conf").exists():
            sections = ["[entities]", *sorted(labels), "[relations]", "[events]", "[attributes]\n"]
            Path(scratch, "annotation.conf").write_bytes(output.encode("\n".join(sections)))
        move_into(folder, list(Path(scratch).iterdir()))


def _file_name(document: Document, number: int, taken: set[str]) -> str:
    given = "" if document.id is None else re.sub(r"\.txt$", "", Path(str(document.id)).name)
    name = re.sub(r"[^\w.-]+", "_", given).strip("._")[:60] or f"document-{number:06}"
    while name.casefold() in taken:
        name = f"{name}-{number}"
    taken.add(name.casefold())
    return name


def _lines(document: Document, output: Output, labels: set[str]) -> Iterator[str]:
    for number, entity in enumerate(document.entities, 1):
        label = re.sub(r"\s", "_", entity.label)
        if label not in labels and label != entity.label:
            output.findings.add("label with a space, which brat forbids, written with _", label)
        labels.add(label)
        parts = list(_ON_ONE_LINE.finditer(document.text, entity.start, entity.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{label} {offsets}\t{' '.join(part[0] for part in parts)}\n"
        if entity.confidence is not None:
            yield f"#{number}\tAnnotatorNotes T{number}\tconfidence {entity.confidence}\n"
