"""If numba is upgraded and one of these fails, ``kernels/internals.py`` has to follow it."""

import inspect
import pkgutil
import re

import pytest

from tests.test_package import PACKAGE

# What we call or override, and the arguments that it takes.
PRIVATE = {
    "caching:NullCache.load_overload": "self sig target_context",
    "caching:NullCache.save_overload": "self sig cres",
    "codegen:JITCodeLibrary._optimize_functions": "self ll_module",
    "codegen:JITCodeLibrary._optimize_final_module": "self",
    "codegen:JITCodeLibrary.finalize": "self",
    "codegen:JITCodeLibrary._get_module_for_linking": "self",
    "codegen:JITCPUCodegen._module_pass_manager": "self",
    "codegen:JITCodeLibrary._ensure_finalized": "self",
    "codegen:JITCodeLibrary.get_pointer_to_function": "self name",
    "codegen:JITCPUCodegen.magic_tuple": "self",
    "compiler:CompilerBase.compile_extra": "self func",
    "compiler:CompilerBase.define_pipelines": "self",
    "imputils:lower_getattr_generic": "ty",
    "lowering:Lower.lower_getitem": "self resty expr value index signature",
    "lowering:Lower.lower_setitem": "self target_var index_var value_var signature",
    "lowering:Lower._cast_var": "self var ty",
    "lowering:Lower.pre_lower": "self",
    "rewrites.static_getitem:RewriteConstGetitems.match": "self func_ir block typemap calltypes",
    "types.functions:BaseFunction.get_call_type": "self context args kws",
    "compiler:CompileResult._reduce": "self",
    "compiler:CompileResult._rebuild": "target_context libdata",
    "extending:_Intrinsic": "name defn",
    "registry:CPUDispatcher.get_call_template": "self args kws",
    "runtime:rtsys.initialize": "ctx",
    "serialize:dumps": "obj",
    "cgutils:do_boundscheck": "context builder ind dimlen",
    "cgutils:alloca_once": "builder ty",
    "cgutils:raw_memcpy": "builder dst src count itemsize",
    "cgutils:get_or_insert_function": "module fnty name",
    "cgutils:unpack_tuple": "builder tup",
}


@pytest.mark.parametrize("name", PRIVATE)
def test_numba_still_has_what_we_use(name):
    expected = PRIVATE[name].split()
    found = list(inspect.signature(pkgutil.resolve_name(f"numba.core.{name}")).parameters)
    assert found[: len(expected)] == expected, f"numba changed {name}: see kernels/internals.py"


def test_numba_still_honours_our_options_and_our_cache():
    import numpy as np
    from numba.core.errors import NumbaError

    from identifinder.kernels import internals

    asked = []

    class Cache(internals.NullCache):
        def load_overload(self, signature, context):
            asked.append(signature)

    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        internals.entry_point(lambda size: np.empty(size)[0], Cache())(3)
    assert asked, "numba no longer asks Dispatcher._cache: see kernels/internals.py"


def test_no_other_module_reaches_into_numba():
    private = re.compile(r"numba\.(core|cpython|np|misc)\b")
    users = [path.name for path in PACKAGE.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == ["internals.py"]
