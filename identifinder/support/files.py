"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces ``path`` only if the block ends without an error."""
    given = Path(path)
    if given.exists() and not given.is_file():
        # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        with given.open("wb") as device:
            yield device
        return
    target = given.resolve()
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        try:
            stream = partial.open("xb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        with stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
