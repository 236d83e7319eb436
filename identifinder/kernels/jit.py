"""The decorators for compiled code. With ``NUMBA_DISABLE_JIT=1`` it all runs as plain Python."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic

from identifinder.kernels import internals
from identifinder.kernels.internals import cgutils
from identifinder.kernels.jit_cache import ContentCache
from identifinder.support.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

INTERPRETED = bool(numba.config.DISABLE_JIT)


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL. The function must not allocate arrays.

    Giving up allocation drops numba's reference counting, which would otherwise cost an atomic
    operation for every array passed between kernels.
    """
    if INTERPRETED:
        return np.errstate(all="ignore")(function)  # hashes overflow on purpose
    return cast(Function, internals.entry_point(function, ContentCache(function)))


def subroutine(function: Function) -> Function:
    """A kernel for other kernels to call. Python cannot, which makes it quicker to compile."""
    return function if INTERPRETED else internals.link_only(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A subroutine that is merged into its callers."""
    return function if INTERPRETED else internals.link_only(function, forceinline=True)


def specialised(function: Function, *arguments: object) -> Function:
    """A kernel for exactly these types of arguments, without the cost of finding them out."""
    if INTERPRETED:
        return function
    signature = tuple(numba.typeof(argument) for argument in arguments)
    dispatcher = cast(Any, function)
    # Without numba's lock if it can be, since a fork would inherit that.
    known = dispatcher.overloads.get(signature)
    return cast(Function, known.entry_point if known else dispatcher.compile(signature))


def bound(function: Callable[..., Result], *arguments: object) -> Callable[[], Result]:
    """The quickest call of a kernel with these same arguments."""
    return partial(specialised(function, *arguments), *arguments)


def primitive(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """An operation written in LLVM's code, and ``plain``, which does the same in Python."""
    return lambda definition: plain if INTERPRETED else intrinsic(definition)


@primitive(lambda array, row_shape: array)
def _with_rows(_: Any, array: Any, row_shape: Any) -> Any:
    """The same array, whose shape after the first axis the caller vouches for.

    numba reads shapes at run time. Given as constants, they cost no register and no multiplication.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = arguments[0]
        for axis, size in enumerate(cgutils.unpack_tuple(builder, arguments[1]), 1):
            if context.enable_boundscheck:
                wrong = builder.xor(builder.extract_value(result, (internals.SHAPE, axis)), size)
                cgutils.do_boundscheck(context, builder, wrong, size.type(1))
            result = builder.insert_value(result, size, (internals.SHAPE, axis))
        return result

    return (array(array, row_shape), generate) if array.layout == "C" else None


with_rows = cast(Callable[[Array, tuple[int, ...]], Array], _with_rows)


@primitive(lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
def trailing_zeros(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. One must be."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = builder.cttz(arguments[0], cgutils.true_bit)
        return context.cast(builder, count, bits, numba.int64)

    return numba.int64(bits), generate
