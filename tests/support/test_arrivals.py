import json
import subprocess
import sys
import threading

import pytest

from identifinder.support.arrivals import spells
from tests.test_package import PACKAGE


def test_a_spell_ends_where_the_source_would_wait():
    asked = threading.Event()

    def source():
        yield 1
        assert asked.wait(60)
        yield from range(2, 5000)
        raise ValueError("late")

    runs, rest = spells(source(), lambda _: 1000), []
    assert list(next(runs)) == [1]
    asked.set()
    with pytest.raises(ValueError, match="late"):
        for run in runs:
            rest += run
    assert rest == list(range(2, 5000))


@pytest.mark.parametrize(
    ("options", "shape"), [(["--split", "line"], "{}"), (["--threads", "2"], '{{"text": "{}"}}')]
)
def test_tag_answers_each_line_before_the_next_and_ends_with_its_reader(options, shape):
    command = [sys.executable, PACKAGE.parent / "cli.py", "tag", "-q", *options]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        try:
            for place in ("London", "Paris", "Lisbon", "Berlin", "Madrid"):
                print(shape.format(f"She flew to {place}."), file=process.stdin, flush=True)
                assert json.loads(process.stdout.readline())["entities"][0]["text"] == place
            process.stdout.close()
            print(shape.format("Nobody reads this."), file=process.stdin, flush=True)
            assert (process.wait(), process.stderr.read()) == (0, "")
        finally:
            watchdog.cancel()
