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
        reach: In how many characters it is sought.
        is_record: Whether it is a shape of JSON record.
    """

    name: str
    reader: str | None = None
    writer: str | None = None
    suffixes: str = ""
    hint: str | None = None
    reach: int = 20_000
    is_record: bool = False


# Hints begin with a rare character and then look back, which is several times quicker to search.
_TAGS = (
    r"""(?<=\t)|(?<![^ ",;|\r\n]O)(?<=O)(?:\b|THER|UT)|(?<=N)ONE|(?<=\b[BISUbi][-_])\w"""
    r"""|(?<=[-_])(?:[BI]\b|DOCSTART)|(?<=[ ",;|][-_*0])(?![^\r\n])"""
)
_CELLS = r"""(?<=[,;|])(?:"?[^\W\d]|"?\w+"?(?![^\r\n])| [a-z_]+(?![^,\r\n]))"""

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
    Format(
        "jsonl",
        "records.json_records",
        "records.jsonl",
        ".jsonl .json .ndjson",
        r"""[\[{](?:(?<=\{)|\s*["\[\]])""",
    ),
    Format("bioc", "markup.bioc", hint=r"\A\s*<"),
    Format("i2b2", "markup.i2b2", hint=r"\A\s*<"),
    Format("rasa", "markup.rasa", hint=r""":(?:(?<=nlu:)|(?<=nlu["']:)|(?<=intent:))"""),
    Format("webanno", "columns.webanno", hint="#FORMAT="),
    Format("pubtator", "markup.pubtator", None, ".pubtator", r"\|[ta]\|"),
    Format("conllu", "columns.conllu", None, ".conllu", r"\t"),
    Format("sgml", "markup.sgml", "markup.sgml", ".sgml .sgm", "<", reach=2**17),
    Format("slash-tags", "markup.slash_tags", hint=r"\A\s*+\S{1,200}[/|_]\w"),
    Format(
        "csv",
        "columns.table",
        "columns.entity_table",
        ".csv",
        rf"[-_*O0N\t,;|](?:{_TAGS}|{_CELLS})",
    ),
    Format("tsv", "columns.table", "columns.entity_table", ".tsv"),
    Format(
        "conll",
        "columns.conll",
        "columns.conll",
        ".conll .iob .iob2 .bio",
        rf"[-_*O0N\t](?:{_TAGS})",
    ),
    Format("opennlp", "markup.opennlp", hint="<START", reach=2**17),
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
