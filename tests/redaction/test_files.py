import datetime
import email
import email.policy
import gzip
import io
import json
import stat
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path
from subprocess import PIPE

import pytest

import identifinder
from identifinder import IdentifinderWarning

NOTE = "Dr. Maria Sandoval called."
HIDDEN = "Dr. [PERSON] called."


@pytest.fixture
def redact(run, tmp_path, monkeypatch, en):
    """Run the command on one file; give its output, or None if it failed, and its messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("identifinder.commands.shared.tagging.load_tagger", lambda _: en)

    def redact(name, content, *options):
        if content is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        status, output, errors = run("redact", "-q", name, *options)
        return None if status else output, errors

    return redact


def lines(*rows):
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)


@pytest.mark.parametrize("split", ["file", "line", "paragraph"])
def test_text_keeps_its_white_space(redact, tmp_path, split):
    redact("a.txt", f"\n {NOTE}\r\n\r\n\nfine\n{NOTE}", "--split", split, "-o", "b.txt.gz")
    output = gzip.decompress((tmp_path / "b.txt.gz").read_bytes()).decode()
    assert output == f"\n {HIDDEN}\r\n\r\n\nfine\n{HIDDEN}"


def test_standard_input_keeps_its_format(redact, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines({"body": NOTE}).encode())))
    redact("-", None, "-o", "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == lines({"body": HIDDEN})


def test_a_pipe_is_answered_line_by_line():
    command = [sys.executable, Path(__file__).parents[2] / "cli.py", "redact", "--split", "line"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        for _ in range(2):
            print(NOTE, file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{HIDDEN}\n"


def test_a_table_keeps_its_dialect_and_says_what_was_not_searched(redact, tmp_path):
    table = '\ufeffid;"who";notes\r\n1;"Sandoval, M";{}\r\n\r\n2;John Whitfield;"a ""b""\nc"\r\n'
    _, errors = redact("a.csv", table.format(NOTE), "-o", "b.csv")
    expected = table.format(HIDDEN).replace("Sandoval,", "[PERSON],")
    assert (tmp_path / "b.csv").read_bytes().decode() == expected
    assert "not searched, and only cleared of copies of hidden text: 'id', 'who'" in errors


TABLE = f"last_name,phone,ward,remark\nhope,4417,Sandoval wing,{NOTE}\n"


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ([], f"[PERSON],[PHONE],[PERSON] wing,{HIDDEN}"),
        (["--text-column", "remark"], f"hope,4417,[PERSON] wing,{HIDDEN}"),
        (["--columns", "1,Phone"], f"[PERSON],[PHONE],Sandoval wing,{NOTE}"),
        (["--columns", "*"], f"[PERSON],[PHONE],[PERSON] wing,{HIDDEN}"),
    ],
)
def test_columns_are_chosen(redact, options, row):
    assert redact("a.csv", TABLE, *options)[0].splitlines()[1] == row


def test_with_no_choice_telling_and_nameless_fields_are_searched(redact):
    table = "id,Email,Age,subject,notes\n7,none,{},Dr. Maria Sandoval,fine\n"
    assert redact("a.csv", table.format(93))[0].endswith("7,[EMAIL],[AGE],Dr. [PERSON],fine\n")
    assert ",89," in redact("a.csv", table.format(89))[0]
    rows = "a@b.org,it is all very well\nc@d.org,and so is this one\n"
    assert redact("a.csv", rows)[0].count("[EMAIL]") == 2


def test_a_slip_in_a_name_is_refused(redact, tmp_path):
    for name, content in (("a.csv", TABLE), ("a.jsonl", lines({"remark": NOTE}))):
        for to in ([], ["--to", "jsonl"]):
            output, errors = redact(name, content, "--columns", "remark,phnoe", "-o", "out", *to)
            assert output is None and "no column or key 'phnoe'" in errors
    assert (
        "a.jsonl:2: the record has no key 'b'"
        in (redact("a.jsonl", lines({"b": None}, {"c": NOTE}), "--columns", "b")[1])
    )
    assert not (tmp_path / "out").exists()


def test_a_ragged_row_is_searched_in_full(redact):
    output, _ = redact("a.csv", f"id,text\n1,fine\n2,fine,{NOTE}\n3,fine\n")
    assert output == f"id,text\n1,fine\n2,fine,{HIDDEN}\n3,fine\n"


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"messages": [{"role": "user", "content": NOTE}]}, None),
        ({"q": NOTE, "a": [NOTE]}, None),
        ({"segments": [{"start": 0, "end": n, "text": NOTE} for n in (9, len(NOTE) + 1)]}, None),
        ({"text": "fine", "segments": [{"start": 0, "end": len(NOTE), "text": NOTE}]}, None),
        ({"text": "MRN 4471", "n": 4471, "m": 3}, {"text": "MRN [ID]", "n": "[ID]", "m": 3}),
        (
            {"text": "fine", "zip": 2139.0, "p": 0.5},
            {"text": "fine", "zip": "[POSTCODE]", "p": 0.5},
        ),
        (
            {"text": "fine", "who": {"name": "hope", "age": 93.0}},
            {"text": "fine", "who": {"name": "[PERSON]", "age": "[AGE]"}},
        ),
        (
            {"tokens": ["MRN", "44", "##71", "##"], "words": ["▁MRN", "▁4", "472", "▁is"]},
            {"tokens": ["MRN", "[ID]", "##[ID]", "##"], "words": ["▁MRN", "▁[ID]", "[ID]", "▁is"]},
        ),
        (
            {"text": NOTE, "label": [[10, 18, "PER"], [19, 25, "V"]]},
            {"text": HIDDEN, "label": [[4, 12, "PER"], [13, 19, "V"]]},
        ),
        (
            {"text": "MRN 4471", "who": "Maria Sandoval", "body": "Ms. Sandoval", "by": "MARIA"},
            {"text": "MRN [ID]", "who": "[PERSON]", "body": "Ms. [PERSON]", "by": "[PERSON]"},
        ),
        (
            {"text": NOTE, "tokens": [[0, 3], [4, 9], [10, 18], [19, 26]], "pos": list("abcd")},
            {"text": HIDDEN, "tokens": [[0, 3], [4, 12], [13, 20]], "pos": list("abd")},
        ),
        (
            {"all": [{"text": t, "spans": [{"start": 4, "end": 8}]} for t in (NOTE, "MRN 4471")]},
            {
                "all": [
                    {"text": HIDDEN, "spans": [{"start": 4, "end": 12}]},
                    {"text": "MRN [ID]", "spans": [{"start": 4, "end": 8}]},
                ]
            },
        ),
        (
            {"tokens": ["Dr.", "Maria", "Sandoval", "left"], "ner_tags": [0, 1, 2, 0]},
            {"tokens": ["Dr.", "[PERSON]", "[PERSON]", "left"], "ner_tags": [0, 1, 2, 0]},
        ),
    ],
)
def test_json_keeps_its_shape(redact, record, expected):
    expected = expected or json.loads(json.dumps(record).replace(NOTE, HIDDEN))
    assert json.loads(redact("a.jsonl", lines(record))[0]) == expected
    assert json.loads(redact("a.json", json.dumps([record] * 2, indent=1))[0]) == [expected] * 2


def test_to_jsonl_has_the_text_under_text(redact):
    output, _ = redact("a.csv", f"id,body,by\n7,{NOTE},Maria\n", "--to", "jsonl")
    assert json.loads(output) == {
        "id": "7",
        "text": HIDDEN,
        "entities": [{"start": 4, "end": 12, "label": "PERSON", "text": "[PERSON]"}],
        "by": "[PERSON]",
    }


def test_as_another_kind_of_table_a_row_is_a_document(redact):
    output, _ = redact("a.csv", f"id,body,by\n7,{NOTE},Maria\n", "--to", "tsv")
    assert output.splitlines() == ["id\ttext\tby", f"7\t{HIDDEN}\t[PERSON]"]


def test_a_labelled_file_keeps_its_labels(redact):
    output, _ = redact("a.conll", "Dr. O\nMaria B-WHO\nSandoval I-WHO\ncalled B-ACT\n")
    assert output.split()[-6:] == ["Dr.", "O", "[PERSON]", "B-WHO", "called", "B-ACT"]


@pytest.mark.filterwarnings("ignore:.*annotation.conf")
def test_the_files_of_annotation_tools(redact, tmp_path):
    cases = Path(__file__).parents[1] / "formats" / "cases"
    redact(cases / "prodigy_answers.jsonl", None, "-o", "p.jsonl")
    first = json.loads((tmp_path / "p.jsonl").read_text().splitlines()[0])
    assert [(token["id"], token["text"]) for token in first["tokens"][:2]] == [
        (0, "[PERSON]"),
        (1, "runs"),
    ]
    assert [span["token_end"] for span in first["spans"]] == [0, 2]
    assert "no longer fit" in redact(cases / "doccano_utf16_offsets.jsonl", None)[1]
    assert "brat annotations left out" in redact(cases / "brat_fragments.txt", None)[1]
    redact(cases / "brat_fragments.ann", None, "-o", "brat")
    assert identifinder.read("brat")[0].entities[0] == identifinder.Entity(0, 8, "PER", "[PERSON]")


def test_a_mail_stays_a_mail(redact):
    mail = EmailMessage()
    mail["From"], mail["To"] = (
        "young hope <y@example.org>",
        '"Müller, Zoë" <z@example.org>, a@b.org',
    )
    mail["Message-ID"] = "<1@example.org>"
    mail.set_content("Müller knows.", cte="quoted-printable")
    for name in ("scan.pdf", "x-ray.png"):
        mail.add_attachment(b"\0", "application", "octet-stream", filename=name)
    output, errors = redact("a.eml", mail.as_bytes())
    redacted = email.message_from_string(output, policy=email.policy.default)
    assert redacted["From"] == '"[PERSON]" <EMAIL@redacted.invalid>'
    assert len(redacted["To"].addresses) == 2
    assert redacted.get_content() == "[PERSON] knows.\n"
    assert "attachments not looked at, and left out: 'scan.pdf', 'x-ray.png'" in errors


def test_a_folder_stays_a_folder(redact, tmp_path):
    files = {
        "Sandoval/maria_1.txt": NOTE,
        "Sandoval/sandoval_1.txt": NOTE,
        "rows.jsonl": lines({"text": NOTE}),
        "photo.png": "\x89PNG\r\n\x1a\n" + "\0\1\2" * 99,
        "a.pubtator": f"1|t|{NOTE}\n1|a|fine\n",
        "tokens.csv": "word,tag\nMaria,B-PER\nleft,O\n",
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content.encode("latin-1"))
    _, errors = redact("in", None, "-o", "out")
    out = tmp_path / "out"
    assert {p.relative_to(out).as_posix(): p.read_text() for p in out.rglob("*.*")} == {
        "[PERSON]/[PERSON]_1.txt": HIDDEN,
        "[PERSON]/[PERSON]_1-2.txt": HIDDEN,
        "rows.jsonl": lines({"text": HIDDEN}),
    }
    assert "photo.png" in errors and "left out: in/a.pubtator" in errors
    assert "new or empty folder" in redact("in", None, "-o", "out")[1]
    assert "name it with -o" in redact("in", None)[1]


def test_a_failed_run_leaves_no_folder(redact, tmp_path):
    redact("in/a.txt", NOTE)
    redact("in/b.jsonl", lines({"text": NOTE}) + "{broken\n")
    assert "b.jsonl:2" in redact("in", None, "-o", "out")[1]
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.pubtator", f"1|t|{NOTE}\n1|a|fine\n", [], "no copy of a hidden text is left"),
        ("a.csv", "word,tag\nMaria,B-PER\nleft,O\n", [], "a token or a span in each row"),
        ("a.txt", NOTE, ["-o", "b.html"], "this text file cannot be written as html"),
        ("a.txt", NOTE, ["-o", "a.txt"], "overwrite"),
        ("a.txt", NOTE, ["--key", "none.key"], "none.key"),
    ],
)
def test_refusals(redact, name, content, options, message):
    output, errors = redact(name, content, *options)
    assert output is None and message in errors


def test_the_options_that_choose_what_is_found(redact, tmp_path):
    (tmp_path / "never.txt").write_text("Maria Sandoval")
    options = ["--never-tag", "never.txt", "--pattern", "ACT=call", "--keep", "EMAIL"]
    assert redact("a.txt", f"{NOTE} a@b.org", *options)[0] == "Dr. Maria Sandoval [ACT]ed. a@b.org"
    assert redact("a.txt", None, "--only-labels", "EMAIL")[0] == f"{NOTE} [EMAIL]"


def test_the_report_shows_originals_and_near_misses_as_text(redact, tmp_path):
    text = f"<script>x</script> {NOTE} We flew to London."
    _, errors = redact("a.txt", text, "--report", "r.html", "--keep", "LOCATION")
    page = (tmp_path / "r.html").read_text()
    assert "<span>Maria Sandoval</span><ins>[PERSON]</ins>" in page
    assert "&lt;script&gt;x" in page and "holds the original text" in page
    assert "r.html holds the original text" in errors
    assert stat.S_IMODE((tmp_path / "r.html").stat().st_mode) == 0o600
    assert 'class="near"' not in page  # A class that is kept is no near miss.
    redact("a.txt", None, "--report", "r.html", "--min-confidence", "1")
    assert '<mark class="near"><span>London</span>' in (tmp_path / "r.html").read_text()


def test_parquet_keeps_its_types_and_empties_what_cannot_hold_a_stand_in(redact, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "text": ["MRN 4471, born 1931-09-17", None],
        "n": [4471, 4471],
        "map": arrow.array([[("4471", 1)], [("b", 2)]], arrow.map_(arrow.string(), arrow.int8())),
        "born": [datetime.date(1931, 9, 17)] * 2,
        "ward": arrow.array(["4471", "b"]).dictionary_encode(),
        "at": arrow.array([1, 2], arrow.timestamp("ns")),
    }
    parquet.write_table(table := arrow.table(columns), tmp_path / "a.parquet")
    redact("a.parquet", None, "-o", "b.parquet")
    redacted = parquet.read_table(tmp_path / "b.parquet")
    assert redacted.schema == table.schema and redacted["at"] == table["at"]
    assert redacted.drop_columns("at").to_pydict() == {
        "text": ["MRN [ID], born [DATE]", None],
        "n": [None, 4471],
        "map": [[("[ID]", 1)], [("b", 2)]],
        "born": [None, datetime.date(1931, 9, 17)],
        "ward": ["[ID]", "b"],
    }


def test_a_workbook_keeps_its_sheets_and_values(redact, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    rows = [("text", "day", "sum"), (NOTE, datetime.datetime(2001, 2, 3), 1.5), ("x", None, "=1+1")]
    for sheet in book.active, book.create_sheet("More"), book.create_sheet("Hidden"):
        for row in rows:
            sheet.append(row)
        sheet["C3"].data_type = "s"
    book["Hidden"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    _, errors = redact("a.xlsx", None, "-o", "b.xlsx")
    redacted = openpyxl.load_workbook(tmp_path / "b.xlsx")
    assert redacted.sheetnames == ["Sheet", "More"] and "'Hidden'" in errors
    assert list(redacted["More"].values) == [rows[0], (HIDDEN, *rows[1][1:]), rows[2]]
    assert redacted["More"]["C3"].data_type == "s"


@pytest.mark.parametrize("library", ["pandas.DataFrame", "polars.DataFrame", "pyarrow.table"])
def test_a_data_frame(en, library):
    module, maker = library.split(".")
    make = getattr(pytest.importorskip(module), maker)
    frame = make({"note": [NOTE, None, ""], "who": ["Maria", "Maria", None], "n": [1, 2, 3]})
    with pytest.warns(IdentifinderWarning) as warned:
        redacted = identifinder.redact(frame, columns="note", model=en)
    expected = make(
        {"note": [HIDDEN, None, ""], "who": ["[PERSON]", "Maria", None], "n": [1, 2, 3]}
    )
    assert redacted.equals(expected)
    assert ["'n'" in str(warned[0].message), "'who'" in str(warned[1].message)] == [True, True]
