"""Hiding personal data in texts, tables and files. Importing this package does not import numba."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from identifinder.redaction.files.rewriting import redact_files
    from identifinder.redaction.redactor import Redactor, redact

__all__ = ["Redactor", "redact", "redact_files"]

_HOMES = {"Redactor": "redactor", "redact": "redactor", "redact_files": "files.rewriting"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
