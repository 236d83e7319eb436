"""However a file was saved or passed in, it reads as a clean one or is refused with the cause."""

import bz2
import gzip
import io
import lzma
import os
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

import identifinder
from identifinder import formats
from identifinder.formats.io import encodings, limits

SAMPLES = {
    "conll": "Iñaki B-PER\nLópez I-PER\n– O\n€5 O\n\nOlé O\n",
    "jsonl": '{"text": "Iñaki López – €5", "entities": [[0, 11, "PER"]]}\n{"text": "Olé"}\n',
    "csv": 'word,tag\nIñaki,B-PER\nLópez,I-PER\n",",O\n,\nOlé,O\n',
    "sgml": '<DOC>\n<TEXT>\n<ENAMEX TYPE="PER">Iñaki López</ENAMEX>\n€5\n</TEXT>\n</DOC>\n',
    "pubtator": "1|t|Iñaki López\n1|a|€5\n1\t0\t11\tIñaki López\tPER\n",
}
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be-unmarked": lambda text: text.encode("utf-16-be"),
    "utf-16-le-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "doubled-cr": lambda text: text.replace("\n", "\r\r\n").encode(),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "blank-lines": lambda text: f"\n\n{text}\n \n".encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "xz": lambda text: lzma.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", SAMPLES)
def test_any_saving_reads_as_the_clean_file(read, format, saving):
    clean = read(SAMPLES[format])
    assert clean.names == [("Iñaki López", "PER")]
    assert read(SAVINGS[saving](SAMPLES[format])) == clean


def test_latin_1_is_found_and_reported_however_late_it_starts(read):
    count = encodings.CHUNK_BYTES // 4
    result = read(b"word word\n" * count + "Peña\n".encode("latin-1"), split="line")
    assert result[-1].text == "Peña"
    assert "Windows-1252" in result.warning
    assert f"input:{count + 1}" in result.warning


def test_a_damaged_byte_in_utf_8_is_refused_or_skipped(read, refusal):
    content = "é one\n".encode() + b"tw\xe9 o\nthree\n"
    assert refusal(content).startswith("2: byte 0xE9 is not UTF-8")
    assert read(content, split="line", skip_bad=True).texts == ["é one", "three"]


@pytest.mark.parametrize("filler", [1, encodings.CHUNK_BYTES // 4])
def test_late_json_lines_read_like_early_ones(read, refusal, filler):
    start = '{"text": "é"}\r\n'.encode() * filler
    rest = '\r\n\ufeff{"text": "a\u2028b", "score": NaN}\r\n{"text": "\\ud83d"}'.encode()
    assert read(start + rest).texts[filler:] == ["a\u2028b", "\ud83d"]
    damaged = start + b'{"text": "tw\xe9 o"}\n{"text": "three"}\n'
    assert refusal(damaged).startswith(f"{filler + 1}: byte 0xE9 is not UTF-8")
    assert read(damaged, skip_bad=True).texts[filler:] == ["three"]
    deep = b'{"text": "a", "deep": ' + b"[" * 300 + b"]" * 300 + b"}"
    assert refusal(start + deep).startswith(f"{filler + 1}: the JSON is nested")


@pytest.mark.parametrize(
    ("text", "encoding"), [("Привет, Москва", "cp1251"), ("東京へ行く", "shift_jis")]
)
def test_other_encodings_must_be_named(read, refusal, text, encoding):
    assert "--encoding" in refusal(text.encode(encoding))
    assert read(text.encode(encoding), encoding=encoding).texts == [text]


def test_a_wrong_or_unknown_encoding_is_refused(read, refusal):
    assert refusal("a\nb\né".encode(), encoding="ascii").startswith("3: not valid ascii")
    for name in ("klingon", "zlib"):
        with pytest.raises(identifinder.InputError, match="unknown encoding"):
            read("a", encoding=name)


def test_plain_text_is_kept_exactly(read):
    text = "\n  One\r\n\u2028two\x00\x0c e\u0301\r"
    assert read(text).texts == [text]


def test_lines_and_paragraphs(read):
    text = "One\r\ntwo\u2028\r\n \r\n\r\nThree"
    assert read(text, split="line").texts == ["One", "two\u2028", "Three"]
    paragraphs = read(text, split="paragraph")
    assert paragraphs.texts == ["One\r\ntwo\u2028", "Three"]
    assert [each.id.rpartition(":")[2] for each in paragraphs] == ["1", "5"]


def test_characters_and_lines_may_straddle_chunks(read):
    lines = [f"{number} {'é😀' * (number % 50)}x" for number in range(5000)] + ["é" * 300_000]
    for encoding in ("utf-8", "utf-16"):
        assert read("\r\n".join(lines).encode(encoding), split="line").texts == lines


def test_binary_empty_and_truncated_files(read, refusal):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("all.jsonl", "{}")
    assert "unpack it first" in refusal(archive.getvalue())
    assert "binary" in refusal(random.Random(0).randbytes(2000))
    assert "binary" in refusal(bytes(2000))
    assert "PDF" in refusal(b"%PDF-1.7\n")
    assert "cut short" in refusal(gzip.compress(b"text " * 100)[:-9])
    empty = read("")
    assert empty == []
    assert "empty file" in empty.warning


def test_limits(refusal, monkeypatch):
    assert "limit of 100,000" in refusal(f"a\tO\n{'b' * 100_001}\tO\n", format="conll")
    assert "limit of 1,000" in refusal([{"text": "a", "entities": [[0, 1, "L" * 1001]]}])
    for depth in (150, 100_000):
        nested = '{"text": "a", "x": ' + "[" * depth + "]" * depth + "}\n"
        assert refusal('{"text": "a"}\n' + nested).startswith("2: the JSON is nested")
    monkeypatch.setattr(limits, "RECORD_BYTES", 2**20)
    assert refusal(b"a\n" + b"b" * 2**21, split="line") == "2: the line is over the limit of 1 MiB"
    assert "--split" in refusal(b"some words\n" * 2**17)


def test_folders_are_read_in_order_and_what_is_passed_over_is_counted(save, read_path, tmp_path):
    save("Two", "b/2.txt")
    save("One", "a.txt")
    save("About", "README.md")
    save("Hidden", ".git/config")
    save(b"\x89PNG\r\n\x1a\n" + bytes(100), "c.png")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    result = read_path(tmp_path)
    assert result.texts == ["One", "Two"]
    assert "README.md" in result.warning
    assert "c.png" in result.warning


def test_a_missing_file_is_found_before_anything_is_read(save):
    with pytest.raises(FileNotFoundError):
        formats.stream([save("text"), "no-such-file"])


@pytest.mark.parametrize(
    ("record", "split"),
    [(b'{"text": "A b"}\n', "file"), (b"A b\n", "line"), (b"A b\n\n", "paragraph")],
)
def test_streams_are_lazy(monkeypatch, record, split):
    data = io.BytesIO(record * 200_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    assert [each.text for each in islice(formats.stream("-", split=split), 2)] == ["A b", "A b"]
    assert data.tell() <= 2 * encodings.CHUNK_BYTES


@pytest.mark.parametrize("content", ["Ada left, and so did I.", '{"text": "Ada left."}'])
def test_the_common_path_imports_nothing_heavy(content):
    program = (
        "import sys; from identifinder.commands import main; main(['convert']);"
        "heavy = {'numba', 'numpy', 'regex', 'identifinder.formats.layout'};"
        "sys.exit(sorted(heavy & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=gzip.compress(content.encode()), capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b'"text":"Ada left' in done.stdout


def test_read_lines(save):
    path = save(" Peña \r\n\r\nNew York\r\n".encode("utf-16"))
    assert formats.read_lines(path) == ["Peña", "New York"]


@pytest.mark.parametrize(
    ("first", "options"),
    [
        ('{"text": "Ada"}\n', {}),
        ("Ada\n", {"split": "line"}),
        ("Ada\n\n", {"split": "paragraph"}),
        ("id,text\n1,Ada\n", {}),
        ("Ada\tB-PER\n\n", {}),
    ],
)
def test_a_record_on_a_pipe_is_handed_on_before_more_comes(monkeypatch, first, options):
    reading, writing = os.pipe()
    with open(reading) as pipe, ThreadPoolExecutor() as thread, open(writing, "wb", 0) as feed:
        monkeypatch.setattr(sys, "stdin", pipe)
        feed.write(first.encode())
        assert thread.submit(next, formats.stream("-", **options)).result(30).text == "Ada"


@pytest.mark.parametrize("saving", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("format", SAMPLES)
def test_a_pipe_that_trickles_reads_as_a_file(read, monkeypatch, format, saving):
    class Trickle(io.RawIOBase):
        data = io.BytesIO(SAMPLES[format].encode(saving))

        def readable(self):
            return True

        def readinto(self, buffer):
            return self.data.readinto(memoryview(buffer)[:3])

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Trickle())))
    assert identifinder.read("-") == read(SAMPLES[format])


def test_windows_1252_that_is_partly_valid_utf_8(read):
    lines = ["JOSÉ’s van", "“Au café…”", "Peña y Muñoz, déjà là, naïve"]
    content = "\n".join(lines).encode("cp1252") + "\nZoë".encode()
    assert read(content, split="line").texts == [*lines, "Zoë"]


def test_compression_is_told_by_content(read):
    assert read("Ada", "a.txt.gz").texts == read(lzma.compress(b"Ada"), "a.gz").texts == ["Ada"]
    assert read("BZh, said Ada").texts == ["BZh, said Ada"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Olé", "Peña \x1b[31mred\x1b[0m\n" * 3, "Müller\f\vtwo\a\x1a"])
def test_short_texts_and_control_codes_in_other_encodings(read, text, encoding):
    assert read(text.encode(encoding)).texts == [text]
