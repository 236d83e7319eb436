"""Every use of numba's private API. ``tests/kernels/test_internals.py`` says when one changes."""

import gc
import operator
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir as llvm_ir
from numba import types
from numba.core import cgutils, ir, serialize, typed_passes, untyped_passes
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, CompileResult
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.extending import _Intrinsic, intrinsic
from numba.core.imputils import lower_getattr_generic
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from numba.core.rewrites.static_getitem import RewriteConstGetitems
from numba.core.runtime import rtsys
from numba.core.types.functions import BaseFunction
from numba.core.typing.templates import AttributeTemplate, infer_getattr

__all__ = ["NullCache", "cgutils"]

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INDEX = llvm_ir.IntType(64)
# Members of an array in compiled code.
_ITEMS, _ITEM_SIZE, _DATA, SHAPE, _STRIDES = range(2, 7)


def entry_point(function: Any, cache: NullCache) -> Any:
    """A dispatcher that Python calls, which releases the GIL and keeps its code in ``cache``."""
    options = {"nogil": True, **_OPTIONS}
    dispatcher = _Kernel(function, targetoptions=options, pipeline_class=_KernelCompiler)
    dispatcher._cache = cache
    return dispatcher


def link_only(function: Any, forceinline: bool) -> Any:
    """A dispatcher that only compiled code calls."""
    options = {"no_cpython_wrapper": True, "forceinline": forceinline, **_OPTIONS}
    return _Subroutine(function, targetoptions=options, pipeline_class=_Compiler)


def define_attributes(
    kind: type, type_of: Callable[..., Any], generate: Callable[..., Any]
) -> None:
    """Give a type attributes whose names only its instances know."""
    members = {"key": kind, "generic_resolve": staticmethod(type_of)}
    infer_getattr(type("Attributes", (AttributeTemplate,), members))
    lower_getattr_generic(kind)(generate)


def contiguous_array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    array = builder.insert_value(context.get_value_type(kind)(None), data, _DATA)
    size, items = _INDEX(context.get_abi_sizeof(data.type.pointee)), _INDEX(1)
    for axis in reversed(range(len(shape))):
        array = builder.insert_value(array, shape[axis], (SHAPE, axis))
        array = builder.insert_value(array, builder.mul(items, size), (_STRIDES, axis))
        items = builder.mul(items, shape[axis])
    return builder.insert_value(builder.insert_value(array, size, _ITEM_SIZE), items, _ITEMS)


def item_pointer(builder: Any, array: Any, index: list[Any]) -> Any:
    """Into a contiguous array, with no check and no meaning for a negative index."""
    offset = index[0]
    for axis in range(1, len(index)):
        offset = builder.mul(offset, builder.extract_value(array, (SHAPE, axis)))
        offset = builder.add(offset, index[axis])
    return builder.gep(builder.extract_value(array, _DATA), [offset])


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
    # numba's own cache would first import all that it needs to compile, SciPy included, and
    # compile its runtime. Together they take as long as the rest of start-up.
    if b"NRT_" in content:
        rtsys.initialize(context)
    return CompileResult._rebuild(context, *pickle.loads(content))


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        raise TypeError(f"only Python can call the kernel {self.__name__}: make it a subroutine")


class _Subroutine(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile once more for each constant that a caller passes.
        plain = tuple(numba.types.unliteral(argument) for argument in arguments)
        return super().get_call_template(plain, keywords)


# The rest halves the time to compile. Kernels are loops over numbers in arrays, and count no
# references, so most of what numba does for a function is wasted on them.


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Stays LLVM's intermediate code until a kernel links it in.

    numba would link, optimise and make machine code at every level of calls, and run none of that.
    """

    @property
    def codegen(self) -> Any:
        # Only Python's entry to a function needs its environment, and this has none.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Links each subroutine once, and optimises the whole once."""

    _optimize_functions = _LinkOnlyLibrary._optimize_functions

    def finalize(self) -> None:
        self._own = {item.name for item in self._final_module.functions if not item.is_declaration}
        for library in (libraries := self._linking_libraries):
            if isinstance(library, _LinkOnlyLibrary):
                libraries += [item for item in library._linking_libraries if item not in libraries]
        super().finalize()

    def _get_module_for_linking(self) -> Any:
        # Nothing links to a kernel, so of its intermediate code the cache needs only the names.
        stubs = (f'define void @"{name}"() {{ ret void }}' for name in sorted(self._own))
        return llvm.parse_assembly("\n".join(stubs))

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in self._own:
                function.linkage = llvm.Linkage.internal
        manager, builder = self._codegen._module_pass_manager(opt=min(numba.config.OPT, 2))
        manager.run(self._final_module, builder)


class _Lowering(Lower):  # type: ignore[misc]
    """Reads and writes one number of an array in a few instructions, where numba takes sixty."""

    def pre_lower(self) -> None:
        super().pre_lower()
        # Tuned for some processors, LLVM unrolls so far that short loops run and compile slowly.
        set.add(self.function.attributes, '"tune-cpu"="generic"')

    def lower_getitem(
        self, result: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> Any:
        if (pointer := self._pointer(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        kind = self.typeof(array.name).dtype
        value = self.context.unpack_value(self.builder, kind, pointer)
        return self.context.cast(self.builder, value, kind, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (pointer := self._pointer(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        kind = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, kind, self._cast_var(value, kind), pointer)

    def _pointer(self, array: Any, index: Any) -> Any:
        kind, index_kind, builder = self.typeof(array.name), self.typeof(index.name), self.builder
        is_tuple = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if is_tuple else [index_kind]
        plain = isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned
        whole = plain and len(kinds) == kind.ndim > 0 and not self.context.enable_boundscheck
        if not (whole and all(isinstance(each, types.Integer) for each in kinds)):
            return None
        held, given, places = self.loadvar(array.name), self.loadvar(index.name), []
        for axis, each in enumerate(kinds):
            place = builder.extract_value(given, axis) if is_tuple else given
            place = self.context.cast(builder, place, each, types.int64)
            if each.signed:
                from_end = builder.add(place, builder.extract_value(held, (SHAPE, axis)))
                place = builder.select(builder.icmp_signed("<", place, _INDEX(0)), from_end, place)
            places.append(place)
        return item_pointer(builder, held, places)


class _LoweringPass(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name, lowering_class = "identifinder_lowering", _Lowering


def _choice(comparison: Any) -> Any:
    def choose(typing: Any, left: Any, right: Any) -> Any:
        kind = typing.unify_types(types.unliteral(left), types.unliteral(right))

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            compare = context.get_function(comparison, types.boolean(kind, kind))
            return builder.select(compare(builder, arguments[::-1]), *arguments[::-1])

        return kind(kind, kind), generate

    return intrinsic(choose)


_smaller, _larger = _choice(operator.lt), _choice(operator.gt)


class _ConstantsPass(FunctionPass):  # type: ignore[misc]
    """Finds constant indexes, and spares numba compiling functions for ord, min and max."""

    _name = "identifinder_constants"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code, rewrite = state.func_ir, RewriteConstGetitems(state)
        for label, block in code.blocks.items():
            for statement in block.find_insts(ir.Assign):
                call = statement.value
                is_call = isinstance(call, ir.Expr) and call.op == "call"
                callee = code._definitions[call.func.name][0] if is_call else None
                if not isinstance(callee, ir.Global):
                    continue
                if callee.value is ord:
                    (letter,) = code._definitions[call.args[0].name]
                    if isinstance(letter, ir.Const):
                        statement.value = ir.Const(ord(letter.value), call.loc)
                        letter.value = None
                        definitions = code._definitions[statement.target.name]
                        definitions[definitions.index(call)] = statement.value
                elif len(call.args) == 2 and (callee.value is min or callee.value is max):
                    callee.value = _smaller if callee.value is min else _larger
            if rewrite.match(code, block, None, None):
                code.blocks[label] = rewrite.apply()
        return True


register_pass(mutates_CFG=True, analysis_only=False)(_LoweringPass)
register_pass(mutates_CFG=False, analysis_only=False)(_ConstantsPass)
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    _ConstantsPass,
    untyped_passes.DeadBranchPrune,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    _LoweringPass,
    typed_passes.NoPythonBackend,
)


class _Compiler(CompilerBase):  # type: ignore[misc]
    library_class = _LinkOnlyLibrary

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("identifinder")
        for each in _PASSES:
            manager.add_pass(each)
        manager.finalize()
        return [manager]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _KernelCompiler(_Compiler):
    library_class = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        with _in_haste():
            return super().compile_extra(function)


@contextmanager
def _in_haste() -> Iterator[None]:
    """Collect no garbage, and type each use of an operator once. numba's lock is held."""
    collecting, usual = gc.isenabled(), BaseFunction.get_call_type

    def call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return usual(function, context, arguments, keywords)
        if (key := (function, *arguments)) not in _call_types:
            _call_types[key] = usual(function, context, arguments, keywords)
        return _call_types[key]

    gc.disable()
    BaseFunction.get_call_type = call_type  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        BaseFunction.get_call_type = usual  # type: ignore[method-assign]
        if collecting:
            gc.enable()


_call_types: dict[Any, Any] = {}
