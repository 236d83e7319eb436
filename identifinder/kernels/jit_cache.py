"""A compile cache that is keyed on content, is quick to load from, and cannot break a run.

An entry is one file, named for all that its machine code depends on. Neither paths nor file times
count, so a cache can be copied, and shared by any number of installations and processes.
"""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.extending import is_jitted

from identifinder.errors import IdentifinderError
from identifinder.kernels import internals
from identifinder.support.progress import announce

# For one kernel: other processors, types of arguments and versions of the code.
_MOST_ENTRIES = 48
_LIBRARIES = {"numba", "numpy", *sys.stdlib_module_names}

_announce_once = cache(announce)
_digests: dict[FunctionType, str] = {}


def folders() -> list[Path]:
    """Entries are read from any of these, and written to the first that allows it."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "identifinder")]
    user = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return [Path(__file__).with_name("__pycache__"), Path(os.path.expanduser(user), "identifinder")]


def writable_folder() -> Path:
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    raise IdentifinderError("Set NUMBA_CACHE_DIR to a writable folder to keep what is compiled.")


class ContentCache(internals.NullCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        self._function = function
        self._stem = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._file_name(signature, context)
        for folder in folders():
            with suppress(Exception):
                content = (folder / name).read_bytes()
                if content[:4] == _checksum(content[4:]):
                    return internals.loads(content[4:], context)
        _announce_once("Compiling for this machine; later runs reuse the result.")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if (content := internals.dumps(compiled)) is None:
            return
        name = self._file_name(signature, compiled.target_context)
        try:
            folder = writable_folder()
            # A reader that meets half a file finds that the checksum is wrong.
            (folder / name).write_bytes(_checksum(content) + content)
            entries = sorted(folder.glob(f"{self._stem}-*.kernel"), key=os.path.getmtime)
            for oldest in entries[:-_MOST_ENTRIES]:
                oldest.unlink(missing_ok=True)
        except (IdentifinderError, OSError) as error:
            _announce_once(str(error))

    def _file_name(self, signature: Any, context: Any) -> str:
        versions = sys.version_info[:2], numba.__version__, llvmlite.__version__, np.__version__
        settings = numba.config.BOUNDSCHECK, numba.config.OPT, internals.machine(context)
        compiler = _source_digest(internals.__file__)
        parts = [versions, settings, compiler, _described((self._function, signature), ())]
        return f"{self._stem}-{blake2b(repr(parts).encode(), digest_size=12).hexdigest()}.kernel"


def _described(value: Any, names: tuple[str, ...]) -> object:
    """All about ``value`` that compiled code can depend on, if that code mentions ``names``."""
    if isinstance(value, (int, float, str, np.generic)):
        return value
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_described(item, names) for item in value]
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, blake2b(value.tobytes()).hexdigest()
    if isinstance(value, FunctionType):
        return _function_digest(value)
    if is_jitted(value):
        return value.targetoptions.get("forceinline"), _function_digest(value.py_func)
    if isinstance(value, ModuleType):
        is_library = value.__name__.partition(".")[0] in _LIBRARIES
        return value.__name__, is_library or _named(vars(value), names)
    if isinstance(value, type):
        return value.__module__, value.__qualname__, getattr(value, "_fields", None)
    if isinstance(value, numba.types.BaseTuple):
        return _described((getattr(value, "instance_class", None), value.types), names)
    if isinstance(value, numba.types.Type) and hasattr(value, "fields"):
        return value, _source_digest(sys.modules[type(value).__module__].__file__)
    if definition := internals.intrinsic_definition(value):
        # Its file also defines the types that it returns, and their operators.
        return _source_digest(definition.__globals__["__file__"])
    # numba cannot use a mutable global, so this one only shares its name with an attribute.
    return None if isinstance(value, (list, dict, set)) else value


def _function_digest(function: FunctionType) -> str:
    if function not in _digests:
        _digests[function] = name = f"{function.__module__}.{function.__qualname__}"
        if name.partition(".")[0] not in _LIBRARIES:
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            parts = name, _code_described(function.__code__, function, cells)
            _digests[function] = blake2b(repr(parts).encode(), digest_size=16).hexdigest()
    return _digests[function]


def _code_described(code: CodeType, owner: FunctionType, cells: tuple[object, ...]) -> object:
    constants = [
        _code_described(constant, owner, cells) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
        if constant is None or constant is not owner.__doc__
    ]
    bound = _described((cells, owner.__defaults__), code.co_names)
    used = _named(owner.__globals__, code.co_names)
    return code.co_code, code.co_names, code.co_varnames[: code.co_argcount], constants, bound, used


def _named(namespace: dict[str, Any], names: tuple[str, ...]) -> object:
    return [
        (name, _described(namespace[name], names[:place] + names[place + 1 :]))
        for place, name in enumerate(names)
        if name in namespace
    ]


@cache
def _source_digest(path: str) -> str:
    return blake2b(Path(path).read_bytes(), digest_size=16).hexdigest()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
