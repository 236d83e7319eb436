"""Every use of numba's private API. ``tests/kernels/test_internals.py`` says when one changes."""

import pickle
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import cgutils, serialize
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.extending import _Intrinsic
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

__all__ = ["NullCache", "cgutils"]

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry_point(function: Any, cache: NullCache) -> Any:
    """A dispatcher that Python calls, which releases the GIL and keeps its code in ``cache``."""
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    dispatcher._cache = cache
    return dispatcher


def link_only(function: Any, forceinline: bool) -> Any:
    """A dispatcher that only compiled code calls."""
    options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline, **_OPTIONS}
    return _Subroutine(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)


def intrinsic_definition(value: object) -> Any:
    """The function that an intrinsic was made from, or None for anything else."""
    return value._defn if isinstance(value, _Intrinsic) else None


def machine(context: Any) -> object:
    """The system, processor and instruction sets that code is compiled for."""
    return context.codegen().magic_tuple()


def dumps(compiled: Any) -> bytes | None:
    """None for code that holds addresses of this process."""
    return None if compiled.library.has_dynamic_globals else serialize.dumps(compiled._reduce())


def loads(content: bytes, context: Any) -> Any:
    # numba's own cache would first import all that it needs to compile, SciPy included, which
    # takes as long as the rest of start-up. Our kernels need only its runtime to run.
    rtsys.initialize(context)
    return CompileResult._rebuild(context, *pickle.loads(content))


class _Subroutine(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile once more for each constant that a caller passes.
        plain = tuple(numba.types.unliteral(argument) for argument in arguments)
        return super().get_call_template(plain, keywords)


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Stays LLVM's intermediate code until a kernel links it in.

    numba would optimise it and make machine code at every level of calls, and run none of that.
    """

    @property
    def codegen(self) -> Any:
        # Only Python's entry to a function needs its environment, and this has none.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
