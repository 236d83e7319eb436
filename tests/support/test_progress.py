import sys

import pytest

from identifinder.support import progress


@pytest.mark.parametrize("on_terminal", [False, True])
def test_a_log_gets_lines_and_a_terminal_a_bar(on_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_BAR", -1)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    with progress.showing_progress():
        assert list(progress.track("ab", "Reading", "letters", 2)) == ["a", "b"]
    shown = capsys.readouterr().err
    if on_terminal:
        assert shown.startswith("\rReading:  50%")
    else:
        assert shown == "Reading: 1 of 2 letters\nReading: 2 of 2 letters\n"


def test_the_library_is_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    assert list(progress.track("ab", "Reading", "letters")) == ["a", "b"]
    assert capsys.readouterr().err == ""
