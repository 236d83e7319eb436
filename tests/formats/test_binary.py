"""Parquet, Excel and DocBin."""

import datetime
import io
import sys
import zipfile
import zlib

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec.structs import replace

from identifinder import Document, Entity, IdentifinderWarning, InputError, write
from identifinder.formats.io import limits

ADA = Document(" Ada  left\r\nRome-based _x0041_ 😀", id="a")
ADA.entities = [Entity(1, 4, "PER", "Ada"), Entity(12, 16, "LOC", "Rome")]
DOCUMENTS = [ADA, Document("No names", id="b"), Document("Not annotated", id="c", labelled=False)]


def parquet(table, **options):
    pq.write_table(pa.table(table), sink := io.BytesIO(), **options)
    return sink.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(sink := io.BytesIO())
    return sink.getvalue()


def edited(content, old, new):
    given = zipfile.ZipFile(io.BytesIO(content))
    with zipfile.ZipFile(sink := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in given.namelist():
            data = given.read(name)
            archive.writestr(name, data.replace(old, new) if "sheet1" in name else data)
    return sink.getvalue()


@pytest.fixture(params=["a.parquet", "a.xlsx", "a.spacy"])
def path(request, tmp_path):
    if request.param.endswith(".spacy"):
        pytest.importorskip("spacy")
    return tmp_path / request.param


def test_what_is_written_reads_back(read_path, path):
    write(DOCUMENTS, path)
    result = read_path(path)
    assert [replace(each, tokens=None, sentences=None) for each in result] == DOCUMENTS
    assert not result.warning


def test_tokens_and_unknown_parts_read_back(read, read_path, path):
    documents = read("-DOCSTART- O\n\nAda B-PER\nmet O\nBob -\nKing -\n\nHi O\nall O\n")
    write(documents, path)
    assert [replace(each, id=1) for each in read_path(path)] == documents


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_confidence_and_values_read_back(read_path, tmp_path, name):
    entities = [Entity(0, 3, "PER", "Ada", 0.5), Entity(4, 8, "DATE", "1843", None, "1843")]
    write([Document("Ada 1843", entities)], tmp_path / name)
    assert read_path(tmp_path / name)[0].entities == entities


def test_no_documents(read_path, path):
    write([], path)
    assert read_path(path) == []


def test_a_file_cut_short_is_refused(refusal, path):
    write(DOCUMENTS, path)
    assert "cut short" in refusal(path.read_bytes()[:-40], path.name)
    assert "cut short" in refusal(b"Ada left.", path.name)


def test_a_missing_extra_is_named(run, save, monkeypatch):
    path = save(parquet({"text": ["Ada"]}))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert '".[parquet]"' in run("convert", path)[2]


def test_parquet_rows_of_each_kind(read, refusal):
    day = datetime.date(2024, 1, 2)
    texts = read(parquet({"id": [1, 2], "text": ["Ada", None], "day": [day, None]}))
    assert [(d.id, d.text, d.fields["day"]) for d in texts] == [
        (1, "Ada", "2024-01-02"),
        (2, "", None),
    ]
    spans = {"text": ["Ada left", "No"], "start": [0.0, None], "end": [3.0, None]}
    assert read(parquet({**spans, "label": ["PER", None]})).names == [("Ada", "PER")]
    assert read(parquet({"word": ["Ada", "left"], "tag": ["B-PER", "O"]})).names == [("Ada", "PER")]
    integers = parquet({"tokens": [["a"], ["Ada"]], "ner_tags": [[-1], [1]]})
    assert refusal(integers).startswith("2: the tag 1 is an integer")


def test_parquet_columns_of_mixed_types(tmp_path):
    documents = [Document("a", id=1, fields={"n": 1, "x": {}}), Document("b", id="b")]
    documents[1].fields = {"n": 0.5}
    with pytest.warns(IdentifinderWarning, match="several types"):
        write(documents, tmp_path / "a.parquet")
    columns = pq.read_table(tmp_path / "a.parquet").to_pydict()
    assert (columns["id"], columns["n"], columns["x"]) == (["1", "b"], [1, 0.5], ["{}", None])


def test_sheets_are_read_as_tables(read, refusal):
    first = [["Our notes"], [], ["id", "text", "year"], [7, "Ada left", 1843], [8.0, "Bob"]]
    spans = [["text", "start", "end", "label"], ["Cy left", 0, 2, "PER"]]
    result = read(workbook(one=first, totals=[["Made by Ada in May"]], two=spans))
    assert [(each.id, each.text) for each in result][:2] == [("7", "Ada left"), ("8", "Bob")]
    assert (result[0].fields, result.names) == ({"year": "1843"}, [("Cy", "PER")])
    assert "'totals'" in result.warning
    faulty = refusal(workbook(one=first, two=[*spans, ["Di left", "0x", 2, "PER"]]))
    assert faulty.startswith("3: the span") and faulty.endswith("(sheet 'two')")
    assert "no saved value" in read(workbook(one=[["id", "text"], [1, "=A1"]])).warning


def test_text_in_a_workbook_stays_text(read_path, tmp_path):
    texts = ["=1+1", "#N/A", "@ada", "007", "1e5", "2024-01-02", "TRUE", "<r>a</r>", "a\x00\x1b"]
    documents = [Document(t, [Entity(0, len(t), "=X", t)], t, fields={"=f": t}) for t in texts]
    write(documents, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [row[4].value for row in book["names"]][1:-1] == texts[:-1]
    kinds = {cell.data_type for sheet in book for row in sheet for cell in row}
    assert kinds == {"s", "n"}
    assert read_path(tmp_path / "a.xlsx") == documents


def test_a_text_too_long_for_a_cell_is_never_cut(tmp_path):
    long = Document("Ada " + "a" * 40_000, [Entity(0, 3, "PER", "Ada")])
    with pytest.warns(IdentifinderWarning, match="32,767"):
        write([long], tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["names"]["E2"].value == "Ada"
    with pytest.raises(InputError, match="32,767"):
        write([Document(long.text, labelled=False)], tmp_path / "b.xlsx")


def test_limits_on_what_files_unpack_to(refusal, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 2**20)
    small = workbook(one=[["text"], ["Ada"]])
    repeated = pa.DictionaryArray.from_arrays([0] * 1000, ["a" * 10_000])
    for content in (
        edited(small, b"Ada", b"a" * 2**23),
        parquet({"text": ["a" * 2**23]}, compression="zstd"),
        parquet({"text": repeated}),
        parquet({"text": repeated}, store_schema=False),
    ):
        assert "unpacks to more than the limit of 1 MiB" in refusal(content)
    assert "1,048,576 rows" in refusal(edited(small, b'r="2"', b'r="2000000000"'))
    entity = b'<!DOCTYPE a [<!ENTITY a "a">]><worksheet'
    assert "XML entities" in refusal(edited(small, b"<worksheet", entity))
    pytest.importorskip("spacy")
    assert "unpacks to more" in refusal(zlib.compress(b"\x81\xa5attrs" + bytes(2**23)))


def test_a_docbin_with_a_span_group(read):
    spacy = pytest.importorskip("spacy")
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), ["Ada", "left"])
    doc.spans["sc"] = [spacy.tokens.Span(doc, 0, 1, "PER")]
    assert read(spacy.tokens.DocBin(docs=[doc]).to_bytes()).names == [("Ada", "PER")]
