"""Working through a pipe or terminal in batches, without keeping a lone record waiting."""

import contextvars
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")

# A spell ends when nothing has come for the first, or its waits add up to the second.
_PAUSE_SECONDS, _PATIENCE_SECONDS = 0.001, 0.05
_MOST_AHEAD = 1_000_000  # in the units of ``size``


def is_live(path: str) -> bool:
    """Whether reading this may have to wait for a person or a program."""
    if path != "-":
        return not (os.path.isfile(path) or os.path.isdir(path))
    return not sys.stdin.seekable() or sys.stdin.isatty()


def spells(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[Iterator[Item]]:
    """Runs of items that came with no pause. Each ends before it would have to wait for more."""
    reader = _Reader(items, size)
    while reader.wait():
        yield reader.spell()
    if reader.error:
        raise reader.error


class _Reader(Generic[Item]):
    """Reads ahead in a thread, since only that can tell on every system that a read would block."""

    def __init__(self, items: Iterable[Item], size: Callable[[Item], int]) -> None:
        self.error: BaseException | None = None
        self._ready: deque[Item] = deque()
        self._arrived, self._drained = threading.Event(), threading.Event()
        self._ended = False
        # Python aborts if at exit it closes a stream that is being read, so the thread holds it.
        self._standard_input = sys.stdin
        arguments = self._read, items, size
        threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True).start()

    def wait(self) -> bool:
        """Until there is an item, or no more."""
        while not (self._ended or self._ready):
            self._drained.set()
            self._arrived.wait()
            self._arrived.clear()
        return bool(self._ready)

    def spell(self) -> Iterator[Item]:
        patience = _PATIENCE_SECONDS
        while self._ready:
            while self._ready:
                yield self._ready.popleft()
            self._drained.set()
            if (patience := patience - _PAUSE_SECONDS) > 0 and not self._ended:
                time.sleep(_PAUSE_SECONDS)
            elif not self._ended:
                return

    def _read(self, items: Iterable[Item], size: Callable[[Item], int]) -> None:
        ahead = 0
        try:
            for item in items:
                ahead += size(item)
                self._ready.append(item)
                if not self._arrived.is_set():
                    self._arrived.set()
                while ahead > _MOST_AHEAD:
                    self._drained.wait()
                    self._drained.clear()
                    ahead *= bool(self._ready)
        except BaseException as error:
            self.error = error
        finally:
            self._ended = True
            self._arrived.set()
