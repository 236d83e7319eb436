"""A fast named-entity tagger built on Bikel's IdentiFinder HMM."""

from importlib import import_module
from typing import TYPE_CHECKING

from identifinder.document import Document, Entity
from identifinder.errors import IdentifinderError, IdentifinderWarning, InputError, ModelError

if TYPE_CHECKING:
    from identifinder.evaluation import evaluate
    from identifinder.formats import read, write
    from identifinder.integrations.server import serve
    from identifinder.mentions import names
    from identifinder.redaction import redact
    from identifinder.suggestion import suggest
    from identifinder.tagger.tagger import Tagger, load
    from identifinder.training import train

__version__ = "0.2.0"
__all__ = [
    "Document",
    "Entity",
    "IdentifinderError",
    "IdentifinderWarning",
    "InputError",
    "ModelError",
    "Tagger",
    "evaluate",
    "load",
    "names",
    "read",
    "redact",
    "serve",
    "suggest",
    "train",
    "write",
]

# Imported on first use, so that help text and format conversion never wait for numba.
_HOMES = {
    "Tagger": "tagger",
    "evaluate": "evaluation",
    "load": "tagger",
    "names": "mentions",
    "read": "formats",
    "serve": "integrations.server",
    "suggest": "suggestion",
    "redact": "redaction",
    "train": "training",
    "write": "formats",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
