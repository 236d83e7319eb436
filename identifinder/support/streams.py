"""Standard streams that are closed, broken or not UTF-8, and the signals that end a command."""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any, TextIO

_NAMES = {"stdin": "standard input", "stdout": "standard output", "stderr": "standard error"}


def prepare() -> list[str]:
    """Make the process's streams safe to use, and name those of input and output that are closed.

    The next file to be opened would take a closed stream's number, so a stand-in holds it. That
    of input or output is open the wrong way round, so that using it still fails.
    """
    closed = [name for name in _NAMES if getattr(sys, name) is None]
    for name in closed:
        number = os.open(os.devnull, os.O_RDONLY if name == "stdout" else os.O_WRONLY)
        setattr(sys, name, os.fdopen(number, "r" if name == "stdin" else "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return [_NAMES[name] for name in closed if name != "stderr"]


def unwind_on_signals() -> None:
    """End on a kill or a hang-up as on Ctrl-C, so that no partial file stays behind."""
    for number in signal.Signals:
        # Under nohup the hang-up is ignored, and stays so.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def settle(stream: TextIO) -> None:
    """Flush, or drop what cannot be written: Python would try again at exit, and complain."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Unfailing:
    """Standard error, made to lose a message that nobody can read and not the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        self.flush()
        return len(text)

    def flush(self) -> None:
        settle(self._stream)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
