import csv
import gzip
import io
import json
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

from identifinder import Document, Entity, IdentifinderWarning, InputError, write
from identifinder.formats.registry import WRITERS


def marked(text, *spans, **more):
    entities = [
        Entity(start, end, label, text[start:end], *rest) for start, end, label, *rest in spans
    ]
    return Document(text, entities, **more)


ADA = marked("Ada left. A Rome-based job.", (0, 3, "PER", 0.75), (12, 16, "LOC", 0.25), id="a")


@pytest.fixture
def written(tmp_path):
    def write_and_read(documents, format, **options):
        write(documents, tmp_path / "output", format=format, **options)
        return (tmp_path / "output").read_bytes().decode()

    return write_and_read


def test_conll_of_raw_text(written):
    assert written([marked("Ada left. See invoiceQX4.", (21, 24, "REF"))], "conll") == (
        "-DOCSTART-\tO\n\nAda\tO\nleft\tO\n.\tO\n\nSee\tO\ninvoice\tO\nQX4\tB-REF\n.\tO\n\n"
    )


def test_conll_cuts_given_tokens_and_joins_sentences_to_keep_a_span(written):
    document = Document.from_tokens([["ex-New"], ["York"], ["ok"]])
    document.entities = [Entity(3, 11, "LOC", "New York")]
    assert written([document], "conll").endswith("ex-\tO\nNew\tB-LOC\nYork\tI-LOC\n\nok\tO\n\n")


@pytest.mark.parametrize("start", ["", "-DOCSTART-\tO\n\n"])
def test_conll_comes_back_byte_for_byte(run, save, start):
    content = f"{start}Ada\tB-PER\nBob\tB-PER\n\n{start}#\tO\n\n"
    assert run("convert", save(content), "--to", "conll") == (0, content, "")


def test_conll_does_not_pass_unannotated_text_off_as_free_of_names(written):
    unlabelled = Document("Bob", labelled=False)
    with pytest.warns(IdentifinderWarning, match="2 × unannotated document left out"):
        assert "Bob" not in written([unlabelled, ADA, unlabelled], "conll")
    with pytest.warns(IdentifinderWarning, match="not for training"):
        assert "Bob\tO" in written([unlabelled], "conll")


def test_csv_has_a_row_for_each_entity_and_a_column_for_each_field(written):
    later = marked("=1+1 -5", (0, 4, "@X"), (5, 7, "N"), fields={"label": "+x", "n": [1]})
    assert list(csv.reader(io.StringIO(written([ADA, later], "csv")))) == [
        ["id", "start", "end", "label", "text", "confidence", "input_label", "n"],
        ["a", "0", "3", "PER", "Ada", "0.75", "", ""],
        ["a", "12", "16", "LOC", "Rome", "0.25", "", ""],
        ["2", "0", "4", "'@X", "'=1+1", "", "'+x", "[1]"],
        ["2", "5", "7", "N", "-5", "", "'+x", "[1]"],
    ]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags += [tag, *(name for name, _ in attributes)]

    def handle_data(self, data):
        self.text += data


def test_html_shows_markup_as_text(written):
    def pages(text):
        document = marked(text * 2, (0, len(text), text), id=text, fields={text: text})
        return Page(written([document], "html")), Page(document._repr_html_())

    markup = '"></style><script>alert(1)</script>&amp;'
    for page, plain, times in zip(pages(markup), pages("word"), (8, 3), strict=True):
        assert page.tags == plain.tags
        assert page.text.count(markup) == times


def test_a_terminal_gets_colour_but_none_of_the_texts_escape_codes(run, save, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    path = save([{"text": "Ada \x1b[2J\x9b2J", "entities": [[0, 3, "PER"]]}])
    assert run("convert", path)[1] == "\x1b[36m[\x1b[1mAda\x1b[22m PER]\x1b[0m \\x1b[2J\\x9b2J\n"
    for format in WRITERS.keys() - {"brat", "text"}:
        assert not {"\x1b", "\x9b"} & set(run("convert", path, "--to", format)[1])
    monkeypatch.setenv("NO_COLOR", "1")
    assert run("convert", path)[1].startswith("[Ada PER] ")


def test_the_suffix_chooses_format_and_compression(tmp_path):
    write([ADA], tmp_path / "a.conll.gz")
    assert gzip.decompress((tmp_path / "a.conll.gz").read_bytes()).startswith(b"-DOCSTART-")
    write([ADA], tmp_path / "a.out")
    assert json.loads((tmp_path / "a.out").read_text())["entities"][0]["confidence"] == 0.75


@pytest.mark.parametrize("format", WRITERS)
def test_a_failed_run_leaves_no_file(run, save, tmp_path, format):
    if format == "docbin":
        pytest.importorskip("spacy")
    path = save([{"text": "Ada", "entities": []}, {"text": 1}])
    status, _, err = run("convert", path, "--to", format, "-o", tmp_path / "output")
    assert (status, list(tmp_path.iterdir())) == (1, [path])
    assert err.startswith(f"{path}:2: ")


def test_standard_output_keeps_the_results_before_a_bad_record(run, save):
    status, out, _ = run("convert", save([{"id": 1, "text": "a"}, {"text": 1}]))
    assert (status, out) == (1, '{"id":1,"text":"a"}\n')


def test_overlapping_entities_are_refused(written):
    with pytest.raises(InputError, match="without overlaps"):
        written([marked("abc", (0, 2, "A"), (1, 3, "B"))], "sgml")


def test_numpy_values_are_written_as_numbers(written):
    document = Document("a", id=np.int64(3), fields={"score": np.float32(0.5)})
    assert json.loads(written([document], "jsonl")) == {
        "id": 3,
        "text": "a",
        "entities": [],
        "score": 0.5,
    }


def test_brat_names_are_safe_and_distinct(tmp_path):
    ids = ["../../up", "UP", None]
    with pytest.warns(IdentifinderWarning, match="label with a space"):
        write([marked("a\nb", (0, 3, "job title"), id=id) for id in ids], tmp_path, format="brat")
    assert sorted(path.stem for path in tmp_path.glob("*.ann")) == ["UP-2", "document-000003", "up"]
    assert (tmp_path / "up.ann").read_text() == "T1\tjob_title 0 1;2 3\ta b\n"


def test_predictions_use_the_projects_key_for_the_text(run, save):
    _, out, _ = run("convert", save([{"id": 4, "data": {"story": "Ada"}}]), "--to", "label-studio")
    assert json.loads(out) == [{"data": {"story": "Ada", "id": 4}, "predictions": []}]


def test_spacy_reads_our_conll(written):
    converters = pytest.importorskip("spacy.training.converters")
    content = written([ADA, marked("New York. Hi.", (0, 8, "LOC"))], "conll")
    found = converters.conll_ner_to_docs(content, n_sents=0, no_print=True)
    names = [(each.text, each.label_) for doc in found for each in doc.ents]
    assert names == [("Ada", "PER"), ("Rome", "LOC"), ("New York", "LOC")]


def test_label_studio_accepts_our_predictions(written):
    sdk = pytest.importorskip("label_studio_sdk.label_interface")
    project = sdk.LabelInterface(
        '<View><Labels name="ents" toName="doc"><Label value="PER"/><Label value="LOC"/></Labels>'
        '<Text name="doc" value="$body"/></View>'
    )
    documents = [ADA, marked("😀 Ada", (2, 5, "PER")), Document("Nothing")]
    names = {"data_key": "body", "from_name": "ents", "to_name": "doc"}
    for task in json.loads(written(documents, "label-studio", **names)):
        assert project.validate_task({"data": task["data"]})
        assert project.validate_prediction(task["predictions"][0])
    [misnamed] = json.loads(written([ADA], "label-studio"))
    assert not project.validate_prediction(misnamed["predictions"][0])


def test_a_long_document_is_written_as_a_short_one_would_be(tmp_path, monkeypatch):
    text = 'Ada "é" 😀 left.\n' * 9
    entities = [Entity(start, start + 3, "PER", "Ada") for start in range(0, len(text), 16)]
    documents = [Document("a"), Document(text, entities, id="long"), Document(text), Document("b")]
    write(documents, tmp_path / "whole.jsonl")
    monkeypatch.setattr("identifinder.formats.records.jsonl._LONG_TEXT", 7)
    monkeypatch.setattr("identifinder.formats.records.jsonl._MANY_ENTITIES", 2)
    write(documents, tmp_path / "pieces.jsonl")
    assert (tmp_path / "pieces.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
