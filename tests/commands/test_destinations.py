import json
import os
import sys
from pathlib import Path

import pytest
from xopen import xopen

from identifinder import Document, InputError, write

ROW = '{"text": "Ada left London.", "entities": [[0, 3, "PER"]]}\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("gold.jsonl", "other", "folder/deep/a.jsonl"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(ROW)
    Path("folder/b.txt").write_text("Ada")
    Path("folder/b.ann").write_text("T1\tPER 0 3\tAda\n")
    Path("link").symlink_to("other")
    os.link("other", "twin")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "convert other -o link",
        "convert other -o twin",
        "convert gold.jsonl --id-labels other -o other",
        "convert folder -o folder/deep/a.jsonl",
        "convert folder/b.ann -o folder/b.txt",
        "convert folder/b.txt --to jsonl -o folder/b.ann",
        "convert folder --to brat -o folder",
        "tag gold.jsonl -m other -o other",
        "tag gold.jsonl --always-tag PER=other -o ./other",
        "train gold.jsonl --base other -o other",
        "train gold.jsonl --lexicon other -o other",
        "train gold.jsonl --gazetteer PER=other -o other",
        "train gold.jsonl --dev folder -o folder/deep/a.jsonl",
        "evaluate gold.jsonl --predictions other --report other",
        "evaluate gold.jsonl --always-tag PER=other --report other",
        "benchmark other --report other",
        "lexicon other -o other",
        "score other -o other",
        "names gold.jsonl --never-tag other -o other",
        "redact gold.jsonl --key other -o other",
        "redact gold.jsonl --key other --report other",
        "redact folder -o folder",
        "suggest gold.jsonl --skip folder -o folder/b.ann",
        "suggest gold.jsonl --terms PER=other -o other",
    ],
)
def test_an_output_may_not_be_an_input(run, line):
    before = contents()
    message = f"{line.split()[-1]}: the command would overwrite its own input\n"
    assert run(*line.split()) == (1, "", message)
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "convert gold.jsonl -o other",
        "convert gold.jsonl --to jsonl -o jsonl",
        "convert gold.jsonl --text-key text -o text",
        "convert gold.jsonl --to brat -o .",
        "convert /dev/null -o /dev/null",
    ],
)
def test_a_command_can_be_run_again(run, line):
    assert [run(*line.split())[0] for _ in range(2)] == [0, 0]


def test_a_model_can_be_kept_beside_its_data(run):
    line = "train folder --preset classic -o folder/mine.idf"
    assert [run(*line.split())[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "command",
    ["tag -o", "train -o", "lexicon -o", "names -o", "redact --report", "evaluate --report"],
)
@pytest.mark.parametrize(
    ("output", "cause"), [("no/out", "no such folder"), ("other", "read-only"), ("a" * 300, "long")]
)
def test_an_unwritable_output_is_found_before_the_input_is_read(run, command, output, cause):
    Path("other").chmod(0o444)
    status, _, error = run(*command.split(), output, "missing.jsonl")
    assert status == 1 and cause in error
    assert Path("other").read_text() == ROW


@pytest.mark.parametrize(
    "line", ["suggest -o folder", "suggest -o a.pdf", "names -o folder", "redact --report folder"]
)
def test_so_is_one_of_the_wrong_kind(run, line):
    status, _, error = run(*line.split(), "missing.jsonl")
    assert status == 1 and error.startswith(f"{line.split()[-1]}: ")


@pytest.mark.parametrize("command", ["train", "lexicon"])
def test_a_model_does_not_go_to_standard_output(run, command):
    assert run(command, "gold.jsonl", "-o", "-") == (1, "", "-o needs the name of a file\n")


def test_two_outputs_need_two_files(run):
    error = "./a: two outputs cannot go to one file\n"
    assert run("redact", "gold.jsonl", "--report", "a", "-o", "./a") == (1, "", error)


def test_a_binary_format_is_not_shown_on_a_terminal(run, monkeypatch):
    pytest.importorskip("pyarrow")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    status, _, error = run("convert", "gold.jsonl", "--to", "parquet")
    assert (status, error) == (1, "this format is not for a terminal: name a file with -o\n")


@pytest.mark.parametrize("line", ["convert -o a.xls", "convert -o a.PDF.gz", "score -o a.parquet"])
def test_a_suffix_that_would_mislead_is_refused(run, line):
    status, _, error = run(*line.split(), "gold.jsonl")
    assert status == 1 and "--to" in error
    assert not list(Path().glob("a.*"))
    assert run(*line.split(), "gold.jsonl", "--to", "jsonl")[0] == 0


def test_a_report_is_not_written_under_another_formats_name(run):
    status, _, error = run("evaluate", "gold.jsonl", "--report", "a.pdf")
    assert (status, ".html" in error, Path("a.pdf").exists()) == (1, True, False)


def test_a_folder_of_files_follows_the_same_rules():
    documents = [Document("new", id="a"), Document("new", id="b")]
    before = contents()
    Path("folder/b.txt").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write(documents, "folder", format="brat")
    assert contents() == before
    Path("folder/b.txt").chmod(0o600)
    write(documents, "folder", format="brat")
    assert Path("folder/b.txt").read_text() == "new"
    assert Path("folder/b.txt").stat().st_mode & 0o777 == 0o600


def test_the_library_refuses_such_a_suffix_too():
    with pytest.raises(InputError, match=r"a\.docx: cannot write \.docx"):
        write([Document("a")], "a.docx")


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_equal_runs_give_equal_compressed_files(suffix):
    for name in "ab":
        write([Document("Ada")], f"{name}.jsonl.{suffix}")
    assert Path(f"a.jsonl.{suffix}").read_bytes() == Path(f"b.jsonl.{suffix}").read_bytes()
    with xopen(f"a.jsonl.{suffix}", threads=0) as stream:
        assert json.load(stream)["text"] == "Ada"


def test_colour_goes_to_a_pipe_only_on_request_and_never_to_a_file(run, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    line = ["convert", "gold.jsonl", "--to", "text"]
    assert run(*line)[1] == "[Ada PER] left London.\n"
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert run(*line)[1].startswith("\x1b[36m")
    run(*line, "-o", "out")
    assert Path("out").read_text() == "[Ada PER] left London.\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert run(*line)[1] == "[Ada PER] left London.\n"
