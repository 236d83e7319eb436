"""The command as a process of its own, under a shell."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import identifinder

COMMAND = [sys.executable, str(Path(identifinder.__file__).parents[1] / "cli.py")]
ROW = '{"id":1,"text":"Łódź €","entities":[{"start":0,"end":4,"label":"地","text":"Łódź"}]}\n'


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").write_text(ROW, "utf-8")
    Path("empty").touch()


def shell(line, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *COMMAND], **options)
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("redirection", ["", "2>&-", "2>&1 >&-", ">&- 2>&- <&-"])
def test_a_warning_that_nobody_can_read_does_not_cost_the_result(redirection, broken_pipe):
    line = f"convert empty data -o out {redirection}"
    assert shell(line, stdout=broken_pipe, stderr=broken_pipe)[0] == 0
    assert Path("out").read_text("utf-8") == ROW


def test_nor_does_progress_cost_a_model(broken_pipe):
    Path("m.idf").write_text("old")
    assert shell("train data --preset classic -o m.idf", stderr=broken_pipe)[0] == 0
    assert identifinder.load("m.idf").labels == ("地",)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert <&-", "standard input is closed"),
        ("convert data >&-", "standard output is closed"),
        ("check data >&-", "standard output is closed"),
        ("convert data >/dev/full", "No space left on device"),
        ("convert -o data <data", "data: the command would overwrite its own input"),
        ("convert data >>data", "standard output: the command would overwrite its own input"),
    ],
)
def test_an_unusable_stream_gets_one_line(line, message):
    status, _, error = shell(line)
    assert (status, error.count(b"\n")) == (1, 1)
    assert error.decode().endswith(f"{message}\n")
    assert Path("data").read_text("utf-8") == ROW


def test_a_file_that_cannot_grow_is_named_and_left_as_it_was(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    assert shell("convert data -o empty", preexec_fn=limit) == (1, b"", b"empty: File too large\n")
    assert (sorted(os.listdir()), Path("empty").read_text()) == (["data", "empty"], "")


@pytest.mark.parametrize("line", ["--help", "convert data"])
def test_a_closed_pipe_ends_the_run_quietly(line, broken_pipe):
    assert shell(line, stdout=broken_pipe) == (0, None, b"")


@pytest.mark.parametrize("line", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "link >>log"])
def test_an_open_descriptor_is_appended_to(line):
    Path("log").write_text("before\n")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"convert data -o {line}")[0] == 0
    assert Path("log").read_text("utf-8") == f"before\n{ROW}"


def test_a_cp1252_console_shows_what_it_can(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("NO_COLOR", "1")
    status, report, _ = shell("check data")
    assert status == 0 and rb"\u5730" in report
    assert shell("convert data")[1] == ROW.encode()
    screen, terminal = pty.openpty()
    assert shell("convert data", stdout=terminal)[0] == 0
    assert os.read(screen, 100).decode("cp1252") == "[\\u0141ód\\u017a \\u5730] €\r\n"
    os.close(screen), os.close(terminal)


@pytest.mark.parametrize(
    ("wrapper", "number", "status"),
    [([], signal.SIGHUP, 129), ([], signal.SIGTERM, 143), (["nohup"], signal.SIGHUP, 0)],
)
def test_a_partial_file_is_private_and_goes_away(wrapper, number, status):
    Path("out").write_text("old")
    Path("out").chmod(0o640)
    process = subprocess.Popen(
        [*wrapper, *COMMAND, "convert", "-o", "out"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    process.stdin.write(ROW.encode() * 100_000)
    while not (partials := list(Path().glob(".*.partial"))):
        time.sleep(0.01)
    assert partials[0].stat().st_mode & 0o777 == 0o640
    process.send_signal(number)
    process.communicate()
    assert process.returncode == status
    assert sorted(os.listdir()) == ["data", "empty", "out"]
    assert (Path("out").stat().st_size == 3) == bool(status)
