"""For every style and format: no hidden text survives, and all other text is unchanged.

Each format has a writer and a reader here that share no code with the package.
"""

import csv
import email
import email.policy
import html
import io
import json
import mailbox
import re
import zipfile
from email.message import EmailMessage
from typing import get_args

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import identifinder
from identifinder.formats.registry import WRITERS
from identifinder.redaction import Redactor, redact_files
from identifinder.redaction.options import Style

pytestmark = pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")

# Each with words of its own, so that any piece of one is known for what it is.
SECRETS = {
    "Dr. {}": ["Zoë Quillfeather", "Ignatius Vandersloot"],
    "mail {}": ["xq77@wombat.invalid"],
    "phone {}": ["+44 7946 095817"],
    "MRN {}": ["884213"],
    "born {}": ["1931-09-17"],
}
OTHER_TEXT = ["was calm", 'said "fine, thanks"', "took 5 mg", "a < b & c", "it rained 😀", "so-so"]
CUED = [(cue, secret) for cue, secrets in SECRETS.items() for secret in secrets]
notes = st.lists(
    st.tuples(st.sampled_from(OTHER_TEXT), st.sampled_from(CUED)), min_size=1, max_size=3
)


class Note:
    def __init__(self, parts):
        self.text = "; ".join(f"{other}; {cue.format(secret)}" for other, (cue, secret) in parts)
        self.secrets = [secret for _, (_, secret) in parts]
        self.copy = self.secrets[0].upper()
        self.spans = [match.span() for match in re.finditer(re.escape(self.secrets[0]), self.text)]
        self.kept = re.split("|".join(map(re.escape, self.secrets)), self.text)

    def check(self, text):
        assert re.fullmatch("[^;]+".join(map(re.escape, self.kept)), text)

    def check_no_copy(self, everything):
        pieces = re.findall(r"[^\W\d]{3,}|\d{6}|1931", " ".join(self.secrets).lower())
        assert not [each for each in pieces if each != "invalid" and each in everything.lower()]


def as_text(note, path):
    path.write_text(note.text, "utf-16")
    return lambda output: (output.read_text("utf-8"),) * 2


def as_jsonl(note, path):
    words = [match.span() for match in re.finditer(r"\S+", note.text)]
    row = {
        "id": note.copy,
        "text": note.text,
        "spans": [
            {"start": s, "end": e, "label": "X", "text": note.text[s:e]} for s, e in note.spans
        ],
        "tokens": [{"text": note.text[s:e], "start": s, "end": e} for s, e in words],
        "meta": {
            note.copy: [1.5, None, note.copy.split()],
            "log": json.dumps(f"\n{note.copy}", ensure_ascii=False),
        },
    }
    path.write_text(json.dumps(row))

    def read(output):
        row = json.loads(output.read_bytes())
        for span in row["spans"] + row["tokens"]:
            assert row["text"][span["start"] : span["end"]] == span["text"]
        return row["text"], json.dumps(row, ensure_ascii=False)

    return read


def as_csv(note, path, **dialect):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, **dialect).writerows([["who", "text", "n"], [note.copy, note.text, "7"]])

    def read(output):
        content = output.read_bytes().decode()
        header, (_, text, number) = csv.reader(io.StringIO(content), **dialect)
        assert (header, number) == (["who", "text", "n"], "7")
        return text, content

    return read


def as_tsv(note, path):
    return as_csv(note, path, delimiter="\t")


def as_parquet(note, path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    row = {"text": note.text, "who": [{"name": note.copy}], "raw": note.copy.encode(), "n": 7}
    parquet.write_table(arrow.Table.from_pylist([row], metadata={"about": note.copy}), path)

    def read(output):
        (row,) = (table := parquet.read_table(output)).to_pylist()
        assert row["n"] == 7
        return row["text"], repr(
            [row, table.schema.metadata, parquet.read_metadata(output).to_dict()]
        )

    return read


def as_xlsx(note, path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.properties.title = book.active.title = note.copy
    book.active.append(["who", "text", "n"])
    book.active.append([note.copy, note.text, 7])
    book.active["C2"].comment = openpyxl.comments.Comment(note.copy, note.copy)
    book.save(path)

    def read(output):
        _, (_, text, number) = openpyxl.load_workbook(output).active.values
        assert number == 7
        with zipfile.ZipFile(output) as archive:
            return text, html.unescape(b"".join(map(archive.read, archive.namelist())).decode())

    return read


def mail_of(note):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "desk@example.org", f"é {note.copy}"
    mail.set_content(note.text, cte="base64")
    mail.add_alternative(f"<p>{note.copy}</p>", subtype="html", cte="quoted-printable")
    mail.add_attachment(note.copy.encode(), "application", "pdf", filename=f"{note.copy}.pdf")
    return mail


def read_mail(content):
    mail = email.message_from_bytes(content, policy=email.policy.default)
    assert len(mail["From"].addresses) == 1
    parts = [part.get_payload(decode=True).decode() for part in mail.walk()]
    return mail.get_content().strip(), "".join([*mail.values(), *parts])


def as_eml(note, path):
    path.write_bytes(mail_of(note).as_bytes())
    return lambda output: read_mail(output.read_bytes())


def as_mbox(note, path):
    path.write_bytes(b"From desk Thu Jan  1 00:00:00 2015\n" + mail_of(note).as_bytes())
    return lambda output: read_mail(mailbox.mbox(output).get_bytes(0))


def as_conll(note, path):
    path.write_text(
        "".join(f"{word}\tO\n" for word in note.text.replace(";", " ;").split()), "utf-8"
    )

    def read(output):
        content = output.read_text("utf-8")
        words = [
            line.split()[0] for line in content.splitlines() if line and "DOCSTART" not in line
        ]
        return " ".join(words).replace(" ;", ";"), content

    return read


FORMATS = {"txt": as_text, "jsonl": as_jsonl, "csv": as_csv, "tsv": as_tsv}
FORMATS |= {"eml": as_eml, "mbox": as_mbox, "conll": as_conll}
FORMATS |= {"parquet": as_parquet, "xlsx": as_xlsx}


@pytest.fixture(scope="module", params=get_args(Style))
def styled(request, en):
    key = "0123456789abcdef" if request.param == "surrogate" else None
    return Redactor(en, style=request.param, key=key)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=12, phases=[Phase.generate])
@given(parts=notes)
def test_in_the_inputs_format(styled, tmp_path_factory, suffix, parts):
    note, folder = Note(parts), tmp_path_factory.mktemp("no-copy")
    read = FORMATS[suffix](note, folder / f"in.{suffix}")
    redact_files(folder / f"in.{suffix}", folder / f"out.{suffix}", styled)
    text, everything = read(folder / f"out.{suffix}")
    note.check(text)
    note.check_no_copy(everything)


@pytest.mark.parametrize("to", sorted(WRITERS))
@settings(max_examples=3, phases=[Phase.generate])
@given(parts=notes)
def test_in_another_format(styled, tmp_path_factory, to, parts):
    note, folder = Note(parts), tmp_path_factory.mktemp("no-copy")
    as_jsonl(note, folder / "in.jsonl")
    try:
        redact_files(folder / "in.jsonl", folder / "out", styled, to=to)
    except identifinder.IdentifinderError as error:
        if "pip install" not in str(error):
            raise
        pytest.skip(str(error))
    files = [path for path in (folder / "out", *folder.glob("out/*")) if path.is_file()]
    note.check_no_copy("".join(path.name + path.read_text("utf-8", "replace") for path in files))
    if to == "html":
        text = html.unescape(re.sub("<[^>]*>", "", (folder / "out").read_text("utf-8")))
    else:
        (document,) = identifinder.read(folder / "out", format=to)
        note.check_no_copy(repr(document.to_dict()))
        text = document.text
    kept = ".+".join(re.escape("".join(each.split())) for each in note.kept)
    assert (re.search if to == "html" else re.fullmatch)(kept, "".join(text.split()))
