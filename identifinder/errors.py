"""What the package raises and warns with."""

import warnings
from importlib import import_module
from typing import Any


class IdentifinderError(Exception):
    """A fault that the user can put right. The command line prints it without a traceback."""


class InputError(IdentifinderError, ValueError):
    """Bad data or a bad option. Reads ``file:line: cause`` as far as those are known."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class ModelError(IdentifinderError, ValueError):
    """A model or lexicon file that is missing, damaged or from a newer release."""


class IdentifinderWarning(UserWarning):
    """The work went on, but the user should know how."""


def warn(message: str) -> None:
    warnings.warn(message, IdentifinderWarning, stacklevel=3)


def require(module: str, extra: str, purpose: str) -> Any:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise IdentifinderError(
            f'{purpose} needs {error.name}: run pip install ".[{extra}]" in the project\'s folder'
        ) from None
