"""The decorator for compiled kernels, with a compile cache that cannot break a run."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

from identifinder.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = __name__.partition(".")[0]


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL. The function must not allocate arrays.

    Giving up allocation drops numba's reference counting, which would otherwise cost an atomic
    operation for every array passed between kernels.
    """
    return _compile(function, _nrt=False)


def subroutine(function: Function) -> Function:
    """A kernel for other kernels to call. Python cannot, which makes it quicker to compile."""
    return _internal(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A subroutine that is merged into its callers."""
    return _internal(function, forceinline=True)


def allocating_kernel(function: Function) -> Function:
    """A kernel that may create arrays."""
    return _compile(function)


def specialised(function: Function, *arguments: object) -> Function:
    """A kernel for exactly these types of arguments, without the cost of finding them out."""
    signature = tuple(numba.typeof(argument) for argument in arguments)
    return cast(Function, cast(Any, function).compile(signature))


class _Subroutine(numba.core.registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile once more for each constant that a caller passes.
        plain = tuple(numba.types.unliteral(argument) for argument in arguments)
        return super().get_call_template(plain, keywords)


def _internal(function: Function, forceinline: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, "_nrt": False, "error_model": "numpy", "forceinline": forceinline}
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _Subroutine(function, targetoptions=options | wrappers))


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
    )
    # With no writable folder numba raises; compiling in every process still works.
    try:
        dispatcher._cache = _ForgivingCache(function)
    except (RuntimeError, OSError):
        dispatcher._cache = _NoCache()
    return cast(Function, dispatcher)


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
