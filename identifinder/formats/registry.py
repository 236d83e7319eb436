"""Every format that is read or written. A new one is a module, and a line in ``FORMATS``.

A module is imported only when it is needed, and has some of these functions:

- ``recognises(source, content)``: whether a file's start shows this format;
- ``read(source, content)``: the file's documents;
- ``claims(source, record)`` and ``document(source, record)``: the same two for one JSON record,
  in a format whose files ``records.json_records`` takes apart;
- ``render(documents, output)``: the pieces of a file, as text or bytes.
"""

from importlib import import_module
from typing import Any, NamedTuple


class Format(NamedTuple):
    """
    Attributes:
        reader, writer: Modules of this package.
        suffixes: Those that name the format where content shows nothing, between spaces.
        hint: A pattern that a file's start must hold for ``recognises`` to be asked. It spares
            ordinary text the import of every reader. Without one the format is never detected.
        is_record: Whether it is a shape of JSON record.
    """

    name: str
    reader: str | None = None
    writer: str | None = None
    suffixes: str = ""
    hint: str | None = None
    is_record: bool = False


_TAGS = r'(?m)(?:^|[ \t",;|])(?:[Oo]\b|[BISUbi][-_]\w|0\r*$)|-DOCSTART-'
_TAGS += r"|(?:[-_][BI]|[ \t,;](?i:others?|none|out|outside|[-_*]))\r*$"
_CELLS = r"\A\s*+(?:[^\r\n]*+\s++){0,50}?[^\r\n]{0,1000}?(?:\t|[,;|]\S|, [a-z_]+[,\r\n])"

# Files and records are offered to the formats in this order.
FORMATS = (
    Format("parquet", "binary.parquet", "binary.parquet", ".parquet .pq", r"\APAR1"),
    Format("xlsx", "binary.workbook", "binary.workbook", ".xlsx", r"\APK\x03"),
    Format("docbin", "binary.docbin", "binary.docbin", ".spacy", r"\Ax[\x01^\ufffd]"),
    Format("brat", "markup.brat", "markup.brat", ".ann", r"\AT\d"),
    Format("mbox", "mail.mbox", "mail.mbox", ".mbox", r"\A\s*From "),
    Format("eml", "mail.eml", "mail.eml", ".eml", r"\A\s*[\w.-]+:.*\n(?:[ \t]|[\w.-]+:)"),
    Format("label-studio", "records.label_studio", "records.label_studio", is_record=True),
    Format("prodigy", "records.prodigy", is_record=True),
    Format("bioc-json", "records.bioc", is_record=True),
    Format("dataturks", "records.dataturks", is_record=True),
    Format("gliner", "records.gliner", is_record=True),
    Format("spacy-v2", "records.spacy_v2", is_record=True),
    Format("hugging-face", "records.hugging_face", is_record=True),
    Format("doccano", "records.doccano", is_record=True),
    Format("spacy", "records.spacy_pairs", is_record=True),
    Format("jsonl", "records.json_records", "records.jsonl", ".jsonl .json .ndjson", r"[\[{]"),
    Format("bioc", "markup.bioc", hint=r"\A\s*<"),
    Format("i2b2", "markup.i2b2", hint=r"\A\s*<"),
    Format("rasa", "markup.rasa", hint=r"""nlu["']?:|\A\s*(?:##|<!--)"""),
    Format("webanno", "columns.webanno", hint="#FORMAT="),
    Format("pubtator", "markup.pubtator", None, ".pubtator", r"\|[ta]\|"),
    Format("conllu", "columns.conllu", None, ".conllu", r"\t"),
    Format("sgml", "markup.sgml", "markup.sgml", ".sgml .sgm", "<"),
    Format("slash-tags", "markup.slash_tags", hint=r"\A\s*+\S{1,200}[/|_][A-Z]"),
    Format("csv", "columns.table", "columns.entity_table", ".csv", f"{_TAGS}|{_CELLS}"),
    Format("tsv", "columns.table", "columns.entity_table", ".tsv"),
    Format("conll", "columns.conll", "columns.conll", ".conll .iob .iob2 .bio", _TAGS),
    Format("opennlp", "markup.opennlp", hint="<START"),
    Format("html", None, "markup.html", ".html .htm"),
    Format("text", "plain", "markup.highlight"),
)
READERS = {format.name: format for format in FORMATS if format.reader}
WRITERS = {format.name: format for format in FORMATS if format.writer}
READ_SUFFIXES = {suffix: name for name, each in READERS.items() for suffix in each.suffixes.split()}
WRITTEN_SUFFIXES = {
    suffix: name for name, each in WRITERS.items() for suffix in each.suffixes.split()
}


def module(name: str | None) -> Any:
    """A format's reader or writer."""
    return import_module(f"identifinder.formats.{name}")
