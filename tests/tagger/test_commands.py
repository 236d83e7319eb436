import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

import identifinder
from tests.made_up import labelled_documents

CLI = [sys.executable, str(Path(__file__).parents[2] / "cli.py")]
LINE = b'{"text": "Ada Lovelace left London on Monday."}\n'


@pytest.fixture
def model(full_tagger, tmp_path):
    full_tagger.save(tmp_path / "model.idf")
    return tmp_path / "model.idf"


@pytest.fixture
def data(tmp_path):
    identifinder.write(labelled_documents(), tmp_path / "data.jsonl")
    return tmp_path / "data.jsonl"


def test_train_then_tag_then_info(run, data, tmp_path):
    (tmp_path / "raw.txt").write_text("Suvi left Dunsk. Zolvaprine rose.")
    (tmp_path / "names.txt").write_text("Zolvaprine\r\n", encoding="utf-16")
    model, raw, names = tmp_path / "m.idf", tmp_path / "raw.txt", f"DRUG={tmp_path / 'names.txt'}"
    status, out, err = run(
        "train",
        data,
        "-o",
        model,
        "--lexicon",
        "none",
        "--unlabelled",
        raw,
        "--gazetteer",
        names,
        "--licence",
        "CC0",
    )
    assert (status, out) == (0, "")
    assert "held-out names" in err

    status, out, _ = run("tag", raw, "-m", model, "--confidence", "--adapt", "--always-tag", names)
    entities = json.loads(out)["entities"]
    assert [(entity["text"], entity["label"]) for entity in entities] == [
        ("Suvi", "PER"),
        ("Dunsk", "LOC"),
        ("Zolvaprine", "DRUG"),
    ]
    assert all(0.5 < entity["confidence"] <= 1 for entity in entities)

    facts = json.loads(run("info", model, "--json")[1])
    assert (facts["preset"], facts["labels"], facts["licence"]) == (
        "full",
        ["LOC", "ORG", "PER"],
        "CC0",
    )
    assert "gazetteers" in run("info", "-m", model)[1]


def test_dev_and_partial_files(run, data, tmp_path):
    people = [
        replace(d, entities=[e for e in d.entities if e.label == "PER"])
        for d in labelled_documents(300, seed=4)
    ]
    identifinder.write(people, tmp_path / "people.jsonl")
    arguments = ["--partial", tmp_path / "people.jsonl", "--dev", data, "--lexicon", "none"]
    status, _, err = run("train", data, *arguments, "-o", tmp_path / "m.idf")
    assert status == 0
    assert float(err.split("dev names: ")[1].split()[0]) > 90


@pytest.mark.parametrize(
    ("output", "message"),
    [("no/m.idf", "no such folder"), ("data.jsonl", "input"), (".", "name of a file")],
)
def test_train_refuses_an_output_it_cannot_write(run, data, output, message):
    status, _, err = run("train", data, "-o", data.parent / output)
    assert status == 1
    assert message in err


def test_threads_give_the_same_bytes(run, model, data):
    assert (
        run("tag", data, "-m", model, "--threads", 3)[1] == run("tag", data, "-m", model)[1] != ""
    )


def test_explain(run, model):
    status, out, _ = run("explain", "Suvi left \x1b[31mDunsk.", "-m", model)
    assert status == 0
    assert all(part in out for part in ("B-PER", "firstWord", "HMM first word", "vectors"))
    assert "\x1b" not in out
    rows = [
        json.loads(line)
        for line in run("explain", "Zorblat left", "-m", model, "--json")[1].splitlines()
    ]
    assert [(row["text"], row["known"]) for row in rows] == [("Zorblat", False), ("left", True)]


def start_tagging(model, *arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # A shell's background jobs ignore Ctrl-C, and would pass that on.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen([*CLI, "tag", "-q", "-m", model, *arguments], bufsize=0, **pipes)
    finally:
        signal.signal(signal.SIGINT, earlier)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_output(model, tmp_path, number):
    with start_tagging(model, "-o", tmp_path / "out.jsonl", "--threads", "2") as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".out*")):
            process.stdin.write(LINE * 5000)
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (128 + number, b"")
    assert list(tmp_path.iterdir()) == [model]


def test_a_closed_pipe_ends_the_run_quietly(model, tmp_path):
    (tmp_path / "long.jsonl").write_bytes(LINE * 50_000)
    with start_tagging(model, tmp_path / "long.jsonl") as process:
        assert b"PER" in process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(("joint", "encoding"), [(" é💙 ", "utf-8"), (' "é"\r\n\r\n', "cp1252")])
def test_a_long_file_is_tagged_in_parts_as_it_would_be_whole(
    run, model, full_tagger, tmp_path, joint, encoding
):
    text = "".join(document.text + joint for document in labelled_documents(50))
    text *= 1_200_000 // len(text)
    long, short = tmp_path / "long.txt", tmp_path / "short.txt"
    long.write_bytes(text.encode(encoding))
    short.write_text("Suvi left Dunsk.")
    status, out, _ = run("tag", long, short, long, "-m", model, "--confidence", "--threads", "2")
    first, second, third = map(json.loads, out.splitlines())
    expected = replace(full_tagger.tag(text, confidence=True), id=str(long)).to_dict()
    assert (status, second["text"]) == (0, "Suvi left Dunsk.")
    assert first == third == expected
    assert len(expected["entities"]) > 1000
