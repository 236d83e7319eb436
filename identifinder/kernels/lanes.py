"""Eight numbers at a time, for kernels: LLVM's portable vectors as a numba type.

A row of class scores is too short for the loop vectoriser, whose checks cost more than the sums.
Rows are padded to a multiple of ``WIDTH`` and handled explicitly instead. ``+ - * /`` work on
two vectors, or on a vector and then a number. Nothing here can be called from Python.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from identifinder.kernels.internals import cgutils, item_pointer
from identifinder.kernels.jit import INTERPRETED

WIDTH = 8
# Fixed-point rows are added in runs of this many: a lane for each of three moves.
RUN = 3 * WIDTH
CACHE_LINE = 32  # in fixed-point numbers

# Beyond this, three factors of ``exp`` could overflow a double when multiplied.
_EXP_LIMIT = 200.0
_INT32 = ir.IntType(32)
_Definition = TypeVar("_Definition")

Lanes = Any


def padded(count: int) -> int:
    return -(-count // WIDTH) * WIDTH


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int = WIDTH) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Lanes({count} x {dtype})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


register_model(_LanesType)(_LanesModel)
_SINGLE, _DOUBLE = _LanesType(types.float32), _LanesType(types.float64)
_RUN = _LanesType(types.int16, RUN)


def _intrinsic(definition: _Definition) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(definition))


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The numbers from ``array[index]`` on: a vector of floats, or a run of 16-bit integers.

    A run may go on into later rows. Runs can only be added, which saturates, and stored.
    """
    result = {types.float32: _SINGLE, types.float64: _DOUBLE, types.int16: _RUN}[array.dtype]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments, result.count), align=1)

    return result(array, index), generate


@_intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write from ``array[index]`` on. For an integer array the values must be whole and fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, lanes.count)
        builder.store(_convert(builder, arguments[2], pointer.type.pointee), pointer, align=1)
        return context.get_dummy_value()

    return types.void(array, index, lanes), generate


@_intrinsic
def store_scaled(_: Any, array: Any, index: Any, run: Any, scale: Any) -> Any:
    """Write a run, times ``scale``, to an array of floats."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, RUN)
        factor = _as_lanes(context, builder, arguments[3], scale, _LanesType(array.dtype, RUN))
        builder.store(
            builder.fmul(
                builder.sitofp(builder.sext(arguments[2], ir.VectorType(_INT32, RUN)), factor.type),
                factor,
            ),
            pointer,
            align=1,
        )
        return context.get_dummy_value()

    return types.void(array, index, run, scale), generate


@_intrinsic
def add(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Add to the numbers from ``array[index]`` on, which have the precision of ``lanes``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, lanes.count)
        builder.store(_sum(builder, builder.load(pointer, align=1), arguments[2]), pointer, align=1)
        return context.get_dummy_value()

    return types.void(array, index, lanes), generate


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring ``array[index]`` into the processor's cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, 1)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        reading, keep, data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(function, [builder.bitcast(pointer, cgutils.voidptr_t), reading, keep, data])
        return context.get_dummy_value()

    return types.void(array, index), generate


@_intrinsic
def spread(_: Any, lanes: Any, lane: Any) -> Any:
    """One lane's number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, builder.extract_element(*arguments), lanes.dtype, lanes)

    return lanes(lanes, lane), generate


def _conversion(result: _LanesType) -> Callable[..., Any]:
    def convert(_: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _as_lanes(context, builder, arguments[0], value, result)

        return result(value), generate

    return _intrinsic(convert)


# A number in every lane, or a vector in that precision.
single, double = _conversion(_SINGLE), _conversion(_DOUBLE)


def _binary(combine: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    def binary(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            other = _as_lanes(context, builder, arguments[1], right, left)
            return combine(builder, arguments[0], other)

        return left(left, right), generate

    return _intrinsic(binary)


def _unary(apply: Callable[[Any, Any], Any], *, scalar: bool = False) -> Callable[..., Any]:
    def unary(_: Any, lanes: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return apply(builder, arguments[0])

        return (lanes.dtype if scalar else lanes)(lanes), generate

    return _intrinsic(unary)


def _sum(builder: Any, left: Any, right: Any) -> Any:
    if not isinstance(left.type.element, ir.IntType):
        return builder.fadd(left, right)
    kind = ir.FunctionType(left.type, [left.type, left.type])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sadd.sat.v{RUN}i16")
    return builder.call(function, [left, right])


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


def _reduce(builder: Any, value: Any, combine: Callable[[Any, Any, Any], Any]) -> Any:
    for distance in (4, 2, 1):
        partners = ir.Constant(ir.VectorType(_INT32, WIDTH), [i ^ distance for i in range(WIDTH)])
        value = combine(builder, value, builder.shuffle_vector(value, value, partners))
    return builder.extract_element(value, _INT32(0))


def _call(builder: Any, name: str, value: Any) -> Any:
    suffix = "f64" if value.type.element == ir.DoubleType() else "f32"
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(value.type, [value.type]), f"llvm.{name}.v{WIDTH}{suffix}"
    )
    return builder.call(function, [value])


def _exp(builder: Any, value: Any) -> Any:
    """2**n times a Taylor series, in doubles: right to eight digits, and zero for -inf."""

    def constant(number: float, kind: Any = value.type) -> Any:
        return ir.Constant(kind, [number] * WIDTH)

    bounded = _smaller(
        builder, _larger(builder, value, constant(-_EXP_LIMIT)), constant(_EXP_LIMIT)
    )
    power = _call(builder, "rint", builder.fmul(bounded, constant(1 / math.log(2))))
    rest = builder.fsub(bounded, builder.fmul(power, constant(math.log(2))))
    series = constant(1 / math.factorial(7))
    for degree in range(6, -1, -1):
        product = builder.fmul(series, rest, flags=["contract"])
        series = builder.fadd(product, constant(1 / math.factorial(degree)), flags=["contract"])
    wide = ir.VectorType(ir.IntType(64), WIDTH)
    exponent = builder.sext(builder.fptosi(power, ir.VectorType(_INT32, WIDTH)), wide)
    bits = builder.shl(builder.add(exponent, constant(1023, wide)), constant(52, wide))
    result = builder.fmul(series, builder.bitcast(bits, value.type))
    return builder.select(
        builder.fcmp_ordered(">", value, constant(-math.inf)), result, constant(0)
    )


maximum, minimum = _binary(_larger), _binary(_smaller)
largest = _unary(lambda builder, value: _reduce(builder, value, _larger), scalar=True)
total = _unary(lambda builder, value: _reduce(builder, value, ir.IRBuilder.fadd), scalar=True)
sqrt = _unary(lambda builder, value: _call(builder, "sqrt", value))
rint = _unary(lambda builder, value: _call(builder, "rint", value))
exp = _unary(_exp)


def _define_operator(operators: tuple[Any, ...], combine: Callable[[Any, Any, Any], Any]) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _LanesType) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = signature.args
        return combine(
            builder, arguments[0], _as_lanes(context, builder, arguments[1], right, left)
        )

    for name in operators:
        type_callable(name)(lambda _: result_type)
        lower_builtin(name, _LanesType, types.Any)(generate)


_define_operator((operator.add, operator.iadd), _sum)
_define_operator((operator.sub, operator.isub), ir.IRBuilder.fsub)
_define_operator((operator.mul, operator.imul), ir.IRBuilder.fmul)
_define_operator((operator.truediv, operator.itruediv), ir.IRBuilder.fdiv)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> Any:
    array_type, index_type = signature.args[:2]
    if array_type.layout != "C":
        raise TypeError("lanes need a contiguous array")
    if isinstance(index_type, types.BaseTuple):
        given = zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    else:
        given = zip([arguments[1]], [index_type], strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    pointer = item_pointer(builder, arguments[0], index)
    if context.enable_boundscheck and count > 1:
        array = context.make_array(array_type)(context, builder, arguments[0])
        offset = builder.sub(*(builder.ptrtoint(p, cgutils.intp_t) for p in (pointer, array.data)))
        last = builder.add(builder.sdiv(offset, array.itemsize), cgutils.intp_t(count - 1))
        cgutils.do_boundscheck(context, builder, last, array.nitems)
    element = context.get_data_type(array_type.dtype)
    return builder.bitcast(pointer, ir.VectorType(element, count).as_pointer())


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, result: _LanesType) -> Any:
    vector = context.get_value_type(result)
    if isinstance(kind, _LanesType):
        return _convert(builder, value, vector)
    number = context.cast(builder, value, kind, result.dtype)
    first = builder.insert_element(ir.Constant(vector, ir.Undefined), number, _INT32(0))
    return builder.shuffle_vector(
        first, first, ir.Constant(ir.VectorType(_INT32, result.count), None)
    )


def _convert(builder: Any, value: Any, vector: Any) -> Any:
    if value.type == vector:
        return value
    if isinstance(vector.element, ir.IntType):
        return builder.fptosi(value, vector)
    widen = vector.element == ir.DoubleType()
    return builder.fpext(value, vector) if widen else builder.fptrunc(value, vector)


if INTERPRETED:
    from identifinder.kernels import plain_lanes

    globals().update({name: getattr(plain_lanes, name) for name in plain_lanes.OPERATIONS})
