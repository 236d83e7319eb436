"""Writing a file whole or not at all."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_write(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces ``path`` only if the block ends without an error.

    A file that is replaced keeps its owner and permissions. A new one that is ``private`` is
    for its owner alone. A device, a pipe or an open descriptor is written to as it is.
    """
    if (number := descriptor(path)) is not None or _is_device(path):
        with open(path if number is None else os.dup(number), "wb") as device:
            yield device
        return
    with _partial(path, private) as (stream, target):
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
        stream.close()
        os.replace(stream.name, target)


def check_writable(path: StrPath) -> None:
    """Raise now the ``OSError`` that ``atomic_write`` would raise after the work."""
    if descriptor(path) is None and not _is_device(path):
        with _partial(path, private=True):
            pass


def move_into(folder: Path, files: list[Path]) -> None:
    """Move finished files, each by the rules of ``atomic_write``, unless one of them cannot be."""
    for file in files:
        if (old := folder / file.name).exists():
            check_writable(old)
            _take_on(file, old.stat())
    folder.mkdir(exist_ok=True)
    for file in files:
        file.replace(folder / file.name)


def descriptor(path: StrPath) -> int | None:
    """The open file that a path such as ``/dev/stdout`` means. Opened anew, it would be emptied."""
    link = Path(path)
    while link.exists():
        if link.parent.resolve() == Path("/dev/fd").resolve():
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def _is_device(path: StrPath) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def _partial(path: StrPath, private: bool) -> Iterator[tuple[BinaryIO, Path]]:
    """A hidden file beside the target, as hard to read as the target from its first byte."""
    name, target = os.fspath(path), Path(os.path.realpath(path))
    if target.is_dir() or name.endswith(("/", os.sep)):
        raise OSError(errno.EISDIR, "this is a folder; give the name of a file", name)
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, "no such folder to write in", name)
    old = target.stat() if target.exists() else None
    # The bits as well, because root has access to everything.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "the file is read-only", name)
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    mode = 0o600 if old or private else 0o666
    try:
        with open(partial, "xb", opener=lambda at, flags: os.open(at, flags, mode)) as stream:
            if old:
                _take_on(partial, old)
            yield stream, target
    except OSError as error:
        if error.filename == str(partial) or (error.errno in _FULL and not error.filename):
            raise OSError(error.errno, error.strerror, name) from None
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def _take_on(path: Path, old: os.stat_result) -> None:
    # Only root may give a file away, and Windows has no owners.
    with suppress(OSError, AttributeError):
        os.chown(path, -1, old.st_gid)
        os.chown(path, old.st_uid, -1)
    path.chmod(stat.S_IMODE(old.st_mode))
