"""A compile cache that is keyed on content, is quick to load from, and cannot break a run.

An entry is one file, named for all that its machine code depends on. Neither paths nor file times
count, so a cache can be copied, and shared by any number of installations and processes.
"""

import os
import sys
import zlib
from collections.abc import Iterator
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
        parts = [versions, settings, compiler, *_parts((self._function, signature), (), set())]
        return f"{self._stem}-{blake2b(repr(parts).encode(), digest_size=12).hexdigest()}.kernel"


def _parts(value: Any, names: tuple[str, ...], seen: set[int]) -> Iterator[object]:
    """All about ``value`` that compiled code can depend on, if that code mentions ``names``."""
    if isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _parts(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, blake2b(value.tobytes()).digest()
    elif isinstance(value, numba.types.BaseTuple):
        yield from _parts((getattr(value, "instance_class", None), value.types), names, seen)
    elif hasattr(value, "fields") and isinstance(value, numba.types.Type):
        yield value, _source_digest(sys.modules[type(value).__module__].__file__)
    elif isinstance(value, type):
        yield value.__module__, value.__qualname__, getattr(value, "_fields", None)
    elif is_jitted(value):
        yield value.targetoptions.get("forceinline")
        yield from _parts(value.py_func, names, seen)
    elif definition := internals.intrinsic_definition(value):
        # Its file also defines the types that it returns, and their operators.
        yield _source_digest(definition.__globals__["__file__"])
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value.__name__.partition(".")[0] not in _LIBRARIES:
            yield from _named(vars(value), names, seen)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if id(value) not in seen and value.__module__.partition(".")[0] not in _LIBRARIES:
            seen.add(id(value))
            cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
            yield from _code_parts(value.__code__, value, (cells, value.__defaults__), seen)
    else:
        # numba cannot use a mutable global, so this one only shares its name with an attribute.
        yield None if isinstance(value, (list, dict, set)) else value


def _code_parts(
    code: CodeType, owner: FunctionType, bound: Any, seen: set[int]
) -> Iterator[object]:
    yield code.co_code, code.co_names, code.co_varnames[: code.co_argcount]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_parts(constant, owner, bound, seen)
        elif constant is None or constant is not owner.__doc__:
            yield constant
    yield from _parts(bound, code.co_names, seen)
    yield from _named(owner.__globals__, code.co_names, seen)


def _named(namespace: dict[str, Any], names: tuple[str, ...], seen: set[int]) -> Iterator[object]:
    for name in names:
        if name in namespace:
            yield name
            yield from _parts(namespace[name], tuple(n for n in names if n != name), seen)


@cache
def _source_digest(path: str) -> bytes:
    return blake2b(Path(path).read_bytes()).digest()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
