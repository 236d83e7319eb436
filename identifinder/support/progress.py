"""Progress on standard error, for work that lasts long enough to want it."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from identifinder.support.terminal import printable

Item = TypeVar("Item")

_SECONDS_BEFORE_BAR, _SECONDS_BETWEEN_LINES = 1.0, 10.0

_shown = ContextVar("progress_shown", default=False)


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    """Turn progress on inside the block. The library is silent unless asked."""
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def announce(message: str) -> None:
    """Print one line about the work in hand, if progress is on."""
    if _shown.get():
        print(printable(message), file=sys.stderr, flush=True)


def track(
    items: Iterable[Item], description: str, unit: str, total: int | None = None
) -> Iterable[Item]:
    """Count ``items`` as they pass: a bar on a terminal, a rare line in a log."""
    if not _shown.get():
        return items
    return _tracked(iter(items), description, unit, total)


def _tracked(
    items: Iterator[Item], description: str, unit: str, total: int | None
) -> Iterator[Item]:
    on_terminal = sys.stderr.isatty()
    delay = _SECONDS_BEFORE_BAR if on_terminal else _SECONDS_BETWEEN_LINES
    due = None
    for done, item in enumerate(items, 1):
        yield item
        # The first item may have waited for a model to load or a kernel to compile.
        due = due or time.monotonic() + delay
        if time.monotonic() < due:
            continue
        if on_terminal:
            # Only now, because importing it takes as long as a short command.
            from tqdm import tqdm

            yield from tqdm(items, description, total, leave=False, unit=f" {unit}", initial=done)
        else:
            count = f"{done:,} of {total:,}" if total else f"{done:,}"
            print(f"{description}: {count} {unit}", file=sys.stderr, flush=True)
            due = time.monotonic() + delay
