"""A compile cache that is quick to load from, and cannot break a run."""

import os
from contextlib import suppress
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

from identifinder.support.progress import announce

_PACKAGE = __name__.partition(".")[0]


def cache_for(function: Any) -> Any:
    # With no writable folder numba raises; compiling in every process still works.
    try:
        return _ForgivingCache(function)
    except (RuntimeError, OSError):
        return _NoCache()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Takes a damaged entry as missing, and notices edits to the modules a kernel draws on."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._cache_file._source_stamp = _source_stamp(self._py_func.__globals__)
        try:
            # numba would first import all that it needs to compile, SciPy included, which takes
            # as long as the rest of start-up. Our kernels need only its runtime to run.
            rtsys.initialize(context)
            compiled = self._load_overload(signature, context)
        except Exception:
            compiled = None
            with suppress(OSError):
                self.flush()
        if compiled is None:
            _announce_once("Compiling for this machine; later runs reuse the result.")
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _NoCache(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        _announce_once("Compiling; set NUMBA_CACHE_DIR to a writable folder to keep the result.")


_announce_once = cache(announce)


def _source_stamp(namespace: dict[str, Any]) -> list[tuple[float, int]]:
    """Time and size of a module's file and of every file of ours whose kernels it imports."""
    files: set[str] = set()
    pending = [namespace]
    while pending:
        names = pending.pop()
        if names["__file__"] in files:
            continue
        files.add(names["__file__"])
        for value in list(names.values()):
            if isinstance(value, ModuleType) and value.__name__.startswith(f"{_PACKAGE}."):
                pending.append(vars(value))
            elif isinstance(value, numba.core.dispatcher.Dispatcher):
                pending.append(cast(FunctionType, value.py_func).__globals__)
    return [(status.st_mtime, status.st_size) for status in map(os.stat, sorted(files))]
