"""The decorators for compiled code."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from identifinder.kernels.jit_cache import cache_for
from identifinder.support.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL. The function must not allocate arrays.

    Giving up allocation drops numba's reference counting, which would otherwise cost an atomic
    operation for every array passed between kernels.
    """
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    dispatcher._cache = cache_for(function)
    return cast(Function, dispatcher)


def subroutine(function: Function) -> Function:
    """A kernel for other kernels to call. Python cannot, which makes it quicker to compile."""
    return _internal(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A subroutine that is merged into its callers."""
    return _internal(function, forceinline=True)


def specialised(function: Function, *arguments: object) -> Function:
    """A kernel for exactly these types of arguments, without the cost of finding them out."""
    signature = tuple(numba.typeof(argument) for argument in arguments)
    return cast(Function, cast(Any, function).compile(signature))


def _with_rows(_: Any, array: Any, row_shape: Any) -> Any:
    """The same array, whose shape after the first axis the caller vouches for.

    numba reads shapes at run time. Given as constants, they cost no register and no multiplication.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = context.make_array(array)(context, builder, arguments[0])
        shape = cgutils.unpack_tuple(builder, result.shape)
        for axis, size in enumerate(cgutils.unpack_tuple(builder, arguments[1]), 1):
            if context.enable_boundscheck:
                cgutils.do_boundscheck(
                    context, builder, builder.xor(shape[axis], size), size.type(1)
                )
            shape[axis] = size
        result.shape = cgutils.pack_array(builder, shape)
        return result._getvalue()

    return (array(array, row_shape), generate) if array.layout == "C" else None


with_rows = cast(Callable[[Array, tuple[int, ...]], Array], intrinsic(_with_rows))


class _Subroutine(numba.core.registry.CPUDispatcher):  # type: ignore[misc]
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


def _internal(function: Function, forceinline: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline, **_OPTIONS}
    return cast(
        Function,
        _Subroutine(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler),
    )
