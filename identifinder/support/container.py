"""The file that holds a model or a lexicon: a checksummed header, JSON, and plain arrays.

magic (8) | version (4) | body length (8) | SHA-256 of the body (32) | zeros to 64 bytes
body: JSON length (8) | JSON | arrays, little-endian, each starting at a multiple of 64
"""

import hashlib
import json
import math
import os
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from identifinder.errors import ModelError
from identifinder.support.arrays import aligned_zeros
from identifinder.support.files import StrPath, atomic_write

FORMAT_VERSION = 2

Metadata = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
# From what a file of one version holds to what one of the next would.
Migration = Callable[[Metadata, Arrays], tuple[Metadata, Arrays]]

# The high bit and the line ends expose a transfer that took the file for text.
_MAGIC = b"\x89IDF\r\n\x1a\n"
_HEADER = struct.Struct("<8sIQ32s12s")
_ALIGNMENT = 64
_PART = 1 << 16
_DTYPES = frozenset({"|u1", "|i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8", "<f4", "<f8"})


def shipped(filename: str) -> Path:
    """The path of a model or lexicon that comes with the package, installed or in a checkout."""
    return next(shipped_files(filename), _shipped_folder() / filename)


def shipped_files(pattern: str) -> Iterator[Path]:
    """Those in ``$IDENTIFINDER_MODELS`` come first: it holds models that are being built."""
    if folder := os.environ.get("IDENTIFINDER_MODELS"):
        yield from Path(folder).glob(pattern)
    yield from _shipped_folder().glob(pattern)


def _shipped_folder() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "models"
    return installed if installed.is_dir() else package.parent / "models"


def write_container(path: StrPath, kind: str, metadata: Metadata, arrays: Arrays) -> None:
    content = pack(kind, metadata, arrays)
    with atomic_write(path) as stream:
        stream.write(content)


def read_container(
    path: StrPath, kind: str, migrations: Sequence[Migration] = ()
) -> tuple[Metadata, Arrays]:
    with naming(path, kind), open(path, "rb") as stream:
        head = stream.read(len(_MAGIC))
        # Not all of a file that is plainly something else: it may be a huge corpus.
        content = _read_all(stream, head) if head == _MAGIC else np.frombuffer(head, np.uint8)
        return unpack(content, kind, migrations)


def checksum_of(path: StrPath, kind: str) -> str:
    """As the header states it. Reading the file verifies it."""
    with naming(path, kind), open(path, "rb") as stream:
        return _header(stream.read(_HEADER.size), kind)[2].hex()


def pack(kind: str, metadata: Metadata, arrays: Arrays) -> bytes:
    """The bytes of a file. They depend on nothing but the arguments."""
    stored = {
        name: np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        for name, array in sorted(arrays.items())
    }
    layout = [[name, array.dtype.str, array.shape] for name, array in stored.items()]
    index = {"kind": kind, "metadata": metadata, "arrays": layout}
    text = json.dumps(index, sort_keys=True, allow_nan=False).encode()
    parts = [struct.pack("<Q", len(text)) + text, *(array.tobytes() for array in stored.values())]
    body = b"".join(part.ljust(_aligned(len(part)), b"\0") for part in parts)
    digest = hashlib.sha256(body).digest()
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, len(body), digest, b"") + body


def unpack(
    content: NDArray[np.uint8], kind: str, migrations: Sequence[Migration] = ()
) -> tuple[Metadata, Arrays]:
    """Check a file's bytes and return what they hold.

    ``migrations[n]`` leads on from version ``n + 1``.
    """
    version, body = _verified_body(content, kind)
    try:
        (length,) = struct.unpack_from("<Q", body.data)
        index = json.loads(body[8 : 8 + length].tobytes())
        found, metadata, arrays = index["kind"], dict(index["metadata"]), {}
        offset = _aligned(8 + length)
        for name, dtype, shape in index["arrays"]:
            if dtype not in _DTYPES or min(shape, default=0) < 0:
                raise ValueError(f"bad type or shape for {name}")
            size = math.prod(shape) * np.dtype(dtype).itemsize
            stored = body[offset : offset + size].view(dtype).reshape(shape)
            # A view would keep the whole file in memory, and much of it is needed only to load.
            arrays[name] = aligned_zeros(stored.shape, stored.dtype.type)
            arrays[name][...] = stored
            offset += _aligned(size)
        for migrate in migrations[version - 1 :] if found == kind else ():
            metadata, arrays = migrate(metadata, arrays)
    except (ValueError, TypeError, KeyError, RecursionError, struct.error) as error:
        raise ModelError(f"the {kind} file is damaged: its index is unreadable ({error})") from None
    if found != kind:
        raise ModelError(f"this file holds a {found}, not a {kind}")
    return metadata, arrays


def checked_array(
    arrays: Mapping[str, NDArray[Any]],
    name: str,
    dtype: DTypeLike,
    shape: Sequence[int | None],
    *,
    below: int | None = None,
) -> NDArray[Any]:
    """An array that is safe for a kernel, which checks nothing itself.

    ``None`` in ``shape`` allows any length. Integers must lie in ``[0, below)``, if that is
    given. Floats must be finite.
    """
    array = arrays.get(name)
    if array is None:
        raise ModelError(f"the file is damaged: {name} is missing")
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if array.dtype != dtype or not fits:
        raise ModelError(f"the file is damaged: {name} has the wrong type or shape")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ModelError(f"the file is damaged: {name} is not finite")
    if below is not None and array.size and not 0 <= int(array.min()) <= int(array.max()) < below:
        raise ModelError(f"the file is damaged: {name} is out of range")
    return array


def sparse(name: str, array: NDArray[Any]) -> Arrays:
    """An array of mostly zeros, as a bit for each cell and the values that are not zero."""
    present = array.ravel() != 0
    return {f"{name}/present": np.packbits(present), f"{name}/values": array.ravel()[present]}


def checked_sparse(
    arrays: Mapping[str, NDArray[Any]], name: str, dtype: DTypeLike, shape: Sequence[int]
) -> NDArray[Any]:
    """The inverse of ``sparse``."""
    size = math.prod(shape)
    bits = checked_array(arrays, f"{name}/present", np.uint8, (-(-size // 8),))
    values = checked_array(arrays, f"{name}/values", dtype, (None,))
    array, used = aligned_zeros(tuple(shape), values.dtype.type), 0
    # In parts, or the places alone would take more memory than the array.
    for start in range(0, size, _PART):
        part = np.unpackbits(bits[start // 8 :], count=min(_PART, size - start))
        places = np.flatnonzero(part.view(np.bool_))
        if (used := used + len(places)) <= len(values):
            array.ravel()[start:][places] = values[used - len(places) : used]
    if used != len(values):
        raise ModelError(f"the file is damaged: {name}/values has the wrong type or shape")
    return array


@contextmanager
def naming(path: StrPath, kind: str) -> Iterator[None]:
    """Make every failure to read a file a ``ModelError`` that names it."""
    try:
        yield
    except OSError as error:
        raise ModelError(f"{os.fspath(path)}: cannot read the {kind}: {error.strerror}") from None
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None


def _verified_body(content: NDArray[np.uint8], kind: str) -> tuple[int, NDArray[np.uint8]]:
    version, length, digest, reserved = _header(content[: _HEADER.size].tobytes(), kind)
    body = content[_HEADER.size :]
    if len(body) < length:
        raise ModelError(
            f"the {kind} file is truncated ({len(body)} of {length} bytes): copy or build it again"
        )
    if not version or any(reserved) or len(body) > length or _digest(body) != digest:
        raise ModelError(f"the {kind} file is damaged (wrong checksum): copy or build it again")
    return version, body


def _header(head: bytes, kind: str) -> tuple[int, int, bytes, bytes]:
    if not head or not _MAGIC.startswith(head[: len(_MAGIC)]):
        raise ModelError(f"not an identifinder {kind} file")
    if len(head) < _HEADER.size:
        raise ModelError(f"the {kind} file is truncated: copy or build it again")
    _, version, length, digest, reserved = _HEADER.unpack(head)
    if version > FORMAT_VERSION:
        raise ModelError(
            f"the {kind} file has format version {version}, newer than this release reads "
            f"({FORMAT_VERSION}): upgrade identifinder"
        )
    return version, length, digest, reserved


def _digest(body: NDArray[np.uint8]) -> bytes:
    return hashlib.sha256(body.data).digest()


def _read_all(stream: Any, head: bytes) -> NDArray[np.uint8]:
    if not stream.seekable():
        return np.frombuffer(head + stream.read(), np.uint8)
    stream.seek(0)
    return np.fromfile(stream, np.uint8)


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
